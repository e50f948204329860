import * as z from 'zod';
import { defineTool } from '../agent/run';
import { MessageText } from '../team/channels';
import { firstLine } from '../wording';

export const askParent = defineTool({
  name: 'ask_parent',
  description:
    'Ask your lead a question that you cannot go on without. You pause, with your work kept, until it answers.',
  schema: z.strictObject({ question: MessageText }),
  effect: 'ask',
  rare: true,
  only: 'child',
  subject: (input) => firstLine(input.question),

  async run({ question }, { run: { chat, sessionId }, callId }) {
    const to = [chat.log.state.session(sessionId).parentId ?? ''];
    return { text: `Asked as ${chat.log.send({ from: sessionId, to, intent: 'question', text: question, callId })}.` };
  },
});
