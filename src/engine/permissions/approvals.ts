import type { Approval } from '../../protocol/events';
import { newId } from '../../protocol/ids';
import { type Always, Rule } from '../../protocol/permissions';
import type { Unattended } from '../host';
import type { SavedRules } from '../ports/setup';
import { Problem } from '../problem';
import type { ChatLog } from '../session/log';
import { Grants } from './grants';

/** The call was not allowed, as opposed to having gone wrong. */
export class Refusal extends Problem {}

interface Answer {
  allowed: boolean;
  reason?: string;
}

type Question = Omit<Approval, 'id'>;
/** Whether a question that waits has become needless. */
type IsCovered = () => boolean | Promise<boolean>;

/** A chat's one queue of questions for the user, whichever agent asks. */
export class Approvals {
  readonly grants: Grants;
  private readonly waiters = new Map<string, IsCovered | undefined>();

  constructor(
    private readonly log: ChatLog,
    private readonly unattended: Unattended | undefined,
    saved: SavedRules,
  ) {
    this.grants = new Grants(log, saved);
  }

  /** Resolves if it is allowed, and throws a `Refusal` for the model if not. */
  async ask(question: Question, signal: AbortSignal, isCovered?: IsCovered): Promise<void> {
    if (this.unattended === 'approve') return;
    const answer = await this.askInPerson(question, signal, isCovered);
    if (!answer)
      throw new Refusal(`Refused: ${question.reason} No user is here to approve it, so do not try another way.`);
    if (answer.allowed) return;
    throw new Refusal(
      `The user refused this. ${answer.reason ? `Their reason: ${answer.reason}` : 'Do not try another way.'}`,
    );
  }

  /** For what only a person can decide, even under `--yes`. Gives nothing if nobody is there. */
  async askInPerson(question: Question, signal: AbortSignal, isCovered?: IsCovered): Promise<Answer | undefined> {
    if (this.unattended) return undefined;
    signal.throwIfAborted();
    const id = newId('approval');
    const answered = this.log.next((event) => event.type === 'approval.answered' && event.id === id && event, signal);
    this.waiters.set(id, isCovered);
    try {
      this.log.append({ type: 'approval.asked', approval: { ...question, id } });
      return await answered;
    } finally {
      this.waiters.delete(id);
    }
  }

  /** An answer that comes too late is ignored. */
  async answer(id: string, allowed: boolean, reason?: string, always?: Always): Promise<void> {
    const offered = this.log.state.approvals.get(id)?.rules ?? [];
    if (allowed && always) {
      const rules = offered.map((rule, index) => edited(rule, always.patterns[index]));
      for (const rule of rules) await this.grants.add({ rule, scope: always.scope });
    }
    await this.record(id, allowed, reason);
    if (allowed) await this.releaseCovered();
  }

  /** Lets through whatever waits and would no longer ask. */
  async releaseCovered(): Promise<void> {
    for (const [id, isCovered] of [...this.waiters]) {
      if (this.log.state.approvals.has(id) && (await isCovered?.())) await this.record(id, true);
    }
  }

  private record(id: string, allowed: boolean, reason?: string): Promise<void> {
    return this.log.hold(() => {
      if (!this.log.state.approvals.has(id)) return;
      this.log.append({ type: 'approval.answered', id, allowed, reason: reason?.trim() || undefined });
    });
  }
}

function edited(offered: Rule, pattern = offered.pattern): Rule {
  const { data, error } = Rule.safeParse({ ...offered, pattern });
  if (error)
    throw new Problem(`Write a pattern of 1 to 2,000 characters for the rule, such as ${offered.pattern ?? '*'}`);
  return data;
}
