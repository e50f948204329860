import type { Approval } from '../../protocol/events';
import { newId } from '../../protocol/ids';
import type { Unattended } from '../host';
import { Problem } from '../problem';
import type { ChatLog } from '../session/log';

/** The call was not allowed, as opposed to having gone wrong. */
export class Refusal extends Problem {}

/** A chat's one queue of questions for the user, whichever agent asks. */
export class Approvals {
  constructor(
    private readonly log: ChatLog,
    private readonly unattended: Unattended | undefined,
  ) {}

  /** Resolves if the user allows it, and throws a `Refusal` for the model if not. */
  async ask(question: Omit<Approval, 'id'>, signal: AbortSignal): Promise<void> {
    if (this.unattended === 'approve') return;
    if (this.unattended === 'refuse') {
      throw new Refusal(`Refused: ${question.reason} No user is here to approve it, so do not try another way.`);
    }
    signal.throwIfAborted();
    const id = newId('approval');
    const answered = this.log.next((event) => event.type === 'approval.answered' && event.id === id && event, signal);
    this.log.append({ type: 'approval.asked', approval: { ...question, id } });
    const { allowed, reason } = await answered;
    if (!allowed)
      throw new Refusal(`The user refused this. ${reason ? `Their reason: ${reason}` : 'Do not try another way.'}`);
  }

  /** An answer that comes too late is ignored. */
  answer(id: string, allowed: boolean, reason?: string): Promise<void> {
    return this.log.hold(() => {
      if (!this.log.state.approvals.has(id)) return;
      this.log.append({ type: 'approval.answered', id, allowed, reason: reason?.trim() || undefined });
    });
  }
}
