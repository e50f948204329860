import type { Run, ToolOutput } from '../agent/run';
import { Refusal } from '../permissions/approvals';
import { messageOf, Problem } from '../problem';
import { specialists } from '../roles/roles';
import { matches } from '../team/assignment';

/** By chat, for its present request. */
const kept = new WeakMap<object, { requestId: string; results: Map<string, ToolOutput> }>();

/**
 * Asks something outside the machine. A result is reused for the rest of the request, so a task's next attempt does
 * not pay for it again. If the service is down, the agent is pointed to what else could serve the same `need`.
 */
export async function fromOutside(
  run: Run,
  key: string,
  need: string,
  ask: () => Promise<ToolOutput>,
): Promise<ToolOutput> {
  const { requestId } = run.chat.log.state;
  let entry = kept.get(run.chat);
  if (entry?.requestId !== requestId) entry = { requestId, results: new Map() };
  kept.set(run.chat, entry);
  try {
    const output = entry.results.get(key) ?? (await ask());
    if (!output.failed) entry.results.set(key, output);
    return output;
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
