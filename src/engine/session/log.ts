import { type BusEvent, type ChatEvent, LOG_VERSION, type NewEvent } from '../../protocol/events';
import { newId } from '../../protocol/ids';
import type { TeamMessage } from '../../protocol/team';
import type { ChatStore } from '../ports/storage';
import { Problem } from '../problem';
import { CUT_OFF } from '../resume/unfinished';
import { defused } from '../wording';
import { DIRECT } from './messages';
import { ChatState } from './state';
import { parseStoredEvent } from './stored-event';
import { Unsaved } from './unsaved';

type Listener = (event: BusEvent) => void;

type Outgoing = Pick<TeamMessage, 'from' | 'to' | 'intent' | 'text'> &
  Partial<Omit<TeamMessage, 'context'>> & { callId?: string };

export class NewerFormat extends Problem {}

export class HeldElsewhere extends Problem {
  constructor() {
    super('This chat is at work in another window or terminal. Wait for it there, or start a new chat.');
  }
}

/** A chat's append-only log, which is also its bus. */
export class ChatLog {
  readonly events: ChatEvent[] = [];
  readonly state: ChatState;
  private readonly listeners = new Set<Listener>();
  private readonly undelivered: BusEvent[] = [];
  /** Who is the chat's writer, as of the last look. */
  writer: 'here' | 'elsewhere' | 'nobody' = 'nobody';
  private holders = 0;
  /** A try at the lock changes the chat's folder, so a window that watches that must not try for ever. */
  private cannotTakeOver = false;
  private damage?: unknown;

  constructor(
    id: string,
    readonly store: ChatStore,
    private readonly beforeRelease: () => void,
  ) {
    this.state = new ChatState(id);
    this.catchUp();
  }

  /** Takes in what another window or terminal has written since. */
  catchUp(): void {
    if (this.damage) throw this.damage;
    try {
      for (const line of this.store.readNew()) this.emit(this.takeStored(line));
    } catch (error) {
      this.damage = error;
      throw error;
    }
    if (!this.holders) this.setWriter(this.store.isLocked() ? 'elsewhere' : 'nobody');
  }

  /** Runs `work` as the chat's one writer. An idle chat has no writer, so any host may pick it up. */
  async hold<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    if (this.holders === 0 && !this.store.lock()) throw new HeldElsewhere();
    this.holders++;
    try {
      this.setWriter('here');
      if (this.holders === 1) this.takeOver();
      return await work();
    } finally {
      if (--this.holders === 0) this.release();
    }
  }

  /** Resolves when this host has finished all that it holds the log for. */
  async released(): Promise<void> {
    if (this.holders) await this.next(() => !this.holders, new AbortController().signal);
  }

  /** Takes the log over for a moment, unless another host is at work on it or the disk is full. */
  async holdIfFree(): Promise<void> {
    try {
      if (this.writer !== 'elsewhere' && !this.cannotTakeOver) await this.hold(() => {});
    } catch (error) {
      if (error instanceof Unsaved) this.cannotTakeOver = true;
      else if (!(error instanceof HeldElsewhere)) throw error;
    }
  }

  /** The event is on disk before anything acts on it. Only for use inside `hold`. */
  append(event: NewEvent): void {
    if (this.writer === 'elsewhere') throw new HeldElsewhere();
    const stamped = { seq: this.events.length, time: Date.now(), ...event } as ChatEvent;
    this.store.append(JSON.stringify(stamped));
    this.take(stamped);
    this.emit(stamped);
  }

  /** Posts a message, and gives its id. A request, a brief and a result wake their reader, unless it says otherwise. */
  send({ callId, id = newId('message'), channel = DIRECT, ...message }: Outgoing): string {
    const wakes = message.wakes ?? ['request', 'brief', 'result'].includes(message.intent);
    const requestId = message.intent === 'request' ? id : this.state.requestId;
    this.append({ type: 'inbox.posted', id, channel, ...message, wakes, context: { requestId, callId } });
    return id;
  }

  /** A word from the product, for an agent's next step. With a `kept` key, it outlasts every compaction. */
  note(sessionId: string, text: string, kept?: string): void {
    this.send({ from: 'tutti', to: [sessionId], intent: 'note', text, kept });
  }

  /** A note that outlasts compaction, and replaces the one before it under its key. The same text is not said twice. */
  keep(sessionId: string, key: string, text: string): void {
    const safe = defused(text);
    if (this.state.session(sessionId).keptText(key) !== `<tutti>${safe}</tutti>`) this.note(sessionId, safe, key);
  }

  /** Listeners hear events in order, even those that a listener causes. */
  emit(event: BusEvent): void {
    if (this.undelivered.push(event) > 1) return;
    try {
      for (const next of this.undelivered) for (const listener of this.listeners) listener(next);
    } finally {
      this.undelivered.length = 0;
    }
  }

  subscribe(listener: Listener): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Resolves with the first answer that `find` gives for a later event, or rejects with the signal's reason. */
  next<Found>(find: (event: BusEvent) => Found | false | undefined, signal: AbortSignal): Promise<Found> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const onAbort = (): void => {
        unsubscribe();
        reject(signal.reason);
      };
      const unsubscribe = this.subscribe((event) => {
        const found = find(event);
        if (!found) return;
        unsubscribe();
        signal.removeEventListener('abort', onAbort);
        resolve(found);
      });
      signal.addEventListener('abort', onAbort, { once: true });
    });
  }

  /** A run that has no end while nobody holds the log died with its host. */
  private takeOver(): void {
    this.catchUp();
    for (const { id: sessionId, parentId, status, task } of this.state.running().reverse()) {
      if (status === 'running') this.append({ type: 'run.ended', sessionId, outcome: 'interrupted' });
      if (!parentId || !task.isOpen) continue;
      this.append({ type: 'task.ended', sessionId, outcome: 'interrupted', receipt: CUT_OFF, changed: [] });
    }
  }

  private release(): void {
    try {
      if (!this.damage) this.beforeRelease();
    } finally {
      this.store.unlock();
      this.setWriter('nobody');
    }
  }

  private setWriter(writer: ChatLog['writer']): void {
    if (writer === this.writer) return;
    this.writer = writer;
    this.emit({ type: 'writer.changed' });
  }

  private take(event: ChatEvent): void {
    this.events.push(event);
    this.state.apply(event);
  }

  private takeStored(line: string): ChatEvent {
    const where = `The chat in ${this.store.folder}`;
    const seq = this.events.length;
    try {
      const value = JSON.parse(line);
      if (!seq && value.version > LOG_VERSION) {
        throw new NewerFormat(`${where} has format ${value.version}, from a newer Tutti. Update Tutti to open it.`);
      }
      const event = parseStoredEvent(value);
      // With a line lost or repeated, an undo would be worked out from the wrong history.
      if (event.seq !== seq) throw new RangeError();
      this.take(event);
      return event;
    } catch (error) {
      if (error instanceof NewerFormat) throw error;
      throw new Problem(`${where} is damaged at line ${seq + 1} of its log, and was left as it is.`);
    }
  }
}
