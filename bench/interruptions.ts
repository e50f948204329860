// What users feel most: the requests to the model, and the times that they are asked. All settings are the defaults.
import { expect, test } from 'vitest';
import { byAgent } from '../test/support/model-server';
import { startChat } from '../test/support/tutti';
import { report } from './support/figures';
import { toolSteps } from './support/steps';
import { fillProject } from './support/tree';

test.each(['Once', 'Always'])('80 steps, with every approval answered "%s"', async (answer) => {
  const { chat, model, project } = await startChat({ attended: true });
  const steps = toolSteps(fillProject(100, project));
  model.script = byAgent({ STEPS: steps.turns });
  // The rule that is offered for `cp` covers only the same command, so this user widens it.
  const always = answer === 'Always' ? { scope: 'chat', patterns: ['cp *'] } : undefined;
  chat.log.subscribe(async (event) => {
    await null;
    if (event.type === 'approval.asked') await chat.approvals.answer(event.approval.id, true, undefined, always);
    if (event.type === 'preview.opened') await chat.review.accept(event.id, { kind: 'all' });
  });
  expect(await chat.send('STEPS')).toMatchObject({ outcome: 'completed' });
  steps.gaps(model.requests);

  const countOf = (type) => chat.log.events.filter((event) => event.type === type).length;
  report(`80 steps, "${answer}": requests to the model`, model.requests.length, '');
  report(`80 steps, "${answer}": approvals, for 20 commands of which 10 write`, countOf('approval.asked'), '');
  report(`80 steps, "${answer}": previews, for 30 edits`, countOf('preview.opened'), '');
});
