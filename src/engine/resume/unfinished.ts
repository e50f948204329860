import type { KeptEdit } from '../../protocol/changes';
import type { ChatEvent, EventOf } from '../../protocol/events';
import type { Reply } from '../../protocol/replies';

/** A reply that its agent has not yet dealt with, and how far its calls have come. */
export class Step {
  /** The calls that have no result. */
  readonly open: Set<string>;
  /** The calls that may have acted: they have started, and do not wait for approval. */
  readonly begun = new Set<string>();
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

/** Whose work it is: a child's or a plan's by its id, or one of these. */
export const draftOf = (sessionId: string): string => `${sessionId} draft`;
export const conflictsOf = (sessionId: string): string => `${sessionId} conflicts`;

/** All that a host needs in order to carry on where another one died, derived from the log. */
export class Unfinished {
  readonly steps = new Map<string, Step>();
  /** The edits that have not reached the workspace, a preview or the shelf, by owner and by file. */
  readonly work = new Map<string, Map<string, KeptEdit[]>>();
  /** The sessions that were cut off, until they are resumed or the user moves on. */
  readonly interrupted = new Set<string>();
  /** How each child's latest task began. */
  readonly tasks = new Map<string, EventOf<'task.started'>>();
  private readonly parents = new Map<string, string | undefined>();
  private readonly approvals = new Map<string, { step?: Step; callId: string }>();

  apply(event: ChatEvent): void {
    const step = 'sessionId' in event ? this.steps.get(event.sessionId) : undefined;
    switch (event.type) {
      case 'session.started':
        this.parents.set(event.sessionId, event.parentId);
        break;
      case 'reply':
        this.endStep(event.sessionId);
        if (event.stop !== 'interrupted' && event.stop !== 'overflow') this.steps.set(event.sessionId, new Step(event));
        break;
      case 'inbox.delivered':
        this.endStep(event.sessionId);
        break;
      case 'tool.started':
        step?.begun.add(event.callId);
        break;
      case 'approval.asked': {
        const { id, sessionId, callId = '' } = event.approval;
        this.approvals.set(id, { step: this.steps.get(sessionId), callId });
        this.steps.get(sessionId)?.begun.delete(callId);
        break;
      }
      case 'approval.answered': {
        const asked = this.approvals.get(event.id);
        asked?.step?.begun.add(asked.callId);
        this.approvals.delete(event.id);
        break;
      }
      case 'tool.drafted':
        step?.drafted.set(event.callId, event.output);
        this.keep(draftOf(event.sessionId), event);
        break;
      case 'tool.finished':
        if (step) this.finishCall(step, event);
        break;
      case 'copy.written':
        this.keep(event.owner, event);
        break;
      case 'preview.opened':
        if (step) step.previewId ??= event.id;
        break;
      case 'work.shelved':
        for (const other of this.steps.values()) if (other.previewId === event.previewId) other.previewId = undefined;
        break;
      case 'plan.set':
        step?.plans.set(event.callId, event.planId);
        break;
      case 'plan.ended':
        this.work.delete(event.planId);
        break;
      case 'task.started':
        this.tasks.set(event.sessionId, event);
        this.steps.get(this.parents.get(event.sessionId) ?? '')?.children.set(event.callId, event.sessionId);
        this.begin(event);
        break;
      case 'run.started':
        this.begin(event);
        break;
      case 'run.ended':
        if (event.outcome === 'interrupted') this.interrupted.add(event.sessionId);
        else if (event.outcome !== 'completed') this.endStep(event.sessionId);
        break;
      case 'task.ended':
        this.endTask(event);
        break;
      case 'chat.rewound':
        this.interrupted.clear();
        break;
      case 'chat.movedOn':
        for (const each of [this.interrupted, this.steps, this.work]) each.clear();
        break;
    }
  }

  editsOf(owner: string): KeptEdit[] {
    return [...(this.work.get(owner)?.values() ?? [])].flat();
  }

  /** The interrupted tasks of an agent that none of its calls waits for. */
  backgroundTasksOf(parentId: string): EventOf<'task.started'>[] {
    return [...this.interrupted].flatMap((id) => {
      const task = this.tasks.get(id);
      return task?.background && this.parents.get(id) === parentId ? task : [];
    });
  }

  private begin({ sessionId, resumed }: EventOf<'run.started' | 'task.started'>): void {
    this.interrupted.delete(sessionId);
    if (!resumed) this.endStep(sessionId);
  }

  private endTask({ sessionId, outcome }: EventOf<'task.ended'>): void {
    if (outcome === 'interrupted') this.interrupted.add(sessionId);
    else {
      this.interrupted.delete(sessionId);
      this.endStep(sessionId);
      for (const owner of [sessionId, conflictsOf(sessionId)]) this.work.delete(owner);
    }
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

  private keep(owner: string, { files, edits }: { files: string[]; edits: KeptEdit[] }): void {
    const byFile = this.work.get(owner) ?? new Map<string, KeptEdit[]>();
    for (const file of files) byFile.delete(file);
    for (const edit of edits) byFile.set(edit.file, [...(byFile.get(edit.file) ?? []), edit]);
    if (byFile.size) this.work.set(owner, byFile);
    else this.work.delete(owner);
  }
}
