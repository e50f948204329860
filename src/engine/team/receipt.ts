import { count } from '../../protocol/count';
import type { Outcome } from '../../protocol/events';
import { exactCost } from '../../protocol/spending';
import type { Session } from '../session/session';
import type { Deed } from '../session/task-record';
import { clip, firstLine, listOf } from '../wording';

const MOST_COMMANDS = 6;

const OUTCOMES: Record<Outcome, string> = {
  completed: 'completed',
  error: 'failed',
  cancelled: 'was stopped',
  interrupted: 'was interrupted',
  step_limit: 'reached its step limit',
  budget: 'ran out of budget',
  loop: 'was ended for repeating itself',
  blocked: 'waits for an answer',
};

/** What a child's latest task really did, from the log and never from its own words. */
export function receiptOf(session: Session, outcome: Outcome, changed: string[]): string {
  const { deeds, filesRead, pagesRead, steers, spent, hasUnknownPrice } = session.task;
  const cost = exactCost(hasUnknownPrice ? null : spent.dollars);
  const lastEdit = changed.length ? deeds.findLastIndex(({ kind }) => kind === 'edit') : -1;
  const before = commandsIn(deeds.slice(0, lastEdit + 1));
  const after = commandsIn(deeds.slice(lastEdit + 1));
  const nothing = after ? 'It changed no file.' : 'It changed no file and ran no command.';
  const opened = [filesRead.size && count(filesRead.size, 'file'), pagesRead.size && count(pagesRead.size, 'web page')]
    .filter(Boolean)
    .join(' and ');
  const lines = [
    `${session.agent} ${OUTCOMES[outcome]} (${session.model}, ${count(spent.tokens, 'token')}, ${cost}).`,
    changed.length ? `Changed: ${listOf(changed, 20)}.` : nothing,
    !changed.length && opened && `It opened ${opened}.`,
    before && `Ran before its last edit: ${before}.`,
    after && `Ran: ${after}.`,
    lastEdit >= 0 && !after && 'No command ran after its last edit, so that edit is unchecked.',
    ...steers.map((text) => `The user told it: ${firstLine(text, 300)}`),
  ];
  return lines.filter(Boolean).join('\n');
}

/** Puts another outcome into a receipt, for a task whose agent completed but whose work then did not land. */
export function restated(
  earlier: { outcome: Outcome; receipt: string },
  outcome: Outcome,
): { outcome: Outcome; receipt: string } {
  return { outcome, receipt: earlier.receipt.replace(` ${OUTCOMES[earlier.outcome]} (`, ` ${OUTCOMES[outcome]} (`) };
}

function commandsIn(deeds: Deed[]): string {
  const commands = deeds.flatMap((deed) => {
    if (deed.kind !== 'command') return [];
    // The exit code may be that of a later line.
    const whole = clip(deed.command.trim().replace(/\s*\n\s*/g, ' ↵ '), 100);
    return `\`${whole}\` (${deed.isCheck ? 'as its check, ' : ''}exit ${deed.exitCode ?? 'none'})`;
  });
  const earlier = commands.length > MOST_COMMANDS ? `${commands.length - MOST_COMMANDS} earlier, then ` : '';
  return earlier + commands.slice(-MOST_COMMANDS).join(', ');
}
