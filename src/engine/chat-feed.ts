import type { BusEvent } from '../protocol/events';
import type { HostMessage } from '../protocol/panel';
import { MOST_UNDER_WAY } from '../protocol/receipts';
import type { Chat } from './chat';
import { LiveView } from './session/live-view';

/** Patches are gathered for about a frame. */
const GATHER_MS = 16;
/** Words that the user is reading go at once, if this long has passed since the last message. */
const WATCHED_WORDS_MS = 10;
/** Those of other agents go along with them, or after this long. */
const UNWATCHED_WORDS_MS = 250;
/** More than fill a screen. */
const FIRST_ROWS = 200;
/** So few that a page takes them in within a frame or two. */
const EARLIER_ROWS = 500;

/** Sends one front end a chat: a snapshot, then numbered patches. */
export class ChatFeed {
  private live?: LiveView;
  private number = 0;
  private timer?: NodeJS.Timeout;
  private dueAt = Infinity;
  private sentAt = -Infinity;
  private watched?: string;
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
        (event) => this.sendPatchesIn(this.delayAfter(event)),
      );
    const view = this.live?.snapshot(this.reader === 'page' ? FIRST_ROWS : undefined);
    this.post({ type: 'snapshot', number: ++this.number, chat: view ?? null });
    this.lastReceived = this.number;
  }

  received(number: number): void {
    const wasBehind = this.isBehind;
    this.lastReceived = Math.max(this.lastReceived, number);
    if (wasBehind) this.sendPatchesIn(0);
  }

  watch(sessionId: string): void {
    this.watched = sessionId;
    this.sendPatchesIn(0);
  }

  /** Sends nothing more until it is next shown a chat. */
  pause(): void {
    clearTimeout(this.timer);
    this.dueAt = Infinity;
    this.live?.dispose();
    this.live = undefined;
  }

  sendEarlier(): void {
    this.live?.addEarlier(EARLIER_ROWS);
    this.sendPatchesIn(0);
  }

  sendOutput(rowId: string): void {
    this.post({ type: 'output', rowId, text: this.live?.outputOf(rowId) ?? '' });
  }

  private get isBehind(): boolean {
    return this.reader === 'page' && this.number - this.lastReceived >= MOST_UNDER_WAY;
  }

  private delayAfter(event: BusEvent): number {
    if (event.type !== 'reply.delta' || !this.watched) return GATHER_MS;
    if (event.sessionId !== this.watched) return UNWATCHED_WORDS_MS;
    return Math.max(0, this.sentAt + WATCHED_WORDS_MS - performance.now());
  }

  /** Unless they are due sooner. */
  private sendPatchesIn(delay: number): void {
    const dueAt = performance.now() + delay;
    if (dueAt >= this.dueAt) return;
    this.dueAt = dueAt;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.sendPatches(), delay);
  }

  private sendPatches(): void {
    this.dueAt = Infinity;
    const patches = this.isBehind ? undefined : this.live?.takePatches();
    if (!patches?.length) return;
    this.sentAt = performance.now();
    this.post({ type: 'patches', number: ++this.number, patches });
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
