import fs from 'node:fs';
import { expect, test } from 'vitest';
import { calls } from '../../support/model-server';
import { makeProject } from '../../support/project';
import { nextEvent } from '../../support/tutti';
import { task } from '../team/driving';
import { read, startAsked } from './driving';

const outsideFiles = () => makeProject({ 'docs/a.txt': 'a\n', 'docs/b.txt': 'b\n', 'other/c.txt': 'c\n' });
const always = (scope, ...patterns) => [true, undefined, { scope, patterns }];

test('once is once, and a rejection carries its reason', async () => {
  const { texts, user, asked } = await startAsked({ files: { '.env': 'A=1\n' } });
  user.answer = () => (asked.length === 1 ? [true] : [false, 'Use the example file.']);
  expect((await texts(read('.env')))[0]).toContain('A=1');
  expect((await texts(read('.env')))[0]).toBe('The user refused this. Their reason: Use the example file.');
});

test('always releases the waiting requests that it covers, of any agent, and no others', async () => {
  const outside = outsideFiles();
  const { chat, run, user, asked, resultsOf } = await startAsked({
    script: {
      LEAD: [calls(task('researcher', 'ONE'), task('researcher', 'TWO'), task('researcher', 'THREE'))],
      ONE: [calls(read(outside.at('docs/a.txt')))],
      TWO: [calls(read(outside.at('docs/b.txt')))],
      THREE: [calls(read(outside.at('other/c.txt')))],
    },
  });
  user.answer = () => undefined;
  const allAsk = nextEvent(chat, 'approval.asked', () => asked.length === 3);
  const running = run();
  await allAsk;
  const first = asked.find(({ subject }) => subject.endsWith('a.txt'));
  expect(first.rules).toEqual([{ tool: 'read', pattern: `${outside.at('docs')}/**`, action: 'allow' }]);
  await chat.approvals.answer(first.id, ...always('chat'));
  expect([...chat.log.state.approvals.values()].map(({ subject }) => subject)).toEqual([outside.at('other/c.txt')]);
  await nextEvent(chat, 'task.ended', () => resultsOf('TWO').length > 0);
  expect(resultsOf('TWO')[0]).toContain('b');

  await chat.stop();
  await running;
  expect(chat.log.state.approvals.size).toBe(0);
});

test.each([
  ['chat', false],
  ['project', true],
])('an edited rule for the %s lasts as long as that, and can be removed', async (scope, reachesOtherChats) => {
  const outside = outsideFiles();
  const { texts, user, asked, chat, startEngine, project } = await startAsked();
  user.answer = () => always(scope, outside.root);
  await texts(read(outside.at('docs/a.txt')));
  await texts(read(outside.at('other/c.txt')));
  expect(asked).toHaveLength(1);

  const grant = { scope, rule: { tool: 'read', pattern: outside.root, action: 'allow' } };
  const later = startEngine();
  expect((await later.open(chat.id)).approvals.grants.all()).toEqual([grant]);
  expect(later.create().approvals.grants.all()).toEqual(reachesOtherChats ? [grant] : []);
  expect(fs.readdirSync(project.root)).toEqual([]);

  await chat.approvals.grants.remove(chat.approvals.grants.all()[0]);
  user.answer = () => [false];
  expect((await texts(read(outside.at('other/c.txt'))))[0]).toContain('refused');
});

test('always lifts no denial, and an empty pattern leaves the request open', async () => {
  const outside = outsideFiles();
  const { texts, user, chat, nextApproval } = await startAsked({ rules: ['deny read c.txt'] });
  user.answer = () => undefined;
  const asking = nextApproval();
  const reading = texts(read(outside.at('docs/a.txt')));
  const { id } = await asking;
  await expect(chat.approvals.answer(id, ...always('chat', ' '))).rejects.toThrow('Write a pattern');
  await chat.approvals.answer(id, ...always('chat', outside.root));
  await reading;
  expect((await texts(read(outside.at('other/c.txt'))))[0]).toContain('deny read "c.txt"');
});
