import * as z from 'zod';
import { newId } from '../../protocol/ids';
import { defineTool } from '../agent/run';
import { Problem } from '../problem';
import { assignmentOfCall } from '../resume/children';
import { specialists } from '../roles/roles';
import { matches, newAssignment, noMatch } from '../team/assignment';
import { MessageText, SKILL_QUERY } from '../team/channels';
import { resultText, spawn } from '../team/spawn';
import { Needs } from './task';

/** It is one step of someone else's task. */
const MOST_STEPS = 15;

export const skillQuery = defineTool({
  name: 'skill_query',
  description:
    'Have a read-only specialist do one step that you lack the means for. ' +
    'needs names the capability, such as "web search" or "describe image"; question must stand alone.',
  schema: z.strictObject({ needs: Needs, question: MessageText }),
  effect: 'delegate',
  rare: true,
  subject: (input) => input.needs.join(', '),

  async run({ needs, question }, { run, callId }) {
    const { chat, sessionId } = run;
    const readers = specialists(chat.host.ports.settings()).filter(
      ({ rights, name }) => rights === 'read' && name !== run.role.name,
    );
    const [best] = needs.length ? await matches(run, needs, readers, 'read') : [];
    if (!best) throw new Problem(noMatch(needs, readers));

    // It answers by itself: a query never starts a chain.
    const tools = [...best.role.tools, '!skill_query', '!ask_parent'];
    const role = { ...best.role, tools, delegates: [], maxSteps: Math.min(best.role.maxSteps, MOST_STEPS) };
    const envelope = { id: newId('message'), channel: SKILL_QUERY };
    const earlier = assignmentOfCall(run, callId);
    const assignment = earlier?.role.name === role.name ? { ...earlier, role } : newAssignment(chat, role, best.why);
    const result = await spawn(run, assignment, { brief: question, callId, envelope });
    if (result.outcome === 'interrupted') throw run.signal.reason;
    const text = resultText(chat, result);
    chat.log.send({
      from: result.sessionId,
      to: [sessionId],
      channel: SKILL_QUERY,
      intent: 'answer',
      text,
      replyTo: envelope.id,
      callId,
    });
    return { text: `The ${role.name} replied; its message follows.`, failed: result.outcome !== 'completed' };
  },
});
