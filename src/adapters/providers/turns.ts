// What the providers share in reading a conversation and in building a reply.
import type { ModelRequest } from '../../engine/ports/models';
import { ModelProblem, messageOf } from '../../engine/problem';
import type { Attachment } from '../../protocol/chips';
import { newId } from '../../protocol/ids';
import type { Block, Call } from '../../protocol/replies';

/** What a provider said about a block beside its content. It goes back to that provider only. */
export interface Origin<Data = unknown> {
  provider: string;
  /** The server's own id for a call. */
  id?: string;
  data?: Data;
}

interface Result {
  callId: string;
  name: string;
  text: string;
}

interface File {
  mediaType: string;
  bytes: Buffer;
}

/** Between two replies of the model: the results of its calls, then all that it is told and shown. */
export interface UserTurn {
  role: 'user';
  results: Result[];
  text: string;
  files: File[];
}

export type Turn = UserTurn | { role: 'assistant'; blocks: Block[] };

/** APIs refuse half of a surrogate pair. */
export function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, '\ufffd');
}

export function bytesOf({ blob }: Attachment, request: ModelRequest): Buffer {
  try {
    return request.blob(blob);
  } catch (error) {
    throw new ModelProblem('refused', messageOf(error));
  }
}

export function originOf<Data>({ original }: Block, provider: string): Origin<Data> | undefined {
  const origin = original as Origin<Data> | null | undefined;
  return origin?.provider === provider ? origin : undefined;
}

/** The conversation in strictly alternating turns, as many models' templates demand, with the provider's own ids. */
export function turnsOf(request: ModelRequest, provider: string, readsPdfs: boolean): Turn[] {
  const turns: Turn[] = [];
  const calls = new Map<string, Call>();
  for (const message of request.messages) {
    if (message.role === 'assistant') {
      const blocks = message.blocks.map((block): Block => {
        if (block.type !== 'call') return { ...block, text: wellFormed(block.text) };
        const call = { ...block, id: originOf(block, provider)?.id ?? block.id };
        calls.set(block.id, call);
        return call;
      });
      turns.push({ role: 'assistant', blocks });
      continue;
    }
    if (turns.at(-1)?.role !== 'user') turns.push({ role: 'user', results: [], text: '', files: [] });
    const turn = turns.at(-1) as UserTurn;
    for (const part of message.parts) {
      let text = wellFormed(part.text);
      if (part.type !== 'text' && part.attachment) {
        const { mediaType } = part.attachment;
        if (request.images && (readsPdfs || mediaType.startsWith('image/')))
          turn.files.push({ mediaType, bytes: bytesOf(part.attachment, request) });
        else text += `\n[Not shown: ${request.model} cannot read ${mediaType}.]`;
      }
      if (part.type !== 'result') {
        turn.text += (turn.text && '\n\n') + text;
        continue;
      }
      const { id: callId = part.callId, name = '' } = calls.get(part.callId) ?? {};
      turn.results.push({ callId, name, text: part.failed ? `Error: ${text}` : text });
    }
  }
  return turns;
}

export function argumentsOf(json: string): Pick<Call, 'input' | 'malformed'> {
  try {
    const input = JSON.parse(json.trim() || '{}');
    if (input && typeof input === 'object' && !Array.isArray(input)) return { input };
  } catch {
    // The pipeline tells the model.
  }
  return { input: {}, malformed: true };
}

/** With an id of Tutti's own, since servers leave ids out, repeat them, or give ones that another provider refuses. */
export function newCall(name: string, json: string, original: Origin): Call {
  return { type: 'call', id: newId('call'), name, ...argumentsOf(json), original };
}

/** Adds streamed words to the last block if that is of their kind, and gives the block's place. */
export function appendWords(blocks: Block[], type: 'text' | 'thinking', text: string, original?: Origin): number {
  const last = blocks.at(-1);
  if (last?.type === type) last.text += text;
  else blocks.push({ type, text, original });
  return blocks.length - 1;
}
