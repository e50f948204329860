import type { Approval } from '../../protocol/events';
import { newId } from '../../protocol/ids';
import type { Unattended } from '../host';
import { Problem } from '../problem';
import type { ChatLog } from '../session/log';

/** The call was not allowed, as opposed to having gone wrong. */
export class Refusal extends Problem {}

export interface Answer {
  allowed: boolean;
  reason?: string;
}

type Question = Omit<Approval, 'id'>;

/** A chat's one queue of questions for the user, whichever agent asks. */
export class Approvals {
  constructor(
    private readonly log: ChatLog,
    private readonly unattended: Unattended | undefined,
  ) {}

  /** Resolves if it is allowed, and throws a `Refusal` for the model if not. */
  async ask(question: Question, signal: AbortSignal): Promise<void> {
    if (this.unattended === 'approve') return;
    const answer = await this.askInPerson(question, signal);
    if (!answer)
      throw new Refusal(`Refused: ${question.reason} No user is here to approve it, so do not try another way.`);
    if (answer.allowed) return;
    throw new Refusal(
      `The user refused this. ${answer.reason ? `Their reason: ${answer.reason}` : 'Do not try another way.'}`,
    );
  }

  /** For what only a person can decide, even under `--yes`. Gives nothing if nobody is there. */
  async askInPerson(question: Question, signal: AbortSignal): Promise<Answer | undefined> {
    if (this.unattended) return undefined;
    signal.throwIfAborted();
    const id = newId('approval');
    const answered = this.log.next((event) => event.type === 'approval.answered' && event.id === id && event, signal);
    this.log.append({ type: 'approval.asked', approval: { ...question, id } });
    return answered;
  }

  /** An answer that comes too late is ignored. */
  answer(id: string, allowed: boolean, reason?: string): Promise<void> {
    return this.log.hold(() => {
      if (!this.log.state.approvals.has(id)) return;
      this.log.append({ type: 'approval.answered', id, allowed, reason: reason?.trim() || undefined });
    });
  }
}
