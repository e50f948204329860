// What a step costs late in a long chat, against early in it.
import { expect, test } from 'vitest';
import { LiveView } from '../src/engine/session/live-view';
import { isSummarising, smallWindow, windowed } from '../test/engine/context/driving';
import { CONSTRAINT, FILES, STEPS, stepAt } from '../test/engine/context/thousand-steps';
import { setUp } from '../test/support/tutti';
import { median, report } from './support/figures';

/** One step is too noisy to compare, and the size of a request swings between compactions. */
const SPAN = 100;

test('1,000 steps on a 32,000-token window', async () => {
  const { model, startEngine } = await setUp({ files: FILES, config: smallWindow() });
  const chat = startEngine({ unattended: 'approve' }).create();
  const view = new LiveView(
    chat.log,
    () => ({ ...chat.choices(), ...chat.offers() }),
    () => {},
  );

  // A step lasts from one request to the next: reply, tool, log, the panel's patches, and the server's own checks.
  const steps = [];
  let last = performance.now();
  model.script = windowed(({ bytes }) => {
    const patchBytes = JSON.stringify(view.takePatches()).length;
    const now = performance.now();
    steps.push({ milliseconds: now - last, bytes, patchBytes });
    last = now;
    return stepAt(steps.length);
  });
  expect(await chat.send(CONSTRAINT)).toMatchObject({ outcome: 'completed', report: 'Finished.' });
  expect(model.requests.at(-1).userText).toContain(CONSTRAINT);

  for (const first of [10, STEPS / 2, STEPS - SPAN]) {
    const span = steps.slice(first, first + SPAN);
    const name = `Long chat, steps ${first} to ${first + SPAN}`;
    // Every fourth step is an edit, and its time is taken when the next request comes.
    const timeOf = (isEdit) =>
      median(span.filter((_, index) => ((first + index) % 4 === 0) === isEdit).map((step) => step.milliseconds));
    report(`${name}: read`, timeOf(false));
    report(`${name}: edit`, timeOf(true));
    report(`${name}: request`, median(span.map(({ bytes }) => bytes)) / 1000, 'KB');
    report(`${name}: sent to the panel`, span.reduce((sum, { patchBytes }) => sum + patchBytes, 0) / SPAN / 1000, 'KB');
  }
  report('Long chat: summary requests', model.requests.filter(isSummarising).length, 'requests');
});
