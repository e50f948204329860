import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { ask, clickInPanel, edit } from '../test/editor/chatting';
import { startEditor } from '../test/editor/support/editor';
import { byAgent, calls } from '../test/support/model-server';
import { CLI } from '../test/support/tutti';
import { report } from './support/figures';
import { machineAtRest } from './support/rest';
import { toolSteps } from './support/steps';
import { fillProject } from './support/tree';

const permissions = [{ tool: 'bash', pattern: 'cp *', action: 'allow' }];

// A model that answers at once makes each step share the cores with the drawing of the step before it.
test.each([
  [5000, 500],
  [5000, 0],
  [50_000, 500],
])('tools among %i files in the editor, with a model that takes %i ms', async (files, modelMs) => {
  const paced = (turns) => turns.map((turn) => () => sleep(modelMs, turn));
  let steps: ReturnType<typeof toolSteps>;
  let inTerminal: Map<string, number>;
  const editor = await startEditor({
    // The terminal goes first, since a starting editor would slow it down.
    async prepare({ project, env, model, requestsOf }) {
      steps = toolSteps(fillProject(files, project));
      model.script = byAgent({ STEPS: paced(steps.turns) });
      await promisify(execFile)(process.execPath, [CLI, 'run', '--yes', 'STEPS'], { cwd: project.root, env });
      inTerminal = new Map(steps.gaps(requestsOf('STEPS')));
      project.git('checkout', '.');
      project.git('clean', '--force');
    },
    config: { editingMode: 'apply', permissions },
    settings: { 'git.enabled': false },
  });

  await editor.openTutti();
  await machineAtRest();
  const request = await ask(editor, paced(steps.turns));
  // Looking at the page all the while would take the processor from it.
  await expect.poll(() => editor.requestsOf(request.prompt).length, { timeout: 600_000 }).toBe(steps.turns.length + 1);
  await request.finished();
  for (const [tool, gap] of steps.gaps(editor.requestsOf(request.prompt))) {
    const name = `Step: ${tool} (editor, ${files.toLocaleString('en')} files, ${modelMs} ms model)`;
    report(name, gap);
    report(`${name}, over the terminal's (target 10)`, gap - inTerminal.get(tool));
  }
});

test('an edit to a file of 5 MB, previewed and accepted', async () => {
  const big = Array.from({ length: 100_000 }, (_, line) => `line ${line}: ${'words '.repeat(6)}end\n`).join('');
  const editor = await startEditor({ files: { 'big.txt': big } });
  await editor.openTutti();
  await editor.page.evaluate(() => {
    window.stalls = [0];
    new PerformanceObserver((list) => window.stalls.push(...list.getEntries().map(({ duration }) => duration))).observe(
      { type: 'longtask' },
    );
  });
  const request = await ask(editor, [calls(edit('big.txt', 'line 50000:', 'changed:'))]);
  await editor.diff.getByText('changed:').first().waitFor();
  report('5 MB file: from the reply to its diff on screen', performance.now() - editor.model.requests[0].answeredAt);
  const clickedAt = performance.now();
  await clickInPanel(editor, 'Accept all');
  await request.finished();
  expect(editor.project.read('big.txt') === big.replace('line 50000:', 'changed:')).toBe(true);
  report('5 MB file: from Accept to the next request', editor.model.requests[1].arrivedAt - clickedAt);
  report("5 MB file: the window's longest stall", Math.max(...(await editor.page.evaluate(() => window.stalls))));
});
