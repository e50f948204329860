import fs from 'node:fs';
import { expect, test } from 'vitest';
import { call, calls } from '../../support/model-server';
import { makeProject } from '../../support/project';
import { manyAgentsAndSkills, markdown } from '../../support/setup-files';
import { setUp, startChat } from '../../support/tutti';

const load = (name) => call('use_tool', { name: 'skill', input: { name } });
const PDF = { '.agents/skills/pdf/SKILL.md': markdown('name: pdf-forms\ndescription: Fills in tax forms', 'STEPS') };

test('a skill is listed, loads on demand, and outlasts a compaction', async () => {
  const files = {
    ...PDF,
    '.claude/skills/deploy/SKILL.md': markdown('description: Deploys\ndisable-model-invocation: true'),
    '.cursor/rules/sql.mdc': markdown('description: When writing SQL\nalwaysApply: false', 'JOINS'),
  };
  const { chat, act, model } = await startChat({ files });
  const [pdf, sql, deploy] = await act(load('pdf'), load('sql'), load('deploy'));
  expect(model.requests[0].userText).toContain('- pdf-forms: Fills in tax forms\n- sql: When writing SQL');
  expect(model.requests[0].userText).not.toMatch(/STEPS|JOINS|deploy/);
  expect(pdf.text).toMatch(/\.agents\/skills\/pdf\.\nSTEPS/);
  expect([sql.text.includes('JOINS'), deploy.failed]).toEqual([true, true]);

  model.script = () => ({ text: 'Many words. '.repeat(2000) });
  for (const text of ['More', 'And more']) await chat.send(text);
  model.script = () => ({ text: 'A summary.' });
  for (const text of ['/compact', 'Go on']) await chat.send(text);
  expect(model.requests.at(-1).userText).toMatch(/A summary/);
  expect(model.requests.at(-1).userText).toMatch(/STEPS/);
});

test("the side files of the user's own skill need no approval, and what a link there leads to does", async () => {
  const { home, startEngine, model } = await setUp();
  const own = makeProject({ 'skills/a/SKILL.md': 'Use more.md', 'skills/a/more.md': 'MORE', 'other.txt': '' }, home);
  fs.symlinkSync(own.at('other.txt'), own.at('skills/a/link.md'));
  const turns = [
    calls(...['more.md', 'link.md'].map((name) => call('read', { file_path: own.at(`skills/a/${name}`) }))),
  ];
  model.script = () => turns.shift();
  await startEngine({ unattended: 'refuse' }).create().send('Go');
  expect(model.requests[1].results).toMatchObject([{ text: '1\tMORE' }, { failed: true }]);
});

test('a need that a skill covers goes to an agent that starts with the skill', async () => {
  const files = { ...PDF, '.claude/agents/clerk.md': markdown('description: Keeps books\nskills: [pdf]', 'CLERK') };
  const { act, model, project } = await startChat({ files });
  const childOf = async (input) => {
    await act(call('task', { description: 'Child', ...input }));
    const { system, userText } = model.requests.at(-2);
    return [system.includes('CLERK'), userText.includes('STEPS')];
  };
  expect(await childOf({ agent: 'clerk' })).toEqual([true, true]);
  expect(await childOf({ needs: ['tax forms'] })).toEqual([true, true]);
  expect(await childOf({ needs: ['implement'] })).toEqual([false, false]);
  fs.rmSync(project.at('.claude/agents/clerk.md'));
  expect(await childOf({ needs: ['tax forms'] })).toEqual([false, true]);
});

test('500 agents and 500 skills add at most 4.2 KB, and the rest are found by search', async () => {
  const bare = await startChat();
  await bare.chat.send('Go on.');
  const { act, model } = await startChat({ files: manyAgentsAndSkills(500) });
  const [found, loaded] = await act(call('find_tools', { query: 'topic499' }), load('craft-499'));
  expect(model.requests[0].bytes - bare.model.requests[0].bytes).toBeLessThan(4200);
  expect(found.text).toMatch(/- expert-499: .*- craft-499: /s);
  expect(loaded.text).toContain('# Topic 499');
});
