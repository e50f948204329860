// Pictures for a person to look at, and what can be checked of a layout without one.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import { expect } from 'vitest';

const AXE = fs.readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

/** Each change of theme takes seconds, so the other themes are pictured only with TUTTI_ALL_THEMES=1. */
const OTHER_THEMES = process.env.TUTTI_ALL_THEMES ? ['dark', 'high-contrast', 'light'] : [];

export async function pictureThemes(editor, name) {
  const tooWide = await editor.panel
    .locator('main, .dock, .composer-bar, .row')
    .evaluateAll((all) => all.filter((part) => part.scrollWidth > part.clientWidth).map((part) => part.className));
  expect(tooWide).toEqual([]);
  await editor.screenshot(name);
  await expectAccessible(editor);
  for (const theme of OTHER_THEMES) {
    await editor.setTheme(theme);
    await editor.screenshot(`${name} ${theme}`);
    await expectAccessible(editor);
  }
}

/** axe finds nothing serious in any of Tutti's pages that is open. */
async function expectAccessible({ page }) {
  let passed = 0;
  for (const frame of page.frames()) {
    if (
      !(await frame
        .locator('#root[data-screen] main')
        .count()
        .catch(() => 0))
    )
      continue;
    if (!(await frame.evaluate('"axe" in window'))) await frame.evaluate(AXE);
    // The page is transparent, and axe would take what is behind it for white.
    await frame.locator('#root').evaluate((root) => {
      const part = root.dataset.screen === 'chat' ? 'sideBar' : 'editor';
      document.body.style.background = `var(--vscode-${part}-background)`;
    });
    const { violations, passes } = await frame.evaluate('axe.run(document, { iframes: false })');
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    expect
      .soft(serious.flatMap(({ nodes }) => nodes.map((node) => `${node.html}: ${node.failureSummary}`)))
      .toEqual([]);
    passed += passes.length;
  }
  expect(passed).toBeGreaterThan(10);
}
