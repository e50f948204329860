import * as z from 'zod';
import { defineTool } from '../agent/run';
import { Problem } from '../problem';
import { Stop } from '../stopping';

export const tasks = defineTool({
  name: 'tasks',
  description:
    'List your tasks, or wait for or cancel those in the background (all of them, unless you give task_ids).',
  schema: z.strictObject({ action: z.enum(['list', 'wait', 'cancel']), task_ids: z.array(z.string()).optional() }),
  effect: 'delegate',
  subject: ({ action, task_ids = [] }) => [action, ...task_ids].join(' '),

  async run({ action, task_ids: ids }, { run }) {
    const { chat, sessionId, signal } = run;
    const { state } = chat.log;
    const children = state.childrenOf(sessionId);
    const unknown = ids?.find((id) => !children.some((child) => child.id === id));
    if (unknown) throw new Problem(`There is no task "${unknown}". List yours with the action "list".`);
    const chosen = children.filter(({ id, task }) =>
      ids?.length ? ids.includes(id) : action === 'list' || (task.isOpen && task.background),
    );

    if (action === 'cancel')
      await Promise.all(
        chosen.map(({ id }) => chat.tree.stop(id, new Stop('cancelled', `The ${run.role.name} cancelled it.`))),
      );
    // The user's word, and a task that needs an answer, must not wait for the slowest.
    const isOver = (): boolean =>
      chosen.every(({ task }) => !task.isOpen) ||
      state.session(sessionId).inbox.some(({ from, intent }) => from === 'user' || intent === 'question');
    if (action === 'wait' && !isOver()) await chat.log.next(isOver, signal);

    const rows = chosen
      .map((child) => child.view())
      .map(({ id, status, step, title }) => `${id}: ${status}${step && ` (${step})`}, "${title}"`);
    return {
      text:
        rows.join('\n') || (action === 'list' ? 'You have started no task.' : 'No task is at work in the background.'),
    };
  },
});
