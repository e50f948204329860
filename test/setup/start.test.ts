import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { onPath } from '../../scripts/editor/programs';
import { call, calls } from '../support/model-server';
import { makeProject, scratchFolder } from '../support/project';
import { setUp } from '../support/tutti';
import { copyCheckout } from './copy-checkout';

/** Runs `npm start` on a machine that has Node, npm, git, a shell and the given programs, and nothing else. */
function npmStart(args, { env = {}, programs = {}, cwd = undefined } = {}) {
  const checkout = copyCheckout();
  const bin = makeProject(programs);
  for (const name of Object.keys(programs)) fs.chmodSync(bin.at(name), 0o755);
  for (const name of ['npm', 'git', 'sh', 'bash']) fs.symlinkSync(onPath(name), bin.at(name));
  fs.symlinkSync(process.execPath, bin.at('node'));
  const home = scratchFolder();
  const temporary = scratchFolder();
  const options = {
    cwd: cwd ?? checkout.root,
    env: { PATH: bin.root, HOME: home, TMPDIR: temporary, npm_config_update_notifier: 'false', ...env },
  };
  return new Promise((resolve) => {
    const child = execFile('npm', ['--prefix', checkout.root, 'start', '--', ...args], options, (error, out, err) => {
      const left = fs.readdirSync(temporary).filter((name) => name.startsWith('tutti'));
      resolve({ code: error?.code ?? 0, output: out + err, left, home });
    });
    child.stdin.end();
  });
}

describe('in a terminal', { timeout: 180_000 }, () => {
  test('with no key it plays the tour from request to revert, and leaves nothing', async () => {
    const { code, output, left, home } = await npmStart(['--terminal']);
    expect(output).toContain('SCRIPTED TOUR WITH NO AI');
    expect(output).toContain('scripted-tour-no-AI');
    expect(output).toMatch(/commander[\s\S]*researcher[\s\S]*coder/);
    expect(output).toMatch(/the tests pass[\s\S]*Reverted src\/bill\.js/);
    expect({ code, left }).toEqual({ code: 0, left: [] });
    expect(fs.readdirSync(home)).not.toContain('.tutti');
  });

  test("with a key it asks the user's model, and approves nothing by itself", async () => {
    const { env, model } = await setUp({ script: { 'failing test': [calls(call('bash', { command: 'rm -r src' }))] } });
    const { code, output } = await npmStart(['--terminal'], { env });
    expect(output).not.toMatch(/tour/i);
    expect(model.requests[1].results[0].text).toContain('Refused');
    expect(code).toBe(0);
  });

  test('it says what is wrong with its arguments', async () => {
    expect(await npmStart(['missing'])).toMatchObject({ code: 2, output: expect.stringContaining('is not a folder') });
    const noKey = await npmStart(['--terminal', scratchFolder()]);
    expect(noKey).toMatchObject({ code: 1, output: expect.stringContaining('ANTHROPIC_API_KEY') });
  });
});

// On macOS the launcher finds an installed VS Code without the path.
describe.runIf(process.platform === 'linux')('choosing an editor', { timeout: 180_000 }, () => {
  /** Stands in for desktop VS Code, which needs a screen: it reports how it was started. */
  const code = `#!/usr/bin/env node
const { ANTHROPIC_BASE_URL: server = null, VSCODE_IPC_HOOK_CLI: hook = null } = process.env;
if (process.argv.includes('--wait')) console.log('OPENED', JSON.stringify({ args: process.argv.slice(2), server, hook }));`;
  const desktop = { programs: { code }, env: { DISPLAY: 'none', VSCODE_IPC_HOOK_CLI: 'another window' } };
  const opened = ({ output }) => JSON.parse(/OPENED (.*)/.exec(output)[1]);

  test('with none, it says what to install and uses the terminal', async () => {
    const { code, output } = await npmStart([]);
    expect(output).toMatch(/install VS Code[\s\S]*code-server[\s\S]*Reverted src\/bill\.js/);
    expect(code).toBe(0);
  });

  test('the desktop gets the tour in an instance of its own', async () => {
    const { args, server, hook } = opened(await npmStart([], desktop));
    expect(args).toContain('--user-data-dir');
    expect(server).toMatch(/^http:\/\/127\.0\.0\.1:/);
    expect(hook).toBeNull();
  });

  test("the user's own folder gets no tour and no waiver of trust", async () => {
    const project = makeProject({ 'my app/a.txt': 'a' });
    const { args, server } = opened(await npmStart(['my app'], { ...desktop, cwd: project.root }));
    expect(args).toContain(project.at('my app'));
    expect(args).not.toContain('--disable-workspace-trust');
    expect(server).toBeNull();
  });
});
