import { describe, expect, test } from 'vitest';
import { bash, edit, write } from '../engine/changes/driving';
import { background, latch, task, use } from '../engine/team/driving';
import { call, calls } from '../support/model-server';
import { setUp } from '../support/tutti';
import { hasTerminal, startInTerminal } from './terminal';

const CTRL_C = '\x03';

async function openChat(options, args = [], terminalOptions = {}) {
  const world = await setUp(options);
  const terminal = startInTerminal(world, args, terminalOptions);
  await terminal.shows(/>$/);
  return { ...world, terminal };
}

describe.runIf(hasTerminal)('in a terminal', () => {
  test('the user talks on, steers and stops while a live tree shows the background tasks', async () => {
    const steered = latch();
    const { terminal, requestsOf } = await openChat({
      script: {
        LEAD: [
          calls(background('researcher', 'FIRST look'), background('coder', 'SECOND job')),
          { text: 'Both started.' },
          { text: 'Still here.' },
        ],
        FIRST: [steered.before(), { text: 'Looked.' }],
        SECOND: [{ fault: 'stall' }],
      },
    });
    terminal.enter('LEAD');
    await terminal.shows(/waiting for its tasks\n├ researcher · FIRST look .* thinking\n└ coder · SECOND .*\n>$/);
    terminal.enter('Are you there?');
    await terminal.shows('Still here.');
    terminal.enter('/steer Researcher: Try src too');
    terminal.enter('/steer critic Nobody');
    await terminal.shows('at work: researcher, coder.');
    steered.open();
    await terminal.shows('researcher completed');
    expect(requestsOf('FIRST')[1].newText).toBe('Try src too');
    terminal.enter('/stop coder');
    await terminal.shows(/coder was stopped[\s\S]*Done\.\n>$/);
    // The tree has left nothing behind.
    expect(terminal.text()).not.toMatch(/[├└]/);
    terminal.enter('/agents');
    await terminal.shows(/└ coder .* cancelled/);
    terminal.enter('/quit');
    expect(await terminal.code).toBe(0);
    expect(terminal.text()).toMatch(/tutti --session chat\S+$/);
  });

  test('a background child asks after the lead has finished, and a line begun earlier does not answer', async () => {
    const typing = latch();
    const { terminal, project, requestsOf } = await openChat({
      script: {
        LEAD: [calls(background('librarian', 'LOOK')), { text: 'Started.' }],
        LOOK: [typing.before(calls(call('read', { file_path: '.env' })))],
      },
      files: { '.env': 'SECRET=1' },
    });
    terminal.enter('LEAD');
    await terminal.shows('Started.');
    terminal.press('oka');
    await terminal.shows(/> oka$/);
    typing.open();
    await terminal.shows('A question waits');
    terminal.enter('y');
    await terminal.shows(/librarian wants to read:\n\.env\n[\s\S]*\[y\]es, \[a\]lways, or \[n\]o and a reason:$/);
    terminal.enter('No, use the example');
    await terminal.shows('librarian completed');
    expect(requestsOf('LOOK')[1].results[0].text).toContain('use the example');
    expect(requestsOf('LEAD').at(-1).userText).toContain('okay');
    expect(project.read('.env')).toBe('SECRET=1');
  });

  test('the planner asks, /start hands its plan on, a check is refused and a coloured diff accepted', async () => {
    const plan = '# Greet\n\nSay it nicely.\n\n## Tasks\n\n### greet: GREETING\n\nSay hello.\n';
    const { terminal, project, requestsOf } = await openChat(
      {
        files: { 'a.txt': 'bye\n' },
        script: {
          WISH: [
            calls(call('question', { question: 'Which word?', choices: ['hi', 'hello'] })),
            calls(write('.tutti/plans/greet.md', plan)),
            { text: 'Planned.' },
            calls(call('parallel_tasks', { plan_file: '.tutti/plans/greet.md', verify: 'make all' })),
            calls(call('parallel_tasks', { plan_file: '.tutti/plans/greet.md' })),
            { text: 'Carried out.' },
          ],
          GREETING: [calls(edit('a.txt', 'bye', 'hello'))],
        },
      },
      ['--agent', 'planner'],
    );
    terminal.enter('WISH');
    await terminal.shows(/planner asks: Which word\?\n +1\. hi\n +2\. hello/);
    terminal.enter('2');
    await terminal.shows(/greet\.md \(new\)[\s\S]*from now on:$/);
    terminal.enter('y');
    await terminal.shows('then /start it');
    terminal.enter('/start');
    await terminal.shows(/foreman wants to check[^\n]*\nmake all/);
    terminal.enter('N');
    await terminal.shows(/-bye\n\+hello\n[\s\S]*from now on:$/);
    expect(terminal.raw()).toContain('\x1b[32m+hello');
    expect(project.read('a.txt')).toBe('bye\n');
    terminal.enter('yes');
    await terminal.shows('Carried out.');
    expect(project.read('a.txt')).toBe('hello\n');
    expect(requestsOf('WISH')[1].results[0].text).toBe('The user answered: hello');
  });

  test('a preview shows the end of a long line, and waits its turn behind the question of /trust', async () => {
    const [trusting, start] = [latch(), 'x'.repeat(600)];
    const { terminal, project, startEngine } = await openChat({
      files: { f: `${start} old\n`, '.tutti/config.json': '{"editingMode": "apply"}' },
      script: { LEAD: [trusting.before(calls(edit('f', 'old', 'new'))), { text: 'Edited.' }] },
    });
    terminal.enter('LEAD');
    terminal.enter('/trust');
    await terminal.shows('Trust all of this?');
    trusting.open();
    const openPreviews = async () => {
      const chats = startEngine();
      const [latest] = await chats.list();
      return latest && (await chats.open(latest.id)).log.state.previews.open();
    };
    await expect.poll(openPreviews, { timeout: 40_000, interval: 200 }).toHaveLength(1);
    terminal.enter('n');
    await terminal.shows(new RegExp(`\\+${start} new\\n[\\s\\S]*from now on:`));
    terminal.enter('y');
    await terminal.shows(/Nothing was approved\.[\s\S]*Edited\./);
    expect(project.read('f')).toBe(`${start} new\n`);
  });

  test('run asks about a host and a budget, without colour under NO_COLOR', async () => {
    const world = await setUp({ config: { budgets: { chat: { steps: 1 } } } });
    const turns = [calls(use('web_fetch', { url: `${world.model.url}/page` })), calls(task('coder', 'MORE'))];
    world.model.script = () => turns.shift();
    const terminal = startInTerminal(world, ['run', 'Go'], { env: { NO_COLOR: '1' } });
    await terminal.shows(/commander wants to fetch:\nhttp:\/\/127\.0\.0\.1:\d+\/page/);
    terminal.enter('n');
    await terminal.shows(/reached its budget of 1 steps?\.\n[\s\S]*\[y\]es or \[n\]o:$/);
    terminal.enter('y');
    await terminal.shows(/o: y\n[\s\S]*reached its budget[\s\S]*\[y\]es or \[n\]o:$/);
    terminal.enter('n');
    expect(await terminal.code).toBe(3);
    expect(terminal.raw()).not.toMatch(/\[\d+m/);
  });

  test('Ctrl+C ends a question and its run, then clears the line, then leaves', async () => {
    const { terminal, project } = await openChat({ script: { LEAD: [calls(bash('touch made'))] } });
    terminal.enter('LEAD');
    await terminal.shows(/wants to run:\ntouch made/);
    terminal.press(`y${CTRL_C}`);
    await terminal.shows(/Stopped\.\n>$/);
    terminal.press('half a line');
    await terminal.shows(/> half a line$/);
    terminal.press(CTRL_C);
    await terminal.shows(/Stopped\.\n>$/);
    terminal.press(CTRL_C);
    expect(await terminal.code).toBe(0);
    expect(project.exists('made')).toBe(false);
  });

  test('a job is listed, read and stopped', async () => {
    const job = call('bash', { command: 'echo listening; sleep 600', background: true });
    const { terminal } = await openChat({ script: { LEAD: [calls(job), { text: 'Up.' }] } }, ['--yes']);
    terminal.enter('LEAD');
    await terminal.shows('Up.');
    terminal.enter('/jobs');
    await terminal.shows(/^sleep +running/m);
    terminal.enter('/stop sleep\r/jobs\r/jobs sleep');
    await terminal.shows(/^sleep +ended.*\nlistening/m);
  });

  test('a paste is one message, and a reply that wraps is shown once', async () => {
    const text = `${'宽字 and words '.repeat(12)}end.\nSecond line.`;
    const { terminal, model } = await openChat({ script: { one: [{ text, pauseMs: 10 }] } }, [], { columns: 41 });
    terminal.enter('\x1b[200~one\rtwo\x1b[201~ \\');
    terminal.enter('three');
    await terminal.shows(/Second line\.\n>$/);
    expect(model.requests).toHaveLength(1);
    expect(model.requests[0].newText).toMatch(/one\ntwo \nthree$/);
    expect(terminal.text().replaceAll(' ', '').split('three\n')[1]).toBe(`${text.replaceAll(' ', '')}\n>`);
  });
});
