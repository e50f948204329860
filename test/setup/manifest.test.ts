import fs from 'node:fs';
import { expect, test } from 'vitest';
import schema from '../../media/config.schema.json';
import { activationEvents, contributes, extensionKind } from '../../package.json';

const read = (file) => fs.readFileSync(new URL(`../../${file}`, import.meta.url), 'utf8');

function undescribed({ properties = {}, items, additionalProperties, anyOf = [] }, at = '') {
  return [
    ...Object.entries(properties).flatMap(([name, inner]) => [
      ...(inner.description ? [] : [at + name]),
      ...undescribed(inner, `${at}${name}.`),
    ]),
    ...[items, additionalProperties, ...anyOf].flatMap((inner) => (inner ? undescribed(inner, `${at}*.`) : [])),
  ];
}

test("the manual's tables have every command and no other, and every key", () => {
  const tables = read('docs/editor.md').split('\n## Commands\n')[1].split('\n## ')[0];
  // Only a table of three columns has keys.
  const rows = [...tables.matchAll(/^\| (?!Command |-)(.*?) *\|(?: (.*?) *\|(?=.*\|))?/gm)];
  const titles = contributes.commands.map(({ title }) => title);
  expect(rows.flatMap(([, names]) => names.split(', ')).sort()).toEqual(titles.sort());
  const keys = rows.flatMap(([, title, key]) => (key ? `${title}: ${key.toLowerCase()}` : []));
  const titleOf = (id) => contributes.commands.find(({ command }) => command === id).title;
  expect(keys.sort()).toEqual(contributes.keybindings.map(({ command, key }) => `${titleOf(command)}: ${key}`).sort());
});

test('every setting has a description, down to its last field', () => {
  expect([...undescribed(schema), ...undescribed(contributes.configuration)]).toEqual([]);
});

test("nothing but Tutti's own views, commands and documents starts it", () => {
  expect(activationEvents.filter((event) => !/^on\w+:tutti[.-]/.test(event))).toEqual([]);
});

test("the walkthrough's pages and commands exist", () => {
  const commands = contributes.commands.map(({ command }) => command);
  for (const { description, media } of contributes.walkthroughs[0].steps) {
    expect(read(media.markdown)).toMatch(/^# /);
    expect(commands).toContain(/\(command:(.*)\)/.exec(description)[1]);
  }
});

test('over SSH or in a container, it runs where the workspace is', () => {
  expect(extensionKind).toEqual(['workspace']);
});
