import { count } from '../../protocol/count';
import type { ChatEvent, EventOf } from '../../protocol/events';
import { spendingInFull } from '../../protocol/spending';
import type { Activity, TraceStep, TraceView } from '../../protocol/trace';
import { isOpen, Previews } from '../changes/previews';
import { textOf } from '../session/blocks';
import { clip, firstLine } from '../wording';
import { LaneRecord, type SpanStep } from './lane';

const LONGEST_TEXT = 2000;
const COMPACTION = '\0compaction';
const QUEUE = '\0queue';

type Said = Pick<TraceStep, 'title'> & Partial<Pick<TraceStep, 'text' | 'failed'>>;

/** Who did what when, and why. It is derived from the log alone, for the timeline and for `tutti trace`. */
export class Trace {
  private stepCount = 0;
  private readonly changed = new Set<TraceStep>();
  private readonly lanes = new Map<string, LaneRecord>();
  private readonly parents = new Map<string, LaneRecord>();
  private readonly atWork = new Set<LaneRecord>();
  private readonly messages = new Map<string, number>();
  /** The lanes of approvals, previews and plans, whose later events name no session. */
  private readonly owners = new Map<string, LaneRecord>();
  private readonly previews = new Previews();
  private now = 0;
  private lastTime = 0;

  constructor(
    private readonly chatId: string,
    events: readonly ChatEvent[],
  ) {
    for (const event of events) this.apply(event);
  }

  /** The whole trace at the first call, and after that, of the steps only what is new. */
  take(): TraceView {
    const steps = [...this.changed];
    this.changed.clear();
    const lanes = this.lanes.get(this.chatId)?.withDescendants() ?? [];
    const runningSince = this.atWork.size ? this.lastTime : null;
    return { lanes: lanes.map((lane) => lane.view(this.now)), steps, length: this.now, runningSince };
  }

  apply(event: ChatEvent): void {
    // A run that died with its host is ended only when the chat is next opened.
    const followsCrash = event.type === 'run.ended' && event.outcome === 'interrupted';
    if (this.atWork.size && !followsCrash) this.now += Math.max(0, event.time - this.lastTime);
    this.lastTime = event.time;
    this.previews.apply(event);
    if ('sessionId' in event && event.sessionId) this.applyInLane(this.lane(event.sessionId), event);
    else this.applyInChat(event);
  }

  private applyInChat(event: ChatEvent): void {
    switch (event.type) {
      case 'inbox.posted':
        this.post(event);
        break;
      case 'approval.asked': {
        const { id, sessionId, kind, subject, reason } = event.approval;
        this.owners.set(id, this.lane(sessionId));
        const title = `${kind}: ${firstLine(subject)}`;
        this.begin(this.lane(sessionId), id, 'approval', { title, text: `${subject}\n${reason}`.trim() });
        break;
      }
      case 'approval.answered': {
        const text = [event.allowed ? 'Allowed.' : 'Refused.', event.reason].filter(Boolean).join(' ');
        this.finish(this.owners.get(event.id), event.id, text, !event.allowed);
        break;
      }
      case 'preview.decided': {
        const preview = this.previews.all.get(event.id);
        if (!preview || isOpen(preview)) break;
        const verdicts = new Set([...preview.decisions.values()].map(({ verdict }) => verdict));
        this.finish(this.owners.get(event.id), event.id, [...verdicts].join(', '), !verdicts.has('accepted'));
        break;
      }
      case 'plan.node': {
        const { planId, nodeId, state, result: text } = event;
        const lane = this.owners.get(planId);
        if (lane && state !== 'ready')
          this.mark(lane, { title: `task ${nodeId}: ${state}`, text, failed: state === 'failed' });
        break;
      }
      case 'chat.rewound':
        this.mark(this.lane(this.chatId), { title: `rewound to before step ${this.messages.get(event.requestId)}` });
        break;
    }
  }

  private applyInLane(lane: LaneRecord, event: ChatEvent): void {
    switch (event.type) {
      case 'session.started':
        if (!event.parentId) break;
        this.parents.set(event.sessionId, this.lane(event.parentId));
        this.lane(event.parentId).children.push(lane);
        break;
      case 'task.started': {
        const call = this.parents.get(lane.sessionId)?.calls.get(event.callId);
        if (call) this.changed.add(Object.assign(call, { kind: 'agents' }));
        lane.taskCause = call?.number ?? this.messages.get(event.callId);
        this.startWork(lane);
        this.mark(lane, { title: `started${event.background ? ' in the background' : ''}: ${event.why}` });
        break;
      }
      case 'task.ended':
        this.mark(lane, {
          title: `ended: ${event.outcome}`,
          text: event.receipt,
          failed: event.outcome !== 'completed',
        });
        this.endWork(lane);
        break;
      case 'run.started':
        Object.assign(lane, { hasRun: true, mayAskSince: this.now });
        this.startWork(lane);
        break;
      case 'run.ended':
        this.endRun(lane, event);
        break;
      case 'inbox.delivered':
        for (const step of lane.unread.splice(0)) {
          for (const reader of step.message.readers) if (reader.sessionId === lane.sessionId) reader.readAt = this.now;
          this.changed.add(step);
        }
        break;
      case 'request.queued':
        this.begin(lane, QUEUE, 'queue', { title: 'waiting for a slot' });
        break;
      case 'request.admitted':
        this.finish(lane, QUEUE);
        break;
      case 'reply':
        this.reply(lane, event);
        break;
      case 'reply.retried':
        this.noReply(lane, event.message);
        lane.mayAskSince = this.now + event.waitMs;
        this.addSpan(lane, 'queue', this.now, lane.mayAskSince, { title: 'waiting to try again' });
        break;
      case 'tool.started': {
        const title = `${event.name} ${firstLine(event.subject)}`.trim();
        lane.calls.set(event.callId, this.begin(lane, event.callId, 'tool', { title }));
        break;
      }
      case 'tool.finished':
        this.finish(lane, event.callId, event.text, event.status !== 'done');
        break;
      case 'check.started':
        // The user can run a check while no agent is at work.
        this.atWork.add(lane);
        this.begin(lane, event.id, 'tool', { title: `check ${firstLine(event.command)}` });
        break;
      case 'check.ended':
        this.finish(lane, event.id, event.text, event.exitCode !== 0);
        if (lane.runs.at(-1)?.end !== null) this.atWork.delete(lane);
        break;
      case 'preview.opened': {
        const labels = [...new Set(event.changes.map(({ label }) => label))];
        this.owners.set(event.id, lane);
        this.begin(lane, event.id, 'approval', {
          title: `preview of ${count(labels.length, 'file')}`,
          text: labels.join('\n'),
        });
        break;
      }
      case 'plan.set':
        this.owners.set(event.planId, lane);
        break;
      case 'context.pruned':
        this.mark(lane, { title: 'cleared old tool output' });
        break;
      case 'context.compacting':
        this.finish(lane, COMPACTION, 'The summary was of no use.', true);
        this.begin(lane, COMPACTION, 'model', { title: 'compaction' });
        break;
      case 'context.compacted':
        this.finish(lane, COMPACTION, event.summary);
        break;
      case 'context.unchanged':
        this.finish(lane, COMPACTION, event.message, true);
        break;
      case 'notice':
        this.mark(lane, { title: firstLine(event.message), text: event.message });
        break;
    }
  }

  private post({ id, from, to, channel, intent, context, replyTo, text }: EventOf<'inbox.posted'>): void {
    const sender = this.lanes.get(from);
    const readers = to.map((sessionId) => this.lane(sessionId));
    const lane = sender ?? readers[0];
    // What an agent is told before its first step, such as the date, is part of its prompt.
    if (!lane || (from === 'tutti' && !lane.hasRun)) return;
    const call = [lane, ...readers].map(({ calls }) => calls.get(context.callId ?? '')).find(Boolean);
    const cause = call?.number ?? lane.taskCause ?? this.messages.get(context.requestId);
    const message = {
      from,
      channel,
      intent,
      cause: from === 'user' ? undefined : cause,
      replyTo: this.messages.get(replyTo ?? ''),
      readers: to.map((sessionId) => ({ sessionId, readAt: null })),
    };
    const step = this.add(lane, { title: firstLine(text.replace(/<\/?tutti>/g, '')), text }, {
      kind: 'message',
      message,
    } as const);
    this.messages.set(id, step.number);
    for (const reader of readers) reader.unread.push(step);
  }

  private reply(lane: LaneRecord, { blocks, usage, cost, stop, sentAt, time }: EventOf<'reply'>): void {
    const words = textOf(blocks);
    const names = blocks.flatMap((block) => (block.type === 'call' ? block.name : []));
    const calls = names.length ? `Calls ${names.join(', ')}.` : '';
    const tokens = `${spendingInFull([{ usage, cost }])}.`;
    const text = [clip(words, LONGEST_TEXT / 2), calls, tokens].filter(Boolean).join('\n');
    const title = firstLine(words || calls) || 'an empty reply';
    this.addSpan(lane, 'model', Math.max(0, this.now - (time - sentAt)), this.now, {
      title,
      text,
      failed: stop !== 'complete',
    });
    lane.mayAskSince = undefined;
  }

  /** The log has no event for a request that is sent, only for how it ends. */
  private noReply(lane: LaneRecord, text: string): void {
    const since = lane.mayAskSince;
    if (since === undefined || since > this.now || lane.open.size) return;
    this.addSpan(lane, 'model', since, this.now, { title: 'no reply', text, failed: true });
  }

  private endRun(lane: LaneRecord, { outcome, failure }: EventOf<'run.ended'>): void {
    if (outcome === 'error' || outcome === 'cancelled') this.noReply(lane, failure?.message ?? 'It was stopped.');
    lane.mayAskSince = undefined;
    // A child goes on to its check and its merge.
    if (this.parents.has(lane.sessionId)) return;
    if (outcome !== 'completed') this.mark(lane, { title: `ended: ${outcome}`, text: failure?.message, failed: true });
    this.endWork(lane);
  }

  private startWork(lane: LaneRecord): void {
    lane.startWork(this.now);
    this.atWork.add(lane);
  }

  private endWork(lane: LaneRecord): void {
    for (const id of lane.open.keys()) this.finish(lane, id, 'It was cut short.', true);
    lane.endWork(this.now);
    this.atWork.delete(lane);
  }

  private begin(lane: LaneRecord, id: string, kind: Activity, said: Said): SpanStep {
    const step = this.addSpan(lane, kind, this.now, null, said);
    lane.open.set(id, step);
    return step;
  }

  private finish(lane: LaneRecord | undefined, id: string, result = '', failed = false): void {
    const step = lane?.open.get(id);
    if (!lane || !step) return;
    lane.open.delete(id);
    lane.mayAskSince = this.now;
    step.span.end = this.now;
    this.changed.add(Object.assign(step, { text: clip(`${step.text}\n${result}`.trim(), LONGEST_TEXT), failed }));
  }

  private addSpan(lane: LaneRecord, kind: Activity, start: number, end: number | null, said: Said): SpanStep {
    const step = this.add(lane, said, { kind, span: { start, end } });
    lane.spans.push(step);
    return step;
  }

  private mark(lane: LaneRecord, said: Said): void {
    this.add(lane, said, { kind: 'event' } as const);
  }

  private add<Body extends object>({ sessionId }: LaneRecord, said: Said, body: Body): TraceStep & Body {
    const text = clip(said.text ?? '', LONGEST_TEXT);
    const step = { number: ++this.stepCount, sessionId, at: this.now, ...said, text, ...body } as TraceStep & Body;
    this.changed.add(step);
    return step;
  }

  private lane(sessionId: string): LaneRecord {
    const lane = this.lanes.get(sessionId) ?? new LaneRecord(sessionId);
    this.lanes.set(sessionId, lane);
    return lane;
  }
}
