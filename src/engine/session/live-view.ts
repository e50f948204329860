import type { BusEvent } from '../../protocol/events';
import type { ChatStatus, ChatView, Row, ViewPatch } from '../../protocol/view';
import { planView } from '../plans/plan-views';
import { firstLine } from '../wording';
import { changedFiles, previewViews } from './file-views';
import type { ChatLog } from './log';
import { Transcript } from './transcript';

type ChatSettings = Pick<
  ChatStatus,
  | 'lead'
  | 'model'
  | 'effort'
  | 'efforts'
  | 'mode'
  | 'leads'
  | 'specialists'
  | 'commands'
  | 'planFile'
  | 'jobs'
  | 'sandbox'
>;

/** A chat as a front end shows it: a snapshot, then patches. It costs nothing until a front end asks for it. */
export class LiveView {
  readonly dispose: () => void;
  private readonly transcript: Transcript;
  private patches: ViewPatch[] = [];
  /** The rows that the snapshot left out, oldest first. Each is sent as it is by then, so it needs no patches. */
  private unsent = new Set<string>();
  /** Each part of the status as it was last sent, in JSON. */
  private readonly sentStatus = new Map<string, string>();
  private readonly staleSessions = new Set<string>();
  private readonly stale = { basics: false, previews: false, changes: false, plans: false };

  /** `onStale` is called whenever `takePatches` has something new. */
  constructor(
    private readonly log: ChatLog,
    private readonly settings: () => ChatSettings,
    onStale: (event: BusEvent) => void,
  ) {
    let isLive = false;
    this.transcript = new Transcript(log.state.id, (patch) => isLive && this.add(patch));
    for (const event of log.events) this.transcript.apply(event);
    isLive = true;
    this.dispose = log.subscribe((event) => {
      this.transcript.apply(event);
      this.markStale(event);
      onStale(event);
    });
  }

  /** With `most`, it has only that many of the lead's latest rows, and `addEarlier` gives the rest. */
  snapshot(most?: number): ChatView {
    const { state } = this.log;
    const all = [...this.transcript.rows.values()];
    const rows = most && all.length > most ? all.filter(({ sessionId }) => sessionId === state.id).slice(-most) : all;
    const status = { ...this.basics(), previews: previewViews(state), ...this.changes(), plans: this.plans() };
    this.unsent = new Set(this.transcript.rows.keys());
    for (const { id } of rows) this.unsent.delete(id);
    this.patches = [];
    this.sentStatus.clear();
    return {
      id: state.id,
      status,
      sessions: [...state.sessions.values()].map((session) => session.view()),
      rows,
      hasEarlier: this.unsent.size > 0,
    };
  }

  /** Adds the latest of the rows that have not been sent to the next patches. */
  addEarlier(most: number): void {
    const ids = [...this.unsent].slice(-most);
    for (const id of ids) this.unsent.delete(id);
    const rows = ids.map((id) => this.transcript.rows.get(id) as Row);
    this.patches.push({ type: 'earlier', rows, hasEarlier: this.unsent.size > 0 });
  }

  takePatches(): ViewPatch[] {
    const { state } = this.log;
    const status = this.changedIn({
      ...(this.stale.basics && this.basics()),
      ...(this.stale.previews && { previews: previewViews(state) }),
      ...(this.stale.changes && this.changes()),
      ...(this.stale.plans && state.plans.all.size > 0 && { plans: this.plans() }),
    });
    const patches = [...this.staleSessions]
      .map((id): ViewPatch => ({ type: 'session', session: state.session(id).view() }))
      .concat(this.patches, Object.keys(status).length ? [{ type: 'status', status }] : []);
    this.patches = [];
    this.staleSessions.clear();
    Object.assign(this.stale, { basics: false, previews: false, changes: false, plans: false });
    return patches;
  }

  outputOf(rowId: string): string {
    return this.transcript.outputs.get(rowId) ?? '';
  }

  /** Nearly every event may have changed the status, and few do. A new one has most of the page drawn again. */
  private changedIn(status: Partial<ChatStatus>): Partial<ChatStatus> {
    const changed = Object.entries(status).filter(([name, part]) => {
      const [before, now] = [this.sentStatus.get(name), JSON.stringify(part)];
      this.sentStatus.set(name, now);
      return now !== before;
    });
    return Object.fromEntries(changed);
  }

  /** Many small messages cost a webview far more than a few larger ones. */
  private add(patch: ViewPatch): void {
    if (patch.type === 'remove') for (const id of patch.rowIds) this.unsent.delete(id);
    if (patch.type === 'row' && this.unsent.has(patch.row.id)) return;
    if (patch.type === 'append' && this.unsent.has(patch.rowId)) return;
    const last = this.patches.at(-1);
    // The words of agents that stream together come in turns.
    const earlier =
      patch.type === 'append' &&
      this.patches.findLast((other) => other.type !== 'append' || other.rowId === patch.rowId);
    if (earlier && earlier.type === 'append') earlier.text += patch.text;
    else if (patch.type === 'row' && last?.type === 'row' && last.row.id === patch.row.id) last.row = patch.row;
    else this.patches.push(patch);
  }

  private markStale(event: BusEvent): void {
    this.stale.basics ||= event.type === 'jobs.changed' || event.type === 'writer.changed';
    if (!('seq' in event)) return;
    if ('sessionId' in event) this.staleSessions.add(event.sessionId);
    if (event.type === 'chat.rewound') this.staleSessions.add(this.log.state.id);
    this.stale.basics = true;
    this.stale.previews ||= /^(preview|work)\./.test(event.type);
    this.stale.changes ||= event.type.startsWith('changes.');
    this.stale.plans ||= /^(plan|preview|work|changes|task)\.|^(reply|run\.ended)$/.test(event.type);
  }

  private basics(): Omit<ChatStatus, 'previews' | 'changes' | 'canRedo' | 'plans'> {
    const { state } = this.log;
    return {
      ...this.settings(),
      title: state.title,
      // On a full disk, the end of a run may be missing from the log.
      busy: this.log.writer !== 'nobody' && state.running().length > 0,
      readOnly: this.log.writer === 'elsewhere',
      todos: state.todos,
      queued: [...state.queued].map(([id, { text }]) => ({ id, title: firstLine(text) })),
      approvals: [...state.approvals.values()],
    };
  }

  private plans(): ChatStatus['plans'] {
    const { state } = this.log;
    return [...state.plans.all.values()].map((plan) => planView(state, plan));
  }

  private changes(): Pick<ChatStatus, 'changes' | 'canRedo'> {
    return { changes: changedFiles(this.log.state), canRedo: this.log.state.journal.undos.length > 0 };
  }
}
