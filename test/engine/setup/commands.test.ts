import { expect, test } from 'vitest';
import { call, calls } from '../../support/model-server';
import { markdown } from '../../support/setup-files';
import { nextEvent, setUp, startChat } from '../../support/tutti';
import { never } from '../plans/driving';
import { latch } from '../team/driving';

/** What the model is sent for this text of a command, and this much typed after its name. */
async function sent(body, typed) {
  const { chat, model, project } = await startChat({ files: { '.claude/commands/go.md': body, 'a.txt': 'INSIDE' } });
  await chat.send(`/go ${typed}`);
  return {
    text: model.requests[0].userText,
    expanded: model.requests[0].userText.split('stands for:\n\n')[1],
    project,
  };
}

test.each([
  ['Fix $ARGUMENTS now', '12  $& $1', 'Fix 12  $& $1 now'],
  ['$2 then $1, for $5.00', '"a b" c', 'c then a b, for $5.00'],
  ['$0 and $ARGUMENTS[1]', 'a b', 'a and b'],
  // biome-ignore lint/suspicious/noTemplateCurlyInString: Copilot's placeholders look like this.
  ['Name ${input:name:Who?}, ${input:rest}, ${HOME}', 'a b c', 'Name a, b c, ${HOME}'],
  ['Review it.', 'the parser', 'Review it.\n\nthe parser'],
  ['Say $ARGUMENTS', '!`touch made`', 'Say !`touch made`'],
  [`!\`printf '%s,' $1 "<$2>" '$ARGUMENTS'\``, `"a;b" '$(id)'`, 'a;b,<$(id)>,a;b $(id),\nExit code 0.'],
])('%s with %s', async (body, typed, expected) => {
  expect((await sent(body, typed)).expanded).toBe(expected);
});

test('a file that a command or its arguments name goes with it', async () => {
  expect((await sent('Explain @$1', 'a.txt')).text).toContain('INSIDE');
});

test('inline shell asks first, and allowed-tools counts once the user has approved it', async () => {
  const files = { '.claude/commands/git/mark.md': markdown('allowed-tools: Bash(touch:*)', 'Done: !`touch made`') };
  const { startEngine, project, model } = await setUp({ files });
  const chats = startEngine({ unattended: 'refuse' });
  await chats.create().send('/git:mark');
  expect(model.requests[0].userText).toContain('`touch made` was not run.');
  expect(project.exists('made')).toBe(false);

  const { trust } = chats.host.ports;
  trust.approve(trust.waiting().map(({ id }) => id));
  await chats.create().send('/mark');
  expect(project.exists('made')).toBe(true);
});

test('Stop ends a command that waits for approval, and no request is made', async () => {
  const { chat, model } = await startChat({ attended: true, files: { '.tutti/commands/go.md': '!`touch made`' } });
  const asked = nextEvent(chat, 'approval.asked');
  const sending = chat.send('/go');
  await asked;
  await chat.stop();
  expect(await sending).toMatchObject({ outcome: 'cancelled' });
  expect(model.requests).toEqual([]);
});

test("a command's model and tools hold for its request alone", async () => {
  const { chat, model, project } = await startChat({
    files: { '.github/prompts/look.prompt.md': markdown("mode: agent\nmodel: Claude Haiku 4.5\ntools: ['codebase']") },
    script: { '/look': [calls(call('write', { file_path: 'a', content: '' }))] },
  });
  await chat.send('/look');
  await chat.send('Next');
  const [first, , next] = model.requests;
  expect([first.body.model, next.body.model].map((name) => name.includes('haiku'))).toEqual([true, false]);
  expect([first.tools, next.tools].map((tools) => tools.includes('write'))).toEqual([false, true]);
  expect(project.exists('a')).toBe(false);
});

test('a command goes to the agent that it names, with no more rights than the lead has', async () => {
  const { chat, model, project } = await startChat({
    files: {
      '.opencode/command/audit.md': markdown('agent: team/auditor', 'Audit $1'),
      '.opencode/command/make.md': markdown('agent: build', 'MAKE'),
      '.opencode/command/lost.md': markdown('agent: nobody'),
      '.opencode/agent/team/auditor.md': markdown('mode: subagent', 'You count coins.'),
    },
    script: { MAKE: [calls(call('write', { file_path: 'a', content: '' }))] },
  });
  await chat.send('/audit books');
  expect(model.requests).toMatchObject([{ system: expect.stringContaining('You count coins.') }]);
  expect(model.requests[0].userText).toContain('Audit books');
  await expect(chat.send('/lost')).rejects.toThrow('No agent named "nobody" can carry out /lost');
  await chat.configure({ lead: 'planner' });
  await chat.send('/make');
  expect(model.requests.at(-1).results).toMatchObject([{ failed: true }]);
  expect(project.exists('a')).toBe(false);
});

test('a command that runs as a task keeps to its tools when it is resumed', async () => {
  const begun = latch();
  const attempt = calls(call('write', { file_path: 'a', content: '' }));
  const { chat, chats, startEngine, project, model } = await startChat({
    files: { '.claude/commands/look.md': markdown('context: fork\ntools: Read') },
  });
  const turns = [() => never(begun.open()), () => attempt];
  model.script = () => turns.shift()?.();
  const sending = chat.send('/look');
  await begun.opened;
  await Promise.all([chats.close(), sending]);
  await (await startEngine({ unattended: 'approve' }).open(chat.id)).resume();
  expect(model.requests.at(-1).results).toMatchObject([{ failed: true }]);
  expect(project.exists('a')).toBe(false);
});

test("what inline shell changes belongs to the command's own request", async () => {
  const { chat } = await startChat({ files: { '.claude/commands/mark.md': '!`touch made`' } });
  await chat.send('Hello');
  await chat.send('/mark');
  const { journal, requests } = chat.log.state;
  expect(journal.changes).toMatchObject([{ label: 'made', requestId: requests[1] }]);
});

test('the terminal lists commands and skills, runs them, and writes an AGENTS.md for /init', async () => {
  const { cli, model, project } = await setUp({
    files: {
      '.claude/skills/pdf/SKILL.md': markdown('description: Fills in forms', 'STEPS'),
      '.claude/skills/quiet/SKILL.md': markdown('user-invocable: false'),
    },
    script: { '/init': [calls(call('write', { file_path: 'AGENTS.md', content: 'Run make. LEARNT' }))] },
  });
  const { stdout, stderr } = await cli(['--yes'], { input: '/help\n/init\n/pdf\n/quiet\n' });
  expect(stdout).toMatch(/\/pdf +Fills in forms/);
  expect(stderr).toContain('There is no command /quiet');
  expect(model.requests[0].userText).toContain('Write an AGENTS.md at the top of this project');
  expect(project.read('AGENTS.md')).toBe('Run make. LEARNT');
  expect(model.requests.at(-1).newText).toMatch(/skills\/pdf\.\nSTEPS/);
  expect(model.requests.at(-1).newText).toContain('LEARNT');
});
