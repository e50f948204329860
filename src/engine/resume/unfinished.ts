import type { KeptEdit } from '../../protocol/changes';
import type { ChatEvent, EventOf } from '../../protocol/events';
import type { Reply } from '../../protocol/replies';
import type { Journal } from '../changes/journal';

export const CUT_OFF = 'It was interrupted when its window or terminal closed.';

/** A reply that its agent has not yet dealt with, and how far its calls have come. */
class Step {
  /** The calls that have no result. */
  readonly open: Set<string>;
  readonly started = new Set<string>();
  /** The calls that wait for approval, and so have not acted. */
  readonly asking = new Set<string>();
  /** The results that wait for the reply's draft to land. */
  readonly drafted = new Map<string, EventOf<'tool.drafted'>['output']>();
  /** By call, the latest child that it started, and the plan that it runs. */
  readonly children = new Map<string, string>();
  readonly plans = new Map<string, string>();
  /** The preview in which its work is landing. */
  previewId?: string;

  constructor(readonly reply: Reply) {
    this.open = new Set(reply.blocks.flatMap((block) => (block.type === 'call' ? block.id : [])));
  }
}

/** How far a child's latest task has come. */
export interface TaskProgress {
  started: EventOf<'task.started'>;
  /** How long the journal was at its start. */
  firstChange: number;
  /** Until then nothing has been paid for, and it is simply started again. */
  hasRun: boolean;
  /** How often it was sent back for a check or a conflict. */
  repairs: number;
  /** Its agent's latest run, if that came to an end by itself. */
  run?: EventOf<'run.ended'>;
  isMerged: boolean;
  ended?: EventOf<'task.ended'>;
}

// Private work is filed under its owner: the id of a child or a plan, or one of these two names.

/** Owns the edits of an agent's present reply, until they land. */
export const draftOf = (sessionId: string): string => `${sessionId} draft`;
/** Owns a child's edits that met a conflict, until it has made them again. */
export const conflictsOf = (sessionId: string): string => `${sessionId} conflicts`;

/**
 * All that a host needs in order to carry on where another one died, derived from the log. Private work passes from
 * one owner to the next in a single event, so a crash can neither lose it nor have it merged twice.
 */
export class Unfinished {
  readonly steps = new Map<string, Step>();
  /** The edits that have not reached the workspace or the shelf, by owner and by file. */
  readonly work = new Map<string, Map<string, KeptEdit[]>>();
  /** The sessions that were cut off, until they are resumed or the user moves on. */
  readonly interrupted = new Set<string>();
  readonly tasks = new Map<string, TaskProgress>();
  private readonly parents = new Map<string, string | undefined>();
  private readonly approvals = new Map<string, { step?: Step; callId: string }>();

  constructor(private readonly journal: Journal) {}

  /** Before the journal has the event. */
  apply(event: ChatEvent): void {
    if (event.type === 'chat.movedOn' || event.type === 'chat.imported')
      for (const each of [this.interrupted, this.steps, this.work]) each.clear();
    this.followWork(event);
    this.followCalls(event);
    this.followRuns(event);
  }

  editsOf(owner: string): KeptEdit[] {
    return [...(this.work.get(owner)?.values() ?? [])].flat();
  }

  /** The interrupted tasks of an agent that none of its calls waits for. */
  backgroundTasksOf(parentId: string): EventOf<'task.started'>[] {
    return [...this.interrupted].flatMap((id) => {
      const task = this.tasks.get(id);
      return task?.hasRun && task.started.background && this.parents.get(id) === parentId ? task.started : [];
    });
  }

  private followWork(event: ChatEvent): void {
    switch (event.type) {
      case 'tool.drafted':
        this.keep(draftOf(event.sessionId), event.files, event.edits);
        break;
      case 'copy.written': {
        const { owner, from = '', files, edits } = event;
        this.keep(from, files);
        this.keep(owner, files, edits);
        const giver = this.tasks.get(from);
        if (giver && owner !== conflictsOf(from)) giver.isMerged = true;
        break;
      }
      case 'changes.written': {
        const { cause, changes = [] } = this.journal.unfinished.get(event.batch) ?? {};
        const files = changes.map(({ file }) => file);
        if (cause?.type === 'work' && cause.landedBy) this.keep(draftOf(cause.landedBy), files);
        break;
      }
      case 'plan.ended':
        this.work.delete(event.planId);
        break;
    }
  }

  private followCalls(event: ChatEvent): void {
    const step = 'sessionId' in event ? this.steps.get(event.sessionId) : undefined;
    switch (event.type) {
      case 'reply':
        this.endStep(event.sessionId);
        if (event.stop !== 'interrupted' && event.stop !== 'overflow') this.steps.set(event.sessionId, new Step(event));
        break;
      case 'inbox.delivered':
        this.endStep(event.sessionId);
        break;
      case 'tool.started':
        step?.started.add(event.callId);
        step?.asking.delete(event.callId);
        break;
      case 'approval.asked': {
        const { id, sessionId, callId = '' } = event.approval;
        this.approvals.set(id, { step: this.steps.get(sessionId), callId });
        this.steps.get(sessionId)?.asking.add(callId);
        break;
      }
      case 'approval.answered': {
        const asked = this.approvals.get(event.id);
        asked?.step?.asking.delete(asked.callId);
        this.approvals.delete(event.id);
        break;
      }
      case 'tool.drafted':
        step?.drafted.set(event.callId, event.output);
        break;
      case 'tool.finished':
        if (step) this.finishCall(step, event);
        break;
      case 'preview.opened':
        if (step && event.awaited) step.previewId = event.id;
        break;
      case 'plan.set':
        step?.plans.set(event.callId, event.planId);
        break;
    }
  }

  private followRuns(event: ChatEvent): void {
    const task = 'sessionId' in event ? this.tasks.get(event.sessionId) : undefined;
    switch (event.type) {
      case 'session.started':
        this.parents.set(event.sessionId, event.parentId);
        break;
      case 'task.started': {
        const { sessionId, callId, resumed } = event;
        this.begin(event);
        if (resumed) break;
        const firstChange = this.journal.changes.length;
        this.tasks.set(sessionId, { started: event, firstChange, hasRun: false, repairs: 0, isMerged: false });
        this.steps.get(this.parents.get(sessionId) ?? '')?.children.set(callId, sessionId);
        break;
      }
      case 'run.started':
        this.begin(event);
        if (task) Object.assign(task, { hasRun: true, run: undefined });
        break;
      case 'run.ended':
        if (event.outcome === 'interrupted') this.interrupted.add(event.sessionId);
        else {
          if (task) task.run = event;
          if (event.outcome !== 'completed') this.endStep(event.sessionId);
        }
        break;
      case 'inbox.posted': {
        const reader = this.tasks.get(event.to[0] ?? '');
        if (reader && event.from === 'tutti' && event.context.callId === reader.started.callId) {
          Object.assign(reader, { repairs: reader.repairs + 1, run: undefined });
          this.endStep(reader.started.sessionId);
        }
        if (event.intent === 'result') this.endTask(event.from);
        break;
      }
      case 'task.ended':
        if (event.outcome === 'interrupted') this.interrupted.add(event.sessionId);
        else if (task) {
          task.ended = event;
          this.endTask(event.sessionId);
        }
        break;
    }
  }

  private begin({ sessionId, resumed }: EventOf<'run.started' | 'task.started'>): void {
    this.interrupted.delete(sessionId);
    if (!resumed) this.endStep(sessionId);
  }

  private endTask(sessionId: string): void {
    this.interrupted.delete(sessionId);
    this.endStep(sessionId);
    for (const owner of [sessionId, conflictsOf(sessionId)]) this.work.delete(owner);
  }

  private finishCall(step: Step, { sessionId, callId }: EventOf<'tool.finished'>): void {
    step.open.delete(callId);
    if (!step.open.size) this.endStep(sessionId);
    else if (step.drafted.delete(callId) && !step.drafted.size) {
      this.work.delete(draftOf(sessionId));
      step.previewId = undefined;
    }
  }

  private endStep(sessionId: string): void {
    this.steps.delete(sessionId);
    this.work.delete(draftOf(sessionId));
  }

  private keep(owner: string, files: string[], edits: KeptEdit[] = []): void {
    const byFile = this.work.get(owner) ?? new Map<string, KeptEdit[]>();
    for (const file of files) byFile.delete(file);
    for (const edit of edits) byFile.set(edit.file, [...(byFile.get(edit.file) ?? []), edit]);
    if (byFile.size) this.work.set(owner, byFile);
    else this.work.delete(owner);
  }
}
