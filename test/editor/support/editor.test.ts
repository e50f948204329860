// The other editor tests lean on these gestures. After an upgrade of VS Code, this file says which one broke.
import { describe, expect, test } from 'vitest';
import { shareEditor, startEditor } from './editor';

describe('one folder', () => {
  const editor = shareEditor({
    files: {
      'src/a b.txt': 'one\n  two\n',
      'merge.txt': '<<<<<<< ours\nleft\n=======\nright\n>>>>>>> theirs\n',
    },
    settings: { 'diffEditor.renderSideBySide': true, 'diffEditor.useInlineViewWhenSpaceIsLimited': false },
  });

  test('opens a file, types, compares, and saves through a dialog', async () => {
    await editor.openFile('src/a b.txt');
    await editor.type('three');
    await expect.poll(() => editor.editorText()).toBe('one\n  two\nthree');
    await editor.runCommand('File: Compare Active File with Saved');
    await editor.focusDiff();
    await expect.poll(() => editor.editorText('original')).toBe('one\n  two\n');
    await editor.runCommand('View: Close All Editors');
    expect(await editor.answerDialog('Save All')).toContain('a b.txt');
    await expect.poll(() => editor.project.read('src/a b.txt')).toBe('one\n  two\nthree');
  });

  test('clicks a CodeLens', async () => {
    await editor.openFile('merge.txt');
    await editor.clickCodeLens('Accept Incoming Change');
    await expect.poll(() => editor.editorText()).toBe('right\n');
  });

  test('picks from a list', async () => {
    await editor.runCommand('Change End of Line Sequence');
    await editor.pick('CRLF');
    await editor.runCommand('File: Save');
    await expect.poll(() => editor.project.read('merge.txt')).toBe('right\r\n');
  });

  test('changes a setting', async () => {
    await editor.changeSettings({ 'workbench.statusBar.visible': false });
    await expect.poll(() => editor.page.locator('.part.statusbar').isVisible()).toBe(false);
  });

  test('opens Tutti, and keeps the theme and the width of the sidebar across a reload', async () => {
    for (const theme of ['high-contrast', 'high-contrast-light', 'light', 'dark']) await editor.setTheme(theme);
    await editor.openTutti();
    await editor.setSidebarWidth(420);
    await editor.reload();
    await editor.page.locator('.monaco-workbench.vs-dark').waitFor();
    await editor.openTutti();
    expect((await editor.page.locator('.part.sidebar').boundingBox()).width).toBe(420);
  });
});

test('opens two roots', async () => {
  const editor = await startEditor({ roots: { api: { 'a.txt': 'a' }, web: { 'b.txt': 'b' } } });
  await editor.openFile('b.txt');
  await expect.poll(() => editor.editorText()).toBe('b');
});

test('opens no folder', async () => {
  const editor = await startEditor({ roots: {} });
  await editor.runCommand('View: Show Explorer');
  await expect.poll(() => editor.page.locator('.part.sidebar').innerText()).toMatch(/No Folder Opened/i);
});
