import type { RunResult } from '../engine/agent/run';
import type { Chat, ChatChoices } from '../engine/chat';
import type { Chats } from '../engine/chats';
import { messageOf, Problem } from '../engine/problem';
import { type Sitting, takeLine, tellChoices } from './chat-commands';
import { EXIT_CODES, tellChanges, tellEnding, tellSpending } from './endings';
import { Keyboard } from './keyboard';
import { chatOfSession } from './listings';
import { printJson, tell } from './output';
import { showProgress } from './progress';
import { Questions } from './questions';

export interface TalkOptions extends ChatChoices {
  session?: string;
  json?: boolean;
}

export async function chatFor(chats: Chats, { session, ...choices }: TalkOptions): Promise<Chat> {
  const chat = session ? await chatOfSession(chats, session) : chats.create();
  await chat.configure(choices);
  return chat;
}

/** Shows a chat and asks its questions. Gives a function that ends this. */
function attend({ host }: Chats, chat: Chat, keyboard: Keyboard, json = false): () => void {
  const stopShowing = json
    ? chat.log.subscribe((event) => 'seq' in event && printJson(event))
    : showProgress(chat, keyboard.screen);
  const questions = host.unattended ? undefined : new Questions(chat, host.ports.files, keyboard);
  return () => {
    stopShowing();
    questions?.dispose();
  };
}

/** Follows the work that `start` begins until the whole tree is done, and gives the exit code. */
export async function seeThrough(
  chats: Chats,
  chat: Chat,
  start: () => Promise<unknown>,
  json?: boolean,
): Promise<number> {
  const { unattended } = chats.host;
  const stop = (): void => void chat.stop();
  process.on('SIGINT', stop);
  const keyboard = new Keyboard({ reads: !unattended, prompt: '', onInterrupt: stop });
  const detach = attend(chats, chat, keyboard, json);
  const firstEvent = chat.log.events.length;
  const earlierChanges = chat.log.state.journal.changes.length;
  try {
    await start();
    const code = tellEnding(await chat.finished());
    tellChanges(chat, earlierChanges);
    tellSpending(chat);
    const refused = chat.log.events
      .slice(firstEvent)
      .some((event) => event.type === 'tool.finished' && event.status === 'refused');
    if (refused && unattended === 'refuse') tell('With no terminal to ask in, pass --yes to approve.', 'yellow');
    return code;
  } finally {
    detach();
    keyboard.close();
  }
}

/** `tutti run`, whose request is older than anything that this process has read. */
export async function runOnce(chats: Chats, prompt: string, options: TalkOptions): Promise<number> {
  const chat = await chatFor(chats, options);
  return seeThrough(chats, chat, () => chat.send(prompt, [], { isSetupFresh: true }), options.json);
}

/** `tutti`. At a terminal the user types while the agents work; piped lines are taken one after another. */
export async function converse(chats: Chats, options: TalkOptions): Promise<number> {
  return new Conversing(chats, await chatFor(chats, options), options).untilLeft();
}

class Conversing implements Sitting {
  readonly keyboard = new Keyboard({ reads: true, prompt: '> ', onInterrupt: () => this.interrupt() });
  private detach = (): void => {};
  private hasLeft = false;
  private exitCode = 0;
  /** The work whose end is to be reported. A message sent meanwhile joins it. */
  private latest?: Promise<void>;

  constructor(
    readonly chats: Chats,
    public chat: Chat,
    private readonly options: TalkOptions,
  ) {}

  async untilLeft(): Promise<number> {
    const { keyboard } = this;
    const isPiped = !process.stdin.isTTY;
    process.on('SIGINT', () => this.interrupt());
    tell('Tutti. /help lists the commands, and Ctrl+C stops the agents.', 'dim');
    try {
      this.show(this.chat);
      keyboard.invite();
      for await (const line of keyboard.messages) {
        if (this.hasLeft) break;
        await takeLine(this, line.trim()).catch((error) => this.fail(error));
        if (isPiped) await this.latest;
        if (!this.latest && !this.hasLeft) keyboard.invite();
      }
    } finally {
      this.leave();
    }
    if (!isPiped && !this.chat.isEmpty) tell(`To carry on: tutti --session ${this.chat.id}`, 'dim');
    return isPiped ? this.exitCode : 0;
  }

  async startNew(): Promise<void> {
    if (this.chat.isActive) throw new Problem('Agents or jobs are still at work. Wait for them, or /stop them first.');
    this.show(await chatFor(this.chats, { ...this.options, session: undefined }));
  }

  readonly follow = (work: Promise<RunResult>): void => {
    const { chat } = this;
    const report = (result: RunResult): void => {
      if (this.latest !== following) return;
      this.latest = undefined;
      const code = tellEnding(result);
      this.exitCode ||= code;
      const { planFile } = chat.offers();
      if (planFile && !code) tell(`The plan is in ${planFile.label}. Edit it if you like, then /start it.`, 'green');
      if (!this.hasLeft) this.keyboard.invite();
    };
    const earlier = this.latest;
    const following: Promise<void> = work
      .then(() => chat.finished())
      .then(report)
      .catch((error) => {
        if (this.latest === following) this.latest = earlier;
        this.fail(error);
      });
    this.latest = following;
  };

  leave(): void {
    this.hasLeft = true;
    this.detach();
    this.keyboard.close();
  }

  private show(chat: Chat): void {
    this.detach();
    this.chat = chat;
    this.chats.keepOnly([chat]);
    tellChoices(chat);
    this.detach = attend(this.chats, chat, this.keyboard);
  }

  private fail(error: unknown): void {
    this.exitCode ||= EXIT_CODES.error;
    tell(messageOf(error), 'red');
  }

  private interrupt(): void {
    const wasBusy = this.chat.isActive;
    void this.chat.stop();
    if (process.stdin.isTTY && (wasBusy || this.keyboard.clearDraft())) return;
    this.exitCode = EXIT_CODES.cancelled;
    this.leave();
  }
}
