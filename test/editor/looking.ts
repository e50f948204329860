// Pictures for a person to look at, and what can be checked of a layout without one.
import { expect } from 'vitest';

/** Each change of theme takes seconds, so the other themes are pictured only with TUTTI_ALL_THEMES=1. */
const OTHER_THEMES = process.env.TUTTI_ALL_THEMES ? ['dark', 'high-contrast', 'light'] : [];

export async function pictureThemes(editor, name, check = async () => {}) {
  const tooWide = await editor.panel
    .locator('main, .dock, .composer-bar, .row')
    .evaluateAll((all) => all.filter((part) => part.scrollWidth > part.clientWidth).map((part) => part.className));
  expect(tooWide).toEqual([]);
  await editor.screenshot(name);
  await check();
  for (const theme of OTHER_THEMES) {
    await editor.setTheme(theme);
    await editor.screenshot(`${name} ${theme}`);
    await check();
  }
}
