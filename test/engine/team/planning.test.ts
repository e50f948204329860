import { expect, test } from 'vitest';
import { call, calls } from '../../support/model-server';
import { edit, read, write } from '../changes/driving';
import { startTeam, task } from './driving';

const PLAN = '.tutti/plans/greet.md';
const ask = call('question', { question: 'Which word?', choices: ['hi', 'hello'] });

test("the planner interviews, writes and has its plan reviewed, and the foreman carries out the user's version", async () => {
  const { run, chat, project, requestsOf, resultsOf, nextApproval, children } = await startTeam(
    {
      LEAD: [
        calls(task('analyst', 'Find the gaps')),
        { thinking: 'Ask.', ...calls(ask) },
        calls(write(PLAN, '# Greet\n\n## Tasks\n\n### greet: GREETING\n\nSay hello.\n')),
        calls(task('critic', 'REVIEW it')),
        { text: 'Planned.' },
        calls(call('parallel_tasks', { plan_file: PLAN })),
      ],
      REVIEW: [calls(read(PLAN))],
      GREETING: [calls(edit('f', 'bye', 'howdy'))],
    },
    { files: { f: 'bye\n' }, attended: true, config: { editingMode: 'apply' } },
  );
  await chat.configure({ lead: 'planner' });
  await expect(chat.startPlan()).rejects.toThrow('There is no plan to start');
  const finished = run();
  const question = await nextApproval();
  expect(question).toMatchObject({ kind: 'question', subject: 'Which word?', choices: ['hi', 'hello'] });
  await chat.approvals.answer(question.id, true, 'hello');
  await finished;
  expect(resultsOf('LEAD')[1]).toBe('The user answered: hello');
  expect(resultsOf('REVIEW')[0]).toContain('Say hello.');
  expect(chat.offers().planFile.label).toBe(PLAN);

  project.write(PLAN, project.read(PLAN).replace('hello', 'howdy'));
  expect(await chat.startPlan()).toMatchObject({ outcome: 'completed' });
  expect(requestsOf('LEAD').at(-1).system).toContain('You are the foreman');
  expect(requestsOf('GREETING')[0].userText).toContain('Say howdy.');
  expect(project.read('f')).toBe('howdy\n');
  expect(children().map(({ agent }) => agent)).toEqual(['analyst', 'critic', 'coder']);
  expect(chat.offers().planFile).toBeNull();
});

test('with nobody to ask, a question is left to the agent, and is never answered for the user', async () => {
  const { run, resultsOf } = await startTeam({ LEAD: [calls(ask)] });
  await run();
  expect(resultsOf('LEAD')[0]).toMatch(/^No user is here\./);
});
