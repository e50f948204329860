import { beforeAll, describe, expect, test } from 'vitest';
import { call, calls } from '../support/model-server';
import { hasSandbox } from '../support/processes';
import { ask, clickInPanel, composerOf, heldTurn, startAfresh } from './chatting';
import { pictureThemes } from './looking';
import { shareEditor } from './support/editor';

const bash = (command) => call('bash', { command });

describe('in a cloned folder', () => {
  const shipped = { permissions: [{ tool: 'bash', pattern: 'mkdir *', action: 'allow' }] };
  const editor = shareEditor({
    trusted: false,
    files: { '.tutti/config.json': JSON.stringify(shipped) },
    settings: {
      'security.workspace.trust.startupPrompt': 'never',
      'tutti.editingMode': 'apply',
      'terminal.integrated.gpuAcceleration': 'off',
    },
  });
  const region = (name) => editor.panel.getByRole('region', { name, exact: true });

  beforeAll(async () => {
    await editor.openTutti();
    await editor.setSidebarWidth(300);
  });

  test('Restricted Mode only reads, and then what the project ships waits on one card', async () => {
    await region('Trust').getByText('In Restricted Mode').waitFor();
    const results = await (await ask(editor, [calls(call('glob', { pattern: '*' }), bash('mkdir made'))])).finished();
    expect(results.map(({ text }) => text)).toEqual(['.tutti/config.json', expect.stringContaining('no tool named')]);

    await clickInPanel(editor, 'Manage Workspace Trust');
    await editor.page
      .locator('.workspace-trust-editor')
      .getByRole('button', { name: /^Trust/ })
      .first()
      .click();
    await region('Trust').getByText('This project ships 1 item').waitFor();
    await editor.runCommand('View: Close All Editors');
    await clickInPanel(editor, 'Review');
    await region('Trust').getByText('"mkdir *"').waitFor();
    await pictureThemes(editor, 'trust');
    await clickInPanel(editor, 'Trust This');
    await region('Trust').waitFor({ state: 'detached' });
    await (await ask(editor, [calls(bash('mkdir made'))])).finished();
    expect(editor.project.exists('made')).toBe(true);

    await editor.runCommand('Tutti: Take Back Trust in This Project');
    await clickInPanel(editor, 'Not Now');
  });

  test.runIf(hasSandbox)(
    'the first approval of a command offers the sandbox, in which the next does not ask',
    async () => {
      await startAfresh(editor);
      const request = await ask(editor, [calls(bash('touch first')), calls(bash('touch second'))]);
      await clickInPanel(editor, 'Use the sandbox');
      await request.finished();
      await editor.panel.getByRole('button', { name: 'Sandbox: on' }).waitFor();
      expect([editor.project.exists('first'), editor.project.exists('second')]).toEqual([true, true]);
    },
  );

  test("a command that needs a person is typed into the user's terminal, in its folder, and not run", async () => {
    await startAfresh(editor);
    editor.project.write('app/login.sh', 'printf "Password: "; read secret && echo "$secret" >> ../typed');
    const request = await ask(editor, [calls(call('bash', { command: 'bash login.sh', cwd: 'app' }))]);
    await clickInPanel(editor, 'Allow');
    await request.finished();
    expect(await editor.page.locator('.terminal-wrapper').count()).toBe(0);
    await clickInPanel(editor, 'Open in a terminal');
    await editor.page.locator('.terminal-wrapper.active .xterm-helper-textarea:focus').waitFor({ state: 'attached' });
    const typed = editor.page.locator('.terminal-wrapper.active').getByText('login.sh').first();
    await typed.waitFor();
    await editor.screenshot('takeover');
    // Had the command been run already, it would take this line for the password.
    await editor.page.keyboard.type(' && exit\nsesame\n');
    await expect.poll(() => editor.project.exists('typed') && editor.project.read('typed')).toBe('sesame\n');
    await typed.waitFor({ state: 'hidden' });

    await editor.runCommand('Tutti: Open a Command in a Terminal');
    await typed.waitFor();
    await editor.runCommand('Terminal: Kill All Terminals');
  });

  test('typing goes on through the arrival of an approval: nothing is approved, and no key is lost', async () => {
    await startAfresh(editor);
    const held = heldTurn(calls(bash('touch one'), bash('touch two')));
    const request = await ask(editor, [held.turn]);
    let typed = '';
    const typeOn = async () => {
      await editor.page.keyboard.type('y a ');
      await editor.page.keyboard.press('Shift+Enter');
      typed += 'y a \n';
    };
    await typeOn();
    held.release();
    while (!(await region('Approval').count())) await typeOn();
    await typeOn();
    expect(await composerOf(editor).inputValue()).toBe(typed);
    await composerOf(editor).fill('');
    await editor.page.keyboard.press('Enter');
    await pictureThemes(editor, 'approval');

    await clickInPanel(editor, 'Always…');
    const pattern = editor.panel.getByRole('textbox', { name: 'Pattern for bash' });
    await pattern.fill('touch *');
    await pattern.press('Enter');
    await pictureThemes(editor, 'approval always');
    expect(editor.project.exists('one')).toBe(false);
    await clickInPanel(editor, 'In this project');
    await request.finished();
    expect([editor.project.exists('one'), editor.project.exists('two')]).toEqual([true, true]);
  });

  test('the palette removes a saved rule, and answers a request that a hidden panel calls out', async () => {
    await editor.runCommand('Tutti: Manage Saved Rules');
    await editor.pick('allow bash "touch *", in this project');
    await editor.quickInput.getByRole('button', { name: 'OK' }).click();

    const held = heldTurn(calls(bash('touch three'), bash('touch four')));
    await ask(editor, [held.turn]);
    await editor.runCommand('View: Show Explorer');
    held.release();
    await editor.notifications.getByText('Tutti is waiting for you').waitFor();
    await editor.page.locator('.activitybar .badge[aria-label^="Tutti"]').getByText('1').waitFor();
    await editor.runCommand('Tutti: Answer a Request');
    expect(await editor.answerDialog('Always…')).toContain('touch three');
    await editor.answerInput('Always allow bash', 'touch *');
    await editor.pick('In this chat');
    await expect.poll(() => editor.project.exists('four')).toBe(true);
  });
});
