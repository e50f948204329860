import type { Outcome } from '../../protocol/events';
import type { TeamMessage } from '../../protocol/team';
import type { RunResult, Seat } from '../agent/run';
import type { Edit } from '../changes/edit';
import { failureOf, Problem } from '../problem';
import { Keeper } from '../resume/keeper';
import { CUT_OFF, conflictsOf, type TaskProgress } from '../resume/unfinished';
import { Stop } from '../stopping';
import { listOf } from '../wording';
import { PrivateCopy } from '../work-area/private-copy';
import { runCheck } from './checks';
import { describeConflicts, isDropped, rivalsOf } from './conflicts';
import { receiptOf } from './receipt';
import { shelvedWork } from './shelf';

/** How often a child is sent back for a failed check or a conflict. */
const MOST_REPAIRS = 2;

const IN_A_COPY =
  'Others work beside you. You have a private copy, under the usual paths, which is merged when you finish.';

const REPORT_AGAIN = 'Then give your whole report again: only your last message is passed on.';

export interface Task extends Pick<Seat, 'precedence' | 'approvedChecks'> {
  brief: string;
  /** The parent's call, or the request in which the user addressed the child. */
  callId: string;
  /** Where its work is merged when it is done. Without this, it works in its parent's own area. */
  into?: PrivateCopy;
  verify?: string;
  checksTakeTurns?: boolean;
  background?: boolean;
  /** Replaces parts of the message that carries the brief. */
  envelope?: Partial<Pick<TeamMessage, 'id' | 'channel' | 'attached'>>;
}

export interface TaskResult extends RunResult {
  /** The agent ran well enough, but its work failed a check or a merge. */
  fellShort?: boolean;
  sessionId: string;
  /** What it merged `into` the task's copy. */
  merged: Edit[];
  /** The labels of the files that it and its children changed. */
  changed: string[];
  receipt: string;
}

/** One child's try at a task: run, check, merge, and go back to mend what fails. */
export class Attempt {
  private readonly copy?: PrivateCopy;
  private readonly seat: Seat;
  /** Its changes to files in conflict, until it has made them again. */
  private unresolved: Edit[];
  private readonly conflicts: Keeper;
  private readonly progress: TaskProgress;
  private merged: Edit[] = [];
  /** Whose work it met, by the label of each file that was in conflict. */
  private readonly rivals = new Map<string, string>();

  constructor(
    private readonly parent: Seat,
    seat: Seat,
    private readonly task: Task,
  ) {
    const { log } = seat.chat;
    this.copy =
      task.into && (seat.rights !== 'read' || task.verify)
        ? new PrivateCopy(task.into, seat.chat.host, new Keeper(log, seat.sessionId))
        : undefined;
    this.seat = { ...seat, area: this.copy ?? seat.area };
    this.progress = log.state.unfinished.tasks.get(seat.sessionId) as TaskProgress;
    this.conflicts = new Keeper(log, conflictsOf(seat.sessionId));
    this.unresolved = this.conflicts.edits();
  }

  async carryOut(): Promise<TaskResult> {
    const { chat, sessionId, signal } = this.seat;
    const { log, host } = chat;
    const { progress } = this;
    let result: RunResult & Pick<TaskResult, 'fellShort'> = { outcome: 'completed', report: '' };
    try {
      if (!this.seat.resumed) await this.begin();
      for (let { resumed } = this.seat; ; resumed = false) {
        result = (resumed && this.earlierRun()) || (await chat.run({ ...this.seat, resumed }));
        // A child's own background tasks end with it.
        await Promise.all(
          log.state
            .openTasksOf(sessionId)
            .map(({ id }) => chat.tree.stop(id, new Stop('cancelled', 'Its parent ended.'))),
        );
        if (result.outcome !== 'completed') break;
        if (progress.isMerged) this.merged = this.task.into?.editsBy(log.state.family(sessionId)) ?? [];
        const obstacle = progress.isMerged ? undefined : ((await this.check()) ?? (await this.merge(result.report)));
        if (!obstacle) break;
        if (progress.repairs >= MOST_REPAIRS) throw new Problem(obstacle.summary);
        const text = `${obstacle.details}\n\n${REPORT_AGAIN}`;
        log.send({ from: 'tutti', to: [sessionId], intent: 'note', text, callId: this.task.callId });
      }
    } catch (error) {
      const stopped: Outcome | undefined = signal.reason instanceof Stop ? signal.reason.outcome : undefined;
      result = {
        ...result,
        outcome: stopped ?? 'error',
        failure: stopped ? undefined : failureOf(error),
        fellShort: true,
      };
    } finally {
      await chat.jobs.stop(sessionId);
      await this.copy?.release();
    }

    // Its work stays on the log, for a resume.
    if (result.outcome === 'interrupted') return { ...result, sessionId, merged: [], changed: [], receipt: CUT_OFF };
    const left = this.copy?.takeEdits() ?? [];
    const kept = [...left, ...this.unresolved.filter(({ file }) => !left.some((edit) => edit.file === file))];
    if (kept.length)
      await chat.review.shelve(kept, sessionId, result.failure?.message ?? 'It did not finish.', sessionId);
    if (!this.copy) await host.commands.settled();
    const family = log.state.family(sessionId);
    const inParentsCopy = !this.copy && this.seat.area instanceof PrivateCopy ? this.seat.area.edits() : [];
    const landed = [...log.state.journal.changes.slice(progress.firstChange), ...inParentsCopy].filter((change) =>
      family.has(change.sessionId ?? ''),
    );
    const changed = new Set([...landed, ...this.merged, ...kept].map(({ label }) => label));
    const session = log.state.session(sessionId);
    const remarks = [
      receiptOf(session, result.outcome, [...changed]),
      ...(result.outcome === 'completed' ? this.settledConflicts() : []),
      result.failure?.message,
      result.outcome === 'cancelled' && signal.reason.message,
      kept.length > 0 && 'None of its changes were applied. They are kept.',
    ];
    return {
      ...result,
      sessionId,
      merged: this.merged,
      changed: [...changed],
      receipt: remarks.filter(Boolean).join('\n'),
    };
  }

  private settledConflicts(): string[] {
    return [...this.rivals].map(([label, rivals]) => {
      const deed = this.merged.some((edit) => edit.label === label) ? 'redid' : 'gave up';
      return `It ${deed} its change to ${label} after a conflict with ${rivals}.`;
    });
  }

  /** How its agent's run had ended, if the host died after that. */
  private earlierRun(): RunResult | undefined {
    const { run } = this.progress;
    const { conversation } = this.seat.chat.log.state.session(this.seat.sessionId);
    return run && { outcome: run.outcome, failure: run.failure, report: conversation.lastWords() };
  }

  private async begin(): Promise<void> {
    const { chat, sessionId, area, signal } = this.seat;
    const { log } = chat;
    const { brief, callId, envelope, verify } = this.task;
    const { edits, resume } = shelvedWork(chat, sessionId);
    if (edits.length) {
      const landings = await area.land(edits, sessionId, signal);
      const lost = landings.filter(({ result }) => result !== 'landed').map(({ label }) => label);
      if (lost.length) log.note(sessionId, `Your earlier changes to ${listOf(lost)} no longer fit, and are not there.`);
      else resume();
    }
    if (this.copy && !edits.length && !log.state.session(sessionId).model) log.note(sessionId, IN_A_COPY, 'copy');
    if (this.copy) this.tellOfOthersWork(this.copy);
    if (verify) log.note(sessionId, `When you finish, this must pass: ${verify}`, 'verify');
    const replyTo = log.state.session(sessionId).openQuestion;
    const intent = replyTo ? 'answer' : 'brief';
    log.send({ from: this.parent.sessionId, to: [sessionId], intent, text: brief, replyTo, callId, ...envelope });
  }

  /** An agent that is continued remembers the files as they were. */
  private tellOfOthersWork(copy: PrivateCopy): void {
    const { chat, sessionId } = this.seat;
    const { state } = chat.log;
    const last = chat.log.events.findLast((event) => event.type === 'task.ended' && event.sessionId === sessionId);
    if (!last) return;
    const family = state.family(sessionId);
    const landed = state.journal.changes.filter(({ id }) => (state.journal.madeAt.get(id) ?? 0) >= last.time);
    const theirs = [...landed, ...copy.allEdits()].filter((change) => !family.has(change.sessionId ?? ''));
    const labels = listOf([...new Set(theirs.map(({ label }) => label))], 20);
    if (labels) chat.log.note(sessionId, `Your copy now also holds what others changed in: ${labels}.`);
  }

  private async check(): Promise<Obstacle | undefined> {
    const { verify, checksTakeTurns } = this.task;
    if (!verify) return undefined;
    // It is the parent that asks for the command, so it is the parent's rights that count.
    const { passed, text } = await runCheck({ ...this.seat, rights: this.parent.rights }, verify, checksTakeTurns);
    if (passed) return undefined;
    return {
      summary: `Its check \`${verify}\` still fails:\n${text.slice(-1500)}`,
      details: `Your check \`${verify}\` failed. Mend the cause.\n${text}`,
    };
  }

  private async merge(report: string): Promise<Obstacle | undefined> {
    const { copy, task, seat } = this;
    if (!copy || !task.into) return undefined;
    // What a job wrote is part of the work.
    await seat.chat.jobs.stop(seat.sessionId);
    const edits = copy.edits();
    const isSettled = (own: Edit): boolean => edits.some(({ file }) => file === own.file) || isDropped(own, report);
    this.conflicts.keep(
      this.unresolved.filter(isSettled).map(({ file }) => file),
      [],
    );
    this.unresolved = this.unresolved.filter((own) => !isSettled(own));
    if (!this.unresolved.length) {
      const conflicts = await task.into.merge(edits, seat.sessionId);
      if (!conflicts.length) {
        this.merged = copy.takeEdits();
        return undefined;
      }
      this.unresolved = conflicts.flatMap(({ file }) => copy.takeEdits(file));
      this.conflicts.keep(
        conflicts.map(({ file }) => file),
        this.unresolved,
        seat.sessionId,
      );
    }
    for (const own of this.unresolved) this.rivals.set(own.label, rivalsOf(seat.chat, own, task.into));
    const rivals = listOf([...new Set(this.unresolved.map(({ label }) => this.rivals.get(label) as string))]);
    return {
      summary: `Its changes to ${listOf(this.unresolved.map(({ label }) => label))} conflict with ${rivals}.`,
      details: await describeConflicts(seat.chat, this.unresolved, task.into),
    };
  }
}

interface Obstacle {
  /** For the parent, if the child cannot get past it. */
  summary: string;
  /** For the child. */
  details: string;
}
