import * as z from 'zod';
import { defineTool, type TaskResult, type ToolContext } from '../agent/run';
import { specialists } from '../roles/roles';
import { firstLine } from '../wording';

const DEFAULT_AGENT = 'coder';

export const task = defineTool({
  name: 'task',
  description:
    `Hand work to a specialist (default ${DEFAULT_AGENT}) and get its report. description is its whole brief; ` +
    'make the first line a short title.',
  schema: z.strictObject({ description: z.string().trim().min(1), agent: z.string().toLowerCase().optional() }),
  effect: 'delegate',
  subject: (input) => firstLine(input.description),
  writers({ agent = DEFAULT_AGENT }, { chat, readOnly }) {
    const role = specialists(chat.host.ports.settings()).find(({ name }) => name === agent);
    return role && !role.readOnly && !readOnly ? 1 : 0;
  },

  async run({ description, agent = DEFAULT_AGENT }, context) {
    const { run, callId, besideWriters } = context;
    const parent = { sessionId: run.sessionId, callId };
    const result = await run.delegate({ agent, brief: description, parent, besideWriters });
    const shelved = await takeInEdits(result, context);
    const receipt = [result.receipt, result.failure?.message, shelved].filter(Boolean).join('\n');
    const files = shelved ? [] : result.edits.map(({ file }) => file);
    return {
      text: `${result.report || '(It wrote no report.)'}\n\n<tutti>${receipt}</tutti>`,
      detail: { kind: 'task', receipt },
      failed: result.outcome !== 'completed' || shelved !== undefined,
      drafted: files.length ? { sessionId: result.sessionId, files } : undefined,
    };
  },
});

/** Merges a child's private work into the reply's draft. Gives the reason if it had to be set aside instead. */
async function takeInEdits(
  { edits, outcome, sessionId }: TaskResult,
  { draft, run }: ToolContext,
): Promise<string | undefined> {
  if (!edits.length) return undefined;
  let reason = 'It did not finish.';
  if (outcome === 'completed') {
    const conflicts = await draft.merge(edits);
    if (!conflicts.length) return undefined;
    reason = conflicts.map(({ message }) => message).join(' ');
  }
  await run.chat.review.shelve(edits, sessionId, reason);
  return `None of its changes were applied. ${reason} They are kept where the user can open them.`;
}
