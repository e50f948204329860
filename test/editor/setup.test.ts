import { expect, test } from 'vitest';
import { markdown } from '../support/setup-files';
import { composerOf } from './chatting';
import { shareEditor } from './support/editor';

const editor = shareEditor({
  files: {
    'AGENTS.md': 'Use tabs.',
    '.claude/agents/auditor.md': markdown('description: Checks payment code\ntools: Read, Teleport'),
    '.cursor/rules/flag.mdc': markdown('description: a\nalwaysApply: maybe'),
  },
  config: { roles: { auditor: { maxSteps: 5 } } },
});

test('a command that is saved while the panel is open is offered, and runs', async () => {
  await editor.openTutti();
  await composerOf(editor).fill('/');
  await editor.panel.getByRole('option', { name: /^\/init/ }).waitFor();
  await editor.page.keyboard.type('s');
  // The editor starts to watch a little after it is asked to.
  const command = markdown('description: Ships a version\nargument-hint: [version] | --all', 'Release $1 now.');
  const offered = editor.panel.getByRole('option', { name: /^\/ship/ });
  await expect
    .poll(() => editor.project.write('.claude/commands/ship.md', command) ?? offered.count(), { interval: 500 })
    .toBe(1);
  await editor.screenshot('setup commands');
  await offered.click();
  await editor.page.keyboard.type('2.0');
  await editor.page.keyboard.press('Enter');
  await editor.panel.getByText('Done.').first().waitFor();
  for (const text of ['Release 2.0 now.', 'Use tabs.', 'auditor (read-only)'])
    expect(editor.model.requests[0].userText).toContain(text);
});

test('Inspect Setup lists what is loaded, and opens a problem at its line', async () => {
  await editor.runCommand('Tutti: Inspect Setup');
  await editor.quickRows.filter({ hasText: 'AGENTS.md' }).first().waitFor();
  await editor.screenshot('setup inspection');
  await editor.pick('flag.mdc:3');
  await editor.page.getByText('Ln 3, Col 1').waitFor();
});
