import * as z from 'zod';
import { defineTool } from '../agent/run';
import { tellUser } from '../hooks/fire';

export const question = defineTool({
  name: 'question',
  description: 'Ask the user one question, with short choices. They may also answer in their own words.',
  schema: z.strictObject({
    question: z.string().trim().min(1).max(2000),
    choices: z.array(z.string().min(1).max(300)).max(10).optional(),
  }),
  effect: 'ask',
  only: 'lead',
  subject: (input) => input.question,

  async run({ question: subject, choices = [] }, { run, callId }) {
    const { chat, sessionId, signal } = run;
    const answer = await chat.approvals.askInPerson(
      { sessionId, callId, kind: 'question', subject, choices, reason: '' },
      signal,
    );
    if (answer?.allowed && answer.reason)
      return { text: `The user answered: ${answer.reason}`, detail: { kind: 'search', summary: answer.reason } };
    if (!answer)
      tellUser(
        run,
        `Nobody is here to answer, so the agent decides: ${subject}${choices.length ? ` (${choices.join(' / ')})` : ''}`,
      );
    return {
      text: `${answer ? 'The user left this to you.' : 'No user is here.'} Choose sensibly, and say what you assumed.`,
    };
  },
});
