// From the server's writing a token to the frame that shows it. The server and the browser share this machine's clock.
import { expect, test } from 'vitest';
import { ask, clickInPanel, composerOf, heldTurn } from '../test/editor/chatting';
import { startEditor } from '../test/editor/support/editor';
import { call, calls } from '../test/support/model-server';
import { percentile, report } from './support/figures';

const AGENTS = 8;
const TOKENS = 600;
const PAUSE_MS = 15;
const TYPED = 'and keep the old names working too';

/** The server sends 16 characters at a time, so each number with the 10 characters after it is one token. */
const tokensWith = (after) =>
  Array.from({ length: TOKENS }, (_, index) => `t${`${index}`.padStart(4, '0')} ${after(index)}`).join('');
const REPLIES = [
  ['prose', tokensWith((index) => (index % 20 === 19 ? '`a code`\n\n' : 'more text '))],
  ['one code block', `\`\`\`typescript  \n${tokensWith((index) => (index % 2 ? "= f('a');\n" : '= 12; let '))}`],
];

/** Runs in the panel. */
function record(body) {
  window.shownAt = [];
  window.keyDelays = [];
  const afterPaint = (then) => requestAnimationFrame(() => setTimeout(then));
  new MutationObserver(() => {
    const shown = [...body.querySelectorAll('.transcripts > :not(.covered)')].map((part) => part.textContent).join();
    const latest = Number(shown.match(/(?<=t)\d{4}/g)?.at(-1) ?? -1);
    afterPaint(() => {
      while (window.shownAt.length <= latest) window.shownAt.push(Date.now());
    });
  }).observe(body, { subtree: true, childList: true, characterData: true });
  body.addEventListener('keydown', ({ timeStamp }) =>
    afterPaint(() => window.keyDelays.push(performance.now() - timeStamp)),
  );
}

test.each(REPLIES)(`${AGENTS} agents stream %s while the user reads one of them and types`, async (kind, text) => {
  const editor = await startEditor({ files: { 'a.txt': '' }, config: { concurrency: { default: AGENTS } } });
  const briefs = Array.from({ length: AGENTS }, (_, index) => `Part ${index}.`);
  const sentAt = [];
  const noteToken = (piece) => /"t\d{4} /.test(piece) && sentAt.push(Date.now());
  const turns = briefs.map((_, index) => heldTurn({ text, pauseMs: PAUSE_MS, onPiece: index ? undefined : noteToken }));
  await ask(
    editor,
    [calls(...briefs.map((description) => call('task', { agent: 'researcher', description })))],
    Object.fromEntries(briefs.map((brief, index) => [brief, [turns[index].turn]])),
  );
  await expect.poll(() => editor.model.open).toBe(AGENTS);
  await clickInPanel(editor, 'Steer researcher 1');
  await editor.panel.getByRole('button', { name: 'Back to commander' }).waitFor();
  await composerOf(editor).click();
  const body = editor.panel.locator('body');
  await body.evaluate(record);

  for (const turn of turns) turn.release();
  await editor.page.keyboard.type(TYPED, { delay: (TOKENS * PAUSE_MS) / TYPED.length });
  await expect.poll(() => body.evaluate(() => window.shownAt.length), { timeout: 300_000 }).toBe(TOKENS);
  const { shownAt, keyDelays } = await body.evaluate(() => ({ shownAt: window.shownAt, keyDelays: window.keyDelays }));
  expect([sentAt.length, keyDelays.length]).toEqual([TOKENS, TYPED.length]);

  const delays = sentAt.map((time, index) => shownAt[index] - time);
  report(`Token to screen, ${AGENTS} agents streaming ${kind}: median`, percentile(delays, 0.5));
  report(`Token to screen, ${AGENTS} agents streaming ${kind}: p95 (target 50)`, percentile(delays, 0.95));
  report('Key to screen meanwhile: p95', percentile(keyDelays, 0.95));
});
