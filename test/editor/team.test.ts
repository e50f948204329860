import { beforeAll, beforeEach, expect, test } from 'vitest';
import { byAgent, call, calls } from '../support/model-server';
import { uniqueSleep } from '../support/processes';
import { ask, clickInPanel, composerOf, heldTurn, send, startAfresh } from './chatting';
import { pictureThemes } from './looking';
import { shareEditor } from './support/editor';

const editor = shareEditor({
  files: { 'a.txt': 'one\n' },
  config: { editingMode: 'apply', roles: { advisor: { budget: { steps: 1 } } } },
});

const read = calls(call('read', { file_path: 'a.txt' }));
const task = (agent, description, more = {}) => call('task', { agent, description, ...more });
const rare = (name, input) => call('use_tool', { name, input });
const card = (text) => editor.panel.getByRole('article', { name: /^Task for/ }).filter({ hasText: text });
const region = (name) => editor.panel.getByRole('region', { name, exact: true });
const never = () => new Promise(() => {});

beforeAll(async () => {
  await editor.openTutti();
  await editor.setSidebarWidth(300);
});

beforeEach(() => startAfresh(editor));

test('four agents work at once; one is stopped, another is steered, and Stop ends the tree', async () => {
  const steered = heldTurn(read);
  await ask(
    editor,
    [
      calls(
        task('researcher', 'Find the callers'),
        task('researcher', 'Map the tests'),
        task('coder', 'Rename the flag'),
        task('critic', 'Review the design'),
      ),
    ],
    {
      'Find the callers': [never],
      'Map the tests': [never],
      'Rename the flag': [steered.turn, never],
      'Review the design': [never],
    },
  );
  await expect.poll(() => editor.model.open).toBe(4);
  await expect.poll(() => card('running').count()).toBe(4);

  await clickInPanel(editor, 'Stop researcher 2');
  await card('Map the tests').getByText('stopped', { exact: true }).waitFor();
  await expect.poll(() => editor.model.open).toBe(3);
  await pictureThemes(editor, 'team');

  await clickInPanel(editor, 'Steer coder');
  await expect.poll(() => composerOf(editor).evaluate((field) => field === document.activeElement)).toBe(true);
  await editor.page.keyboard.type('Keep the old name too');
  await editor.page.keyboard.press('Enter');
  await editor.panel.getByRole('article', { name: 'You' }).getByText('Keep the old name too').waitFor();
  await editor.screenshot('team steering');
  steered.release();
  await expect.poll(() => editor.requestsOf('Rename the flag')[1]?.newText).toContain('Keep the old name too');
  await clickInPanel(editor, 'Back to commander');

  await editor.runCommand('Tutti: Show an Agent');
  await editor.pick('Map the tests');
  await clickInPanel(editor, 'Back to commander');
  await editor.runCommand('Tutti: Steer an Agent');
  await editor.pick('critic');
  await region('Transcript').getByText('Find the callers').waitFor({ state: 'hidden' });
  await send(editor, 'Mind the tests');
  await editor.panel.getByRole('article', { name: 'You' }).getByText('Mind the tests').waitFor();
  await clickInPanel(editor, 'Back to commander');

  await editor.runCommand('Tutti: Stop an Agent');
  await editor.pick('critic');
  await expect.poll(() => editor.model.open).toBe(2);

  const requests = editor.model.requests.length;
  await clickInPanel(editor, 'Stop');
  await region('Transcript').getByText('Stopped.', { exact: true }).waitFor();
  await expect.poll(() => editor.model.open).toBe(0);
  expect(await card('running').count()).toBe(0);
  expect(editor.model.requests.length).toBe(requests);
});

test('a background child that only claims success is shown as just that, with its messages and the to-do list', async () => {
  const claim = heldTurn({ text: 'I fixed everything, and all tests pass.' });
  const items = (status) => [
    { text: 'Read the report', status: 'done' },
    { text: 'Have the bug fixed', status },
  ];
  const { finished } = await ask(
    editor,
    [
      calls(call('todo', { items: items('active') }), task('coder', 'Fix the bug', { background: true })),
      { text: 'It is under way.' },
      calls(call('todo', { items: items('done') })),
    ],
    { 'Fix the bug': [calls(rare('post', { channel: 'bugs', text: 'The cause is in `a.txt`.' })), claim.turn] },
  );
  await region('Transcript').getByText('It is under way.').waitFor();
  expect(await card('Fix the bug').innerText()).toContain('background');
  expect(await region('To-do list').innerText()).toContain('1 of 2 done');
  await editor.screenshot('team background');

  claim.release();
  await finished();
  expect(await card('Fix the bug').getByRole('region', { name: 'Receipt' }).innerText()).toBe(
    'It changed no file and ran no command.',
  );
  const messages = editor.panel.getByRole('article', { name: 'Message from coder' });
  expect(await messages.innerText()).toMatch(/coder reports to commander\s+I fixed everything/);
  await editor.panel.getByRole('navigation', { name: 'Agents' }).getByRole('button').first().click();
  await editor.screenshot('team receipt');
  await card('Fix the bug').getByRole('button').first().click();
  await messages.filter({ hasText: 'posts to #bugs' }).waitFor();
});

test('@ completes a specialist by keyboard, and its budget asks to go on', async () => {
  editor.model.script = byAgent({ 'is this sound': [read, { text: 'It is sound.' }] });
  await composerOf(editor).click();
  await editor.page.keyboard.type('@');
  await editor.panel.getByRole('option', { name: /^@researcher/ }).waitFor();
  await editor.screenshot('team completion');
  await editor.page.keyboard.type('a');
  await editor.page.keyboard.press('ArrowDown');
  await editor.page.keyboard.press('ArrowUp');
  await editor.page.keyboard.press('Enter');
  await editor.page.keyboard.type('is this sound?');
  expect(await composerOf(editor).inputValue()).toBe('@advisor is this sound?');
  await editor.page.keyboard.press('Enter');

  await region('Budget').getByText('The advisor has reached its budget').waitFor();
  await editor.screenshot('team budget');
  await clickInPanel(editor, 'Go on');
  await region('Transcript').getByText('It is sound.').waitFor();
});

test('the planner asks, writes a plan, and Start hands it to the foreman', async () => {
  const question = (text, choices) => calls(call('question', { question: text, choices }));
  editor.model.script = byAgent({
    'Carry out the plan': [{ text: 'The foreman is here.' }],
    'Plan the export': [
      question('Which format should the export have?', ['CSV', 'JSON, one object a line']),
      question('Where should it go?', ['Downloads']),
      calls(call('write', { file_path: '.tutti/plans/export.md', content: '# Export\n' })),
      { text: 'The plan is ready.' },
    ],
  });
  await editor.panel.getByRole('combobox', { name: 'Lead' }).click();
  await editor.screenshot('team leads');
  await editor.panel.getByRole('option', { name: 'planner' }).click();
  await send(editor, 'Plan the export');

  await region('Question').getByText('Which format').waitFor();
  await editor.page.keyboard.type('1 y ');
  expect(await composerOf(editor).inputValue()).toBe('1 y ');
  await composerOf(editor).fill('');
  await editor.screenshot('team question');
  await clickInPanel(editor, 'CSV');
  await region('Question').getByText('Where should it go?').waitFor();
  await editor.panel.getByRole('textbox', { name: 'Your answer' }).fill('Next to the source');
  await editor.page.keyboard.press('Enter');
  await region('Transcript').getByText('The plan is ready.').waitFor();
  expect(await composerOf(editor).evaluate((field) => field === document.activeElement)).toBe(true);
  const answers = editor.requestsOf('Plan the export').flatMap(({ results }) => results.map(({ text }) => text));
  expect(answers.slice(0, 2)).toEqual(['The user answered: CSV', 'The user answered: Next to the source']);

  await clickInPanel(editor, 'Open .tutti/plans/export.md');
  await expect.poll(() => editor.editorText()).toContain('# Export');
  await editor.screenshot('team plan file');
  await clickInPanel(editor, 'Start');
  await region('Transcript').getByText('The foreman is here.').waitFor();
  expect(await editor.panel.getByRole('combobox', { name: 'Lead' }).evaluate(({ value }) => value)).toBe('foreman');
});

test('the lead is picked and the plan is started from the palette', async () => {
  await editor.runCommand('Tutti: Select Lead');
  await editor.pick('planner');
  const plan = calls(call('write', { file_path: '.tutti/plans/import.md', content: '# Import\n' }));
  await (await ask(editor, [plan])).finished();
  await editor.runCommand('Tutti: Start the Plan');
  await expect.poll(() => editor.model.requests.at(-1).newText).toContain('.tutti/plans/import.md');
  expect(editor.model.requests.at(-1).system).toContain('You are the foreman');
});

test('a background job is listed, shown and stopped; the sandbox is switched', async () => {
  const sleep = uniqueSleep();
  const request = await ask(editor, [
    calls(call('bash', { command: `echo up$((1+1)); ${sleep.command}`, background: true })),
  ]);
  await clickInPanel(editor, 'Allow');
  await request.finished();
  await editor.runCommand('Tutti: Show the Output of a Job');
  await editor.pick('running');
  await editor.page.locator('.part.panel').getByText('up2').waitFor();
  await editor.runCommand('Tutti: Switch the Sandbox On or Off');
  await editor.panel.getByRole('button', { name: 'Sandbox: on' }).waitFor();
  await editor.screenshot('job');
  expect(sleep.running()).toBe(1);
  await editor.runCommand('Tutti: Stop a Job');
  await editor.pick('running');
  await expect.poll(sleep.running).toBe(0);
});
