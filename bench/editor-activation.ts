// VS Code's own figure for Tutti: the time to load its code and to run `activate`.
import { expect, test } from 'vitest';
import { startEditor } from '../test/editor/support/editor';
import { median, report } from './support/figures';
import { machineAtRest } from './support/rest';

const RUNS = 5;

test('activation, and nothing before it is asked for', async () => {
  const editor = await startEditor({ files: { 'a.ts': 'export {};\n' } });
  const running = editor.page.locator('.runtime-extensions-editor .extension');
  const tutti = running.filter({ hasText: 'Tutti' });
  const times = [];
  for (let run = 0; run < RUNS; run++) {
    await editor.openFile('a.ts');
    await editor.runCommand('Developer: Show Running Extensions');
    await running.first().waitFor();
    expect(await tutti.count()).toBe(0);
    // A window and a TypeScript server that are still starting would take most of the cores.
    await machineAtRest();
    await editor.openTutti();
    const figure = tutti.locator('.activation-time').filter({ hasText: /\d+ms/ });
    times.push(Number(/(\d+)ms/.exec(await figure.innerText())[1]));
    await editor.runCommand('View: Show Explorer');
    await editor.runCommand('View: Close All Editors');
    await editor.reload();
  }
  report('Activation, code loading included (target 100)', median(times.slice(1)));
  report('Activation, the first after an install (target 100)', times[0]);
});
