// Run by `npm run screenshots`, and not with the tests.
import { test } from 'vitest';
import { inCheckout } from '../../scripts/checkout';
import { copySample } from '../../scripts/tour/copy-sample';
import { nextBeat } from '../../scripts/tour/player';
import { TOUR } from '../../scripts/tour/script';
import { clickInPanel, send, startAfresh } from './chatting';
import { startEditor } from './support/editor';

test("the README's pictures", async () => {
  const editor = await startEditor({
    prepare: ({ project }) => copySample(project.root),
    roots: { 'split-the-bill': {} },
    settings: {
      'workbench.colorTheme': 'Dark Modern',
      'breadcrumbs.enabled': false,
      'diffEditor.renderSideBySide': false,
      'editor.wordWrap': 'on',
      'diffEditor.renderGutterMenu': false,
    },
  });
  const { page, panel, project, model } = editor;
  model.script = (request) => {
    const { say, calls } = nextBeat(TOUR, project.root, request);
    return { text: say, calls };
  };
  async function picture(name) {
    await editor.runCommand('Notifications: Clear All Notifications');
    await page.mouse.move(0, 0);
    // While it waits to click, Playwright scrolls the frame that VS Code puts around the panel.
    for (const frame of page.frames())
      await frame.locator(':has(iframe)').evaluateAll((all) => all.map((around) => around.scrollTo(0, 0)));
    await page.screenshot({ path: inCheckout('media', 'screenshots', `${name}.png`), animations: 'disabled' });
  }

  await page.setViewportSize({ width: 1440, height: 900 });
  await editor.openTutti();
  await editor.setSidebarWidth(470);
  await send(editor, 'The shares of a bill do not add up. Find out why, and fix it.');
  await editor.diff.getByText('Accept').first().waitFor();
  await picture('main-job');

  await clickInPanel(editor, 'Accept all');
  await clickInPanel(editor, 'Allow');
  await panel.getByText('Send any message for the second part:', { exact: true }).waitFor();
  await startAfresh(editor);
  await send(editor, 'Add discounts, refuse an empty table, and tidy up the receipt.');
  await clickInPanel(editor, 'Allow');
  await panel.getByRole('button', { name: 'Accept all' }).waitFor();
  await editor.runCommand('Tutti: Show Plan Graph');
  await editor.tab.getByText('Use all three in the receipt').first().waitFor();
  await picture('plan');
});
