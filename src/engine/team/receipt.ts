import type { Outcome } from '../../protocol/events';
import type { Session } from '../session/session';
import { count, firstLine, listOf } from '../wording';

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
  const { deeds, steers } = session.task;
  const commands = deeds.flatMap((deed) =>
    deed.kind === 'command' ? `\`${firstLine(deed.command, 80)}\` (exit ${deed.exitCode ?? 'none'})` : [],
  );
  const { input, output, cacheRead, cacheWrite } = session.usage;
  const tokens = count(input + output + cacheRead + cacheWrite, 'token');
  const cost = session.cost === null ? 'price unknown' : `$${session.cost.toFixed(3)}`;
  const earlier = commands.length > MOST_COMMANDS ? `${commands.length - MOST_COMMANDS} earlier, then ` : '';

  const lines = [`${session.agent} ${OUTCOMES[outcome]} (${session.model}, ${tokens}, ${cost}).`];
  if (!changed.length && !commands.length) lines.push('It changed no file and ran no command.');
  else {
    lines.push(changed.length ? `Changed: ${listOf(changed, 20)}.` : 'It changed no file.');
    if (commands.length) lines.push(`Ran: ${earlier}${commands.slice(-MOST_COMMANDS).join(', ')}.`);
    if (changed.length && deeds.at(-1)?.kind === 'edit')
      lines.push('No command ran after its last edit, so that edit is unchecked.');
  }
  return [...lines, ...steers.map((text) => `The user told it: ${firstLine(text, 300)}`)].join('\n');
}
