import * as z from 'zod';
import { Todo } from '../../protocol/team';
import { defineTool } from '../agent/run';

export const todo = defineTool({
  name: 'todo',
  description:
    'Replace your to-do list, which the user sees. Use it for work of several steps, and update it along with your other calls.',
  schema: z.strictObject({ items: z.array(Todo).max(100) }),
  effect: 'read',
  only: 'lead',
  subject: ({ items }) => `${items.filter(({ status }) => status === 'done').length} of ${items.length} done`,

  async run({ items }, { run }) {
    run.chat.log.append({ type: 'todos.set', sessionId: run.sessionId, todos: items });
    return { text: 'Noted.' };
  },
});
