import fs from 'node:fs';
import { type JSONRPCMessage, ReadBuffer, serializeMessage, type Transport } from '@modelcontextprotocol/client';
import { messageOf, Problem } from '../../engine/problem';
import type { McpTarget } from '../../protocol/mcp';
import { MEGABYTE } from '../../protocol/settings';
import { type Supervised, supervise } from '../node/supervisor';

const LARGEST_MESSAGE_MB = 50;
const LAST_LINES = 8;
const KEPT_COMPLAINT = 20_000;

/** The client's own transport would leave a server's children behind, and the server itself if this host is killed. */
export class SupervisedTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** Why the server is gone, in words that follow its name. */
  ending?: string;
  private program?: Supervised;
  private gone: Promise<void> = Promise.resolve();
  private complaint = '';
  private isClosing = false;

  constructor(private readonly target: Extract<McpTarget, { type: 'stdio' }>) {}

  async start(): Promise<void> {
    const { command, args, cwd, env } = this.target;
    if (!fs.existsSync(cwd)) throw new Problem(`cannot run in ${cwd}, which does not exist.`);
    const program = supervise({ file: command, args, cwd, env, takesInput: true });
    const buffer = new ReadBuffer({ maxBufferSize: LARGEST_MESSAGE_MB * MEGABYTE });
    this.program = program;
    program.stdout.on('data', (chunk: Buffer) => this.take(buffer, chunk));
    program.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.complaint = (this.complaint + text).slice(-KEPT_COMPLAINT);
    });
    this.gone = program.exited
      .then(
        (code) => (code === 127 ? `could not find a program. Is "${command}" installed?` : exitText(code)),
        (error) => `could not be started: ${messageOf(error)}.`,
      )
      .then((ending) => {
        if (!this.isClosing) this.ending = ending + this.lastWords();
        this.onclose?.();
      });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.program?.stdin?.write(serializeMessage(message));
  }

  close(): Promise<void> {
    this.isClosing = true;
    this.program?.stdin?.end();
    this.program?.end();
    return this.gone;
  }

  /** The end of its error stream, as a further sentence. */
  lastWords(): string {
    const lines = this.complaint.trim().split('\n').slice(-LAST_LINES).join('\n');
    return lines && ` It last said:\n${lines}`;
  }

  private take(buffer: ReadBuffer, chunk: Buffer): void {
    try {
      buffer.append(chunk);
    } catch {
      this.ending = `sent a message of more than ${LARGEST_MESSAGE_MB} MB, and was stopped.`;
      void this.close();
      return;
    }
    for (;;) {
      try {
        const message = buffer.readMessage();
        if (!message) return;
        this.onmessage?.(message);
      } catch {
        // Many servers log to their output as well. The line is consumed, and the next may be a message.
      }
    }
  }
}

function exitText(code: number | null): string {
  return code === null ? 'was ended by a signal.' : `ended with exit code ${code}.`;
}
