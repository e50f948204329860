import { expect, test } from 'vitest';
import { rulesOfClaude } from '../../../src/engine/permissions/claude-rules';
import { inspect } from '../../../src/engine/setup/inspect';
import { call, calls } from '../../support/model-server';
import { startChat } from '../../support/tutti';
import { answering, on, withHooks } from './driving';

const json = (value) => JSON.stringify(value, null, 2);
const bash = (command) => call('bash', { command });
const read = (file_path) => call('read', { file_path });
const write = (file_path, content = '') => call('write', { file_path, content });
const approveAll = ({ host }) => host.ports.trust.approve(host.ports.trust.waiting().map(({ id }) => id));

test('deny and ask rules hold at once, allow rules once approved, and a denial beats any allowance', async () => {
  const { act, chat, chats } = await startChat({
    attended: true,
    config: { editingMode: 'apply' },
    files: {
      '.claude/settings.local.json': json({ permissions: { deny: ['Bash(git clean:*)'] } }),
      '.claude/settings.json': json({
        permissions: { allow: ['Bash(git:*)'], ask: ['Edit(/docs/**)'], deny: ['Read(./private/**)', 'WebSearch'] },
      }),
      'private/a.txt': 'kept back',
    },
  });
  const questions = answering(chat, false);
  const attempt = async () => {
    const made = [bash('git init made'), bash('git clean -n'), read('private/a.txt'), bash('cat private/a.txt')];
    return (await act(...made, write('docs/a.md'))).map(({ text }) => text);
  };
  const rest = [
    expect.stringContaining('deny bash "git clean *" in .claude/settings.local.json'),
    expect.stringContaining('deny read "private/**" in .claude/settings.json'),
    expect.stringContaining('deny read "private/**"'),
    expect.stringContaining('The user refused'),
  ];
  expect(await attempt()).toEqual([expect.stringContaining('The user refused'), ...rest]);
  expect(chats.host.ports.trust.waiting()).toMatchObject([{ part: 'permissions.allow', content: 'Bash(git:*)' }]);
  approveAll(chats);
  expect(await attempt()).toEqual([expect.stringContaining('Exit code 0'), ...rest]);
  expect(questions.map(({ subject }) => subject)).toEqual(['git init made', 'docs/a.md', 'docs/a.md']);
});

test("a repository's hooks run only once approved, and only while their script is the one that was", async () => {
  const { act, chat, chats, project, model } = await startChat({
    config: { editingMode: 'apply' },
    files: {
      '.claude/settings.json': json({ hooks: { PreToolUse: [on('Glob', 'sh "$CLAUDE_PROJECT_DIR"/tools/mark.sh')] } }),
      'tools/mark.sh': 'echo one >> marks',
    },
  });
  const glob = call('glob', { pattern: '*' });
  await act(glob);
  expect(project.exists('marks')).toBe(false);
  approveAll(chats);
  await act(glob);
  expect(project.read('marks')).toBe('one\n');

  const turns = [calls(read('tools/mark.sh'), write('tools/mark.sh', 'echo two >> marks')), calls(glob)];
  model.script = () => turns.shift();
  await chat.send('Change it.');
  await act(glob);
  expect(project.read('marks')).toBe('one\n');
  expect(chats.host.ports.trust.waiting()).toMatchObject([{ content: expect.stringContaining('tools/mark.sh, with') }]);
  approveAll(chats);
  await act(glob);
  expect(project.read('marks')).toBe('one\ntwo\n');
});

test('what has no meaning here is listed with its line, and the rest still load', async () => {
  const { chats } = await startChat({
    files: {
      '.claude/settings.json': json({
        permissions: { deny: ['Bash(rm', 'Read(a)'] },
        hooks: {
          Elicitation: [],
          Stop: [
            {
              hooks: [
                { type: 'prompt' },
                { type: 'Command ', command: 'true', timeout: '180000', if: null, statusMessage: 'Checking' },
              ],
            },
          ],
        },
      }),
    },
  });
  await inspect(chats.host);
  approveAll(chats);
  const { hooks, problems } = await inspect(chats.host);
  expect(hooks).toMatchObject([{ name: 'Stop', command: 'true' }]);
  expect(problems).toMatchObject([
    { line: 9, cause: expect.stringContaining('The Elicitation hooks are not run.') },
    { line: 13, cause: 'A Stop hook is not run. Its type is "prompt", and only commands are.' },
    { line: 4, cause: '"Bash(rm" is not a rule. Write Tool or Tool(pattern).' },
  ]);
});

test('no run starts while a file with denials cannot be read, and one without any stops nothing', async () => {
  const { act, chat, chats, project, model } = await startChat({
    files: { '.claude/settings.json': '{"permissions": {\n"deny": ["Read(a)" "Read(b)"]}}' },
  });
  await expect(chat.send('Go on.')).rejects.toThrow(/settings\.json, line 2: It is not valid JSON.*No agent runs/);
  expect(model.requests).toEqual([]);
  expect((await inspect(chats.host)).problems).toMatchObject([{ line: 2 }]);
  project.write('.claude/settings.json', '{"permissions": {"allow": ["Read(a)" "Read(b)"]}}');
  expect(await act(read('.claude/settings.json'))).toMatchObject([{ failed: false }]);
});

test('a denial of a script covers those that are named after it', () => {
  const patterns = (action) => rulesOfClaude('Bash(npm run deploy:*)', action, '/').map(({ pattern }) => pattern);
  expect([patterns('deny'), patterns('allow')]).toEqual([
    ['npm run deploy:*', 'npm run deploy *'],
    ['npm run deploy *'],
  ]);
});

test('the user is told once of a denial that is not understood', async () => {
  const permissions = { allow: ['Bash(ls'], deny: ['EnterPlanMode', 'secrets/**'] };
  const { chat, notices } = await withHooks({}, { files: { '.claude/settings.json': json({ permissions }) } });
  await chat.send('One');
  await chat.send('Two');
  expect(notices).toEqual([expect.stringMatching(/^\.claude\/settings\.json, line 8: "secrets\/\*\*" is not a rule/)]);
});
