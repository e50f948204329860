import { expect, test } from 'vitest';
import { ask, clickInPanel, edit } from '../test/editor/chatting';
import { startEditor } from '../test/editor/support/editor';
import { calls } from '../test/support/model-server';
import { report } from './support/figures';
import { toolSteps } from './support/steps';
import { fillProject } from './support/tree';

const permissions = [{ tool: 'bash', pattern: 'cp *', action: 'allow' }];

test.each([5000, 50_000])('tools among %i files, in the editor', async (files) => {
  const editor = await startEditor({
    prepare: ({ project }) => fillProject(files, project),
    config: { editingMode: 'apply', permissions },
    settings: { 'git.enabled': false },
  });
  const steps = toolSteps(editor.project);
  const request = await ask(editor, steps.turns);
  await request.finished();
  for (const [tool, gap] of steps.gaps(editor.requestsOf(request.prompt)))
    report(`Step: ${tool} (editor, ${files.toLocaleString('en')} files)`, gap);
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
