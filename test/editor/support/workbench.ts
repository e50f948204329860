// What a user does in a VS Code window, with real keys and clicks.
import fs from 'node:fs';
import type { Locator, Page } from 'playwright-core';
import { expect, vi } from 'vitest';
import { inCheckout } from '../../../scripts/checkout';
import { settingsFile } from '../../../scripts/editor/profile';

const THEMES = {
  dark: ['Dark Modern', 'vs-dark'],
  light: ['Light Modern', 'vs'],
  'high-contrast': ['Default High Contrast', 'hc-black'],
  'high-contrast-light': ['Default High Contrast Light', 'hc-light'],
};

const retry = (attempt) => vi.waitFor(attempt, { timeout: 60_000, interval: 100 });
const BRIEFLY = { timeout: 4000 };

export async function openWorkbench(page: Page, url: string, profile: string) {
  const quickInput = page.locator('.quick-input-widget');
  const quickBox = quickInput.locator('.quick-input-box input');
  const quickRows = quickInput.locator('.quick-input-list .monaco-list-row').filter({ visible: true });
  const group = page.locator('.editor-group-container.active');
  const sidebar = page.locator('.part.sidebar');
  const dialog = page.locator('.monaco-dialog-box');
  const webviews = 'iframe.webview.ready[src*="tutti.tutti"]';
  const panel = page.frameLocator(`${webviews}[src*="purpose=webviewView"]`).frameLocator('#active-frame');

  /** The active editor. In a diff, the right side unless the `original` is asked for. */
  const textEditor = (side = 'modified') =>
    group
      .locator(`.editor-instance > .monaco-editor, .monaco-diff-editor .editor.${side} > .monaco-editor`)
      .filter({ visible: true })
      .first();

  const ready = () => page.locator('.monaco-workbench .part.activitybar .action-label').first().waitFor();

  /** The palette closes when anything takes the focus, and lists a command only once its extension is known. */
  const chooseInPalette = (typed, row: Locator) =>
    retry(async () => {
      await page.keyboard.press('F1');
      await quickBox.fill(typed, BRIEFLY);
      await row.first().click(BRIEFLY);
    });
  const rowNamed = (name) =>
    quickRows.filter({
      has: page.locator('.label-name').filter({ hasText: new RegExp(`^${name.replace(/\W/g, '\\$&')}$`) }),
    });
  const fileShown = (file) =>
    group
      .locator(`.editor-instance > .monaco-editor[data-uri$="/${encodeURI(file)}"] .view-line`)
      .first()
      .waitFor();

  const workbench = {
    page,
    /** The inside of Tutti's view. It stays valid across reloads. */
    panel,
    /** The inside of Tutti's editor tab, while exactly one is on screen. */
    tab: page
      .locator(`${webviews}:not([src*="purpose=webviewView"]):visible`)
      .contentFrame()
      .frameLocator('#active-frame'),
    dialog,
    quickInput,
    quickRows,
    textEditor,
    tabs: page.locator('.tabs-container .tab'),
    diff: page.locator('.monaco-diff-editor').filter({ visible: true }),
    notifications: page.locator('.notifications-toasts .notification-list-item'),

    /** Shows Tutti's view, and waits until it has drawn something. */
    async openTutti() {
      const icon = page.locator('.activitybar .action-item', { has: page.locator('a[aria-label^="Tutti"]') });
      let tries = 0;
      await retry(async () => {
        if ((await icon.getAttribute('aria-expanded', BRIEFLY)) !== 'true') await icon.click(BRIEFLY);
        // On a busy machine VS Code can wait for ever for its service worker, and never load Tutti's page at all.
        if (++tries === 6 && !(await panel.locator('#root').count()))
          await workbench.runCommand('Developer: Reload Webviews');
        await panel.locator('body :visible').first().waitFor(BRIEFLY);
      });
      return panel;
    },

    /** By its whole title, like "Tutti: New Chat". */
    runCommand: (title: string) => chooseInPalette(`>${title}`, rowNamed(title)),

    /** Chooses the first row with this text in the open quick pick. */
    pick: (text: string | RegExp) => quickRows.filter({ hasText: text }).first().click(),

    /** Answers the input box whose title or prompt has this text. */
    async answerInput(prompt: string | RegExp, answer: string) {
      await quickInput.filter({ hasText: prompt }).waitFor();
      await quickBox.fill(answer);
      await quickBox.press('Enter');
    },

    /** Clicks a button of the modal dialog, and gives what the dialog said. */
    async answerDialog(button: string) {
      const said = await dialog.locator('.dialog-message-container').innerText();
      await dialog.getByRole('button', { name: button, exact: true }).click();
      return said;
    },

    /** By its path in its root. */
    async openFile(file: string) {
      await chooseInPalette(file, rowNamed(file.split('/').at(-1)));
      await fileShown(file);
    },

    /** Makes the diff the active editor. A preview opens beside what the user has open, and takes no focus. */
    async focusDiff() {
      const itsGroup = page.locator('.editor-group-container', { has: workbench.diff });
      await itsGroup.locator('.tab.active .label-name').first().click();
      await group.locator('.monaco-diff-editor .editor.modified .view-line').first().waitFor();
    },

    /** Types into the active editor: at its `start` or `end`, over `all` of it, or at the `cursor`. */
    async type(text: string, where: 'start' | 'end' | 'all' | 'cursor' = 'end') {
      await textEditor().locator('.native-edit-context, textarea.inputarea').first().focus();
      const key = { start: 'Control+Home', end: 'Control+End', all: 'Control+A' }[where];
      if (key) await page.keyboard.press(key);
      await page.keyboard.type(text);
    },

    /** The lines on screen, which is all of a short file. Drawing lags behind, so use it with `expect.poll`. */
    editorText: (side: 'modified' | 'original' = 'modified') =>
      textEditor(side).evaluate((editor) =>
        [...editor.querySelectorAll('.lines-content > .view-lines > .view-line')]
          .sort((a, b) => a.offsetTop - b.offsetTop)
          .map((line) => line.textContent.replaceAll('\u00a0', ' '))
          .join('\n'),
      ),

    /** Clicks the nth CodeLens with this text, counted from the top. */
    async clickCodeLens(text: string | RegExp, nth = 0) {
      const lenses = page.locator('.codelens-decoration a').filter({ hasText: text, visible: true });
      await lenses.nth(nth).waitFor();
      const tops = await retry(async () => {
        const measured = await lenses.evaluateAll((all) => all.map((lens) => lens.getBoundingClientRect().top));
        // VS Code may draw a lens anew just then, and the old one has no place.
        expect(measured.filter((top) => top > 0)).toHaveLength(Math.max(measured.length, nth + 1));
        return measured;
      });
      await lenses.nth(tops.indexOf(tops.toSorted((a, b) => a - b)[nth])).click();
    },

    /** Clicks a button in the title bar of the active editor. */
    clickEditorAction: (label: string) => group.locator(`.editor-actions a[aria-label^="${label}"]`).click(),

    async reload() {
      await Promise.all([page.waitForEvent('load'), workbench.runCommand('Developer: Reload Window')]);
      await ready();
    },

    /** Changes user settings in a tab of their own: code-server does not notice a write to the file from outside. */
    async changeSettings(changes: object) {
      const saved = () => JSON.parse(fs.readFileSync(settingsFile(profile), 'utf8'));
      const wanted = { ...saved(), ...changes };
      await workbench.runCommand('Preferences: Open User Settings (JSON)');
      await fileShown('settings.json');
      await workbench.type('', 'all');
      await page.keyboard.insertText(JSON.stringify(wanted));
      await page.keyboard.press('Control+S');
      await retry(() => expect(saved()).toEqual(wanted));
      await group.locator('.tab.active:not(.dirty)').click({ button: 'middle' });
    },

    async setTheme(theme: keyof typeof THEMES) {
      const [name, className] = THEMES[theme];
      await workbench.changeSettings({ 'workbench.colorTheme': name });
      await page.locator(`.monaco-workbench.${className}`).waitFor();
    },

    setSidebarWidth: (width: number) =>
      retry(async () => {
        const box = await sidebar.boundingBox();
        await page.mouse.move(box.x + box.width, box.y + 15);
        await page.mouse.down();
        await page.mouse.move(box.x + width, box.y + 15, { steps: 3 });
        await page.mouse.up();
        expect((await sidebar.boundingBox()).width).toBe(width);
      }),

    /** Writes test-results/NAME.png, of the window or a part of it, and gives its path. */
    async screenshot(name: string, part: Page | Locator = page) {
      const path = inCheckout('test-results', `${name.replace(/[^\w-]+/g, '-').slice(0, 120)}.png`);
      await part.screenshot({ path, timeout: 15_000 });
      return path;
    },
  };

  await page.goto(url);
  await ready();
  return workbench;
}
