import { ACTIVITIES, type Activity, type Lane, type Span, type TraceStep } from '../../protocol/trace';

export type SpanStep = Extract<TraceStep, { span: Span }>;

/** One agent's part of a trace. */
export class LaneRecord {
  readonly children: LaneRecord[] = [];
  readonly runs: Span[] = [];
  readonly spans: SpanStep[] = [];
  /** What it is in the middle of, by the id of the call, approval or preview. */
  readonly open = new Map<string, SpanStep>();
  /** Its latest call of each id: some servers reuse them. */
  readonly calls = new Map<string, SpanStep>();
  readonly unread: Extract<TraceStep, { kind: 'message' }>[] = [];
  /** The step that started its task, if it is a child with one. */
  taskCause?: number;
  hasRun = false;
  /** When a request that has had no reply yet could first have been sent. */
  mayAskSince?: number;

  constructor(readonly sessionId: string) {}

  startWork(at: number): void {
    if (this.runs.at(-1)?.end !== null) this.runs.push({ start: at, end: null });
  }

  endWork(at: number): void {
    const run = this.runs.at(-1);
    if (run) run.end ??= at;
  }

  withDescendants(): LaneRecord[] {
    return [this, ...this.children.flatMap((child) => child.withDescendants())];
  }

  view(now: number): Lane {
    return { sessionId: this.sessionId, runs: this.runs, times: timesOf(this.spans, now) };
  }
}

/** No moment counts twice, however many calls ran side by side. */
function timesOf(steps: readonly SpanStep[], now: number): Record<Activity, number> {
  const zeros = (): Record<Activity, number> => ({ model: 0, tool: 0, approval: 0, queue: 0, agents: 0 });
  const [times, underWay] = [zeros(), zeros()];
  const turns = steps.flatMap(({ kind, span }) => [
    { at: span.start, kind, change: 1 },
    { at: Math.min(span.end ?? now, now), kind, change: -1 },
  ]);
  let last = 0;
  for (const { at, kind, change } of turns.sort((left, right) => left.at - right.at)) {
    const activity = ACTIVITIES.find((each) => underWay[each] > 0);
    if (activity) times[activity] += at - last;
    underWay[kind] += change;
    last = at;
  }
  return times;
}
