import { ruleText } from '../../protocol/permissions';
import type { Run, ToolOutput } from '../agent/run';
import { Refusal } from '../permissions/approvals';
import { isFor, lineageOf } from '../permissions/rulebook';
import { messageOf, Problem } from '../problem';
import { specialists } from '../roles/roles';
import { matches } from '../team/assignment';

interface Kept {
  output: ToolOutput;
  readers: Set<string>;
}

/** Results by chat. They last only until the next request or change, since a page may come from the project's own server. */
const kept = new WeakMap<object, { period: string; results: Map<string, Kept> }>();

/**
 * Asks something outside the machine. A result is passed on to the request's other agents, so a task's next attempt
 * does not pay for it again; an agent that asks twice wants a fresh one. If the service is down, the agent is
 * pointed to what else could serve the same `need`.
 */
export async function fromOutside(
  run: Run,
  key: string,
  need: string,
  ask: () => Promise<ToolOutput>,
): Promise<ToolOutput> {
  const { requestId, journal } = run.chat.log.state;
  const period = `${requestId} ${journal.changes.length}`;
  let entry = kept.get(run.chat);
  if (entry?.period !== period) entry = { period, results: new Map() };
  kept.set(run.chat, entry);
  // An agent that its own rules hold back must be judged for itself.
  const narrowing = lineageOf(run)
    .flat()
    .filter((rule) => isFor(rule, 'web_fetch'));
  const shared = [key, ...narrowing.map(ruleText)].join('\n');
  try {
    const earlier = entry.results.get(shared);
    const isOthers = earlier && !earlier.readers.has(run.sessionId);
    const result = isOthers ? earlier : { output: await ask(), readers: new Set<string>() };
    result.readers.add(run.sessionId);
    if (!result.output.failed) entry.results.set(shared, result);
    return result.output;
  } catch (error) {
    if (error instanceof Refusal || run.signal.aborted || !run.tools.some(({ name }) => name === 'skill_query'))
      throw error;
    const others = specialists(run.chat.host.ports.settings()).filter(
      ({ name, rights }) => name !== run.role.name && rights === 'read',
    );
    const [next] = await matches(run, [need], others, 'read');
    throw next
      ? new Problem(`${messageOf(error)} The ${next.role.name} may help: call skill_query with the need "${need}".`)
      : error;
  }
}
