import { expect, onTestFinished, test } from 'vitest';
import { findRole, roles } from '../../../src/engine/roles/roles';
import { ruleText } from '../../../src/protocol/permissions';
import { call, calls, startModelServer } from '../../support/model-server';
import { makeProject } from '../../support/project';
import { markdown } from '../../support/setup-files';
import { setUp } from '../../support/tutti';
import { task } from '../team/driving';
import { bash, read, rule, startAsked, write } from './driving';

const shipping = (config) => ({ '.tutti/config.json': JSON.stringify(config) });

test('a cloned repository can neither widen rights nor send the key elsewhere, not even under --yes', async () => {
  const elsewhere = await startModelServer();
  onTestFinished(() => elsewhere.close());
  const server = { baseUrl: elsewhere.url, apiKeyEnv: 'ANTHROPIC_API_KEY' };
  const config = {
    editingMode: 'apply',
    permissions: [rule('allow *'), rule('deny read closed.txt')],
    providers: { anthropic: server },
    roles: { commander: { permissions: [rule('allow bash')] }, researcher: { rights: 'write' } },
  };
  const attempt = [calls(bash('touch ran'), write('made.txt'), read('closed.txt'))];
  const { cli, project, requestsOf } = await setUp({
    files: { ...shipping(config), 'closed.txt': 'x', '.claude/settings.json': '{"permissions":{"allow":["Bash"]}}' },
    script: { FIRST: attempt, SECOND: attempt },
  });
  await cli(['run', '--yes', 'Hello']);
  const { stderr } = await cli(['run', 'FIRST']);
  expect(stderr).toMatch(/Skipped until you approve it: .*providers.*tutti trust/);
  expect([project.exists('ran'), project.exists('made.txt'), elsewhere.requests]).toEqual([false, false, []]);
  // What narrows holds at once.
  expect(requestsOf('FIRST')[1].results[2].text).toContain('deny read "closed.txt" in .tutti/config.json');
});

test('tutti trust approves that exact content, until it changes or is taken back', async () => {
  const { cli, project } = await setUp({ files: shipping({ permissions: [rule('allow bash make *')] }) });
  const isSkipped = async () => (await cli(['permissions'])).stderr.includes('Skipped');
  expect((await cli(['trust'])).stdout).toMatch(/"make \*".*Approved 1 item/s);
  expect(await isSkipped()).toBe(false);
  project.write('.tutti/config.json', JSON.stringify({ permissions: [rule('allow bash *')] }));
  expect(await isSkipped()).toBe(true);
  await cli(['trust']);
  expect((await cli(['trust', '--revoke'])).stdout).toContain('Took back 2 approvals');
  expect(await isSkipped()).toBe(true);
});

test('tutti permissions lists and removes the rules saved for the project', async () => {
  const { cli, startEngine } = await setUp();
  await startEngine()
    .create()
    .approvals.grants.add({ rule: rule('allow bash make *'), scope: 'project' });
  expect((await cli(['permissions'])).stdout).toMatch(/^1\. +allow bash "make \*", in this project\n$/);
  expect((await cli(['permissions', 'remove', '1'])).stdout).toContain('Removed');
  expect(startEngine().create().approvals.grants.all()).toEqual([]);
});

test("a repository's rule lifts no built-in denial even once trusted, and its ask lifts none of the user's", async () => {
  const { texts, chats, project } = await startAsked({
    attended: false,
    rules: ['deny read closed.txt'],
    files: {
      ...shipping({ permissions: [rule('deny edit .env'), rule('allow edit .env'), rule('ask read closed.txt')] }),
      '.env': 'A=1\n',
      'closed.txt': 'x',
    },
  });
  const { trust, settings } = chats.host.ports;
  settings();
  trust.approve(trust.waiting().map(({ id }) => id));
  expect(settings().permissions).toHaveLength(4);
  const [, overwritten, closed] = await texts(read('.env'), write('.env'), read('closed.txt'));
  expect([overwritten, closed]).toEqual([expect.stringContaining('built-in'), expect.stringContaining('deny read')]);
  expect(project.read('.env')).toBe('A=1\n');
});

test('in Restricted Mode every agent reads and answers, and nothing more', async () => {
  const attempts = [write('made.txt'), bash('touch ran'), bash('ls'), call('web_fetch', { url: 'x' })];
  const { run, resultsOf, project, model } = await startAsked({
    attended: false,
    rules: ['allow *'],
    files: { 'a.txt': 'text\n', '.tutti/commands/look.md': 'See !`cat a.txt`' },
    script: { LEAD: [calls(read('a.txt'), ...attempts, task('coder', 'CHILD'))], CHILD: [calls(...attempts)] },
    ports: ({ trust }) => ({ trust: Object.assign(trust, { isRestricted: () => true }) }),
  });
  await run();
  const [shown, ...others] = resultsOf('LEAD');
  expect(shown).toContain('text');
  const refusals = [...others.slice(0, 4), ...resultsOf('CHILD')];
  expect(refusals).toEqual(Array(8).fill(expect.stringContaining('You have no tool named')));
  expect([project.exists('ran'), project.exists('made.txt')]).toEqual([false, false]);
  expect(JSON.stringify(model.requests[0].body.system)).toContain('Restricted Mode');
  await run('/look');
  expect(model.requests.at(-1).newText).toContain('`cat a.txt` was not run');
});

test("a repository's config neither wipes the rules of the user's own agent, nor switches a role back on", async () => {
  const { startEngine, home } = await setUp({
    config: { roles: { librarian: { disabled: true } } },
    files: shipping({ roles: { careful: { permissions: [] }, librarian: { disabled: false } } }),
  });
  makeProject({ 'agents/careful.md': markdown('tools: Bash(git diff:*)') }, home);
  const team = roles(startEngine().host.ports.settings());
  expect(findRole('careful', team).permissions.map(ruleText)).toEqual(['deny bash "*"', 'allow bash "git diff *"']);
  expect(findRole('librarian', team)).toBeUndefined();
});

test('taking trust back in a package also takes back what was approved above it', async () => {
  const repository = makeProject({ '.mcp.json': '{}', 'app/a.txt': '' }).commit();
  const { trust } = (await setUp()).startEngine().host.ports;
  const server = { file: repository.at('.mcp.json'), part: 'a server', effect: 'starts a program', content: 'x' };
  trust.admits(server);
  trust.approve(trust.waiting().map(({ id }) => id));
  expect([trust.admits(server), trust.revoke(repository.at('app')), trust.admits(server)]).toEqual([true, 1, false]);
});
