import type { HostMessage } from '../protocol/panel';
import { MOST_UNDER_WAY } from '../protocol/receipts';
import type { Chat } from './chat';
import { LiveView } from './session/live-view';

/** Patches are gathered for about a frame. */
const GATHER_MS = 16;
/** More than fill a screen. */
const FIRST_ROWS = 200;
/** So few that a page takes them in within a frame or two. */
const EARLIER_ROWS = 500;

/** Sends one front end a chat: a snapshot, then numbered patches. */
export class ChatFeed {
  private live?: LiveView;
  private number = 0;
  private timer?: NodeJS.Timeout;
  private lastReceived = 0;

  /**
   * A page sets the pace: it gets a long chat's end first and asks for the rest, and if it falls behind it gets one
   * large message later, not a growing queue of small ones. A script gets everything at once.
   */
  constructor(
    private readonly post: (message: HostMessage) => void,
    private readonly reader: 'page' | 'script',
  ) {}

  /** Starts afresh with this chat, or with none. */
  show(chat: Chat | undefined): void {
    this.pause();
    this.live =
      chat &&
      new LiveView(
        chat.log,
        () => choicesOf(chat),
        () => this.sendPatchesSoon(),
      );
    const view = this.live?.snapshot(this.reader === 'page' ? FIRST_ROWS : undefined);
    this.post({ type: 'snapshot', number: ++this.number, chat: view ?? null });
    this.lastReceived = this.number;
  }

  received(number: number): void {
    this.lastReceived = Math.max(this.lastReceived, number);
    this.sendPatchesSoon();
  }

  /** Sends nothing more until it is next shown a chat. */
  pause(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.live?.dispose();
    this.live = undefined;
  }

  sendEarlier(): void {
    this.live?.addEarlier(EARLIER_ROWS);
    this.sendPatchesSoon();
  }

  sendOutput(rowId: string): void {
    this.post({ type: 'output', rowId, text: this.live?.outputOf(rowId) ?? '' });
  }

  private sendPatchesSoon(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      if (this.reader === 'page' && this.number - this.lastReceived >= MOST_UNDER_WAY) return;
      const patches = this.live?.takePatches() ?? [];
      if (patches.length) this.post({ type: 'patches', number: ++this.number, patches });
    }, GATHER_MS);
  }
}

/** While the settings cannot be read, the panel says why, and there is no model to name. */
function choicesOf(chat: Chat): ReturnType<Chat['choices']> & ReturnType<Chat['offers']> {
  try {
    return { ...chat.choices(), ...chat.offers() };
  } catch {
    return {
      lead: '',
      model: '',
      efforts: [],
      mode: 'preview',
      leads: [],
      specialists: [],
      commands: [],
      planFile: null,
      jobs: [],
      sandbox: 'off',
    };
  }
}
