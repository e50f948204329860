// From the click in the history to the frame that shows the chat's last words.
import { test } from 'vitest';
import { terminalPorts } from '../src/cli/terminal-host';
import { Chats } from '../src/engine/chats';
import { Host } from '../src/engine/host';
import { startEditor } from '../test/editor/support/editor';
import { smallWindow } from '../test/engine/context/driving';
import { FILES } from '../test/engine/context/thousand-steps';
import { growChat } from './support/chats';
import { median, report } from './support/figures';

const RUNS = 5;
const SIZES = [100, 10_000];

async function storeChats(world) {
  const { ports } = terminalPorts(world.project.root, world.env);
  const chats = new Chats(new Host(ports, 'approve'));
  for (const events of SIZES) {
    const chat = chats.create();
    await growChat(chat, events, world);
    await chats.rename(chat.id, `${events} events`);
  }
  await chats.close();
  ports.dispose();
}

/** Runs in the panel. */
async function timeOpening(button) {
  const start = performance.now();
  const isShown = () =>
    [...document.querySelectorAll('.transcripts p')].some(
      (line) => line.textContent === 'That was all.' && line.checkVisibility({ visibilityProperty: true }),
    );
  button.click();
  do await new Promise(requestAnimationFrame);
  while (!isShown());
  return performance.now() - start;
}

test('a chat of 10,000 events against one of 100, in the editor', async () => {
  const editor = await startEditor({ files: FILES, config: smallWindow(), prepare: storeChats });
  await editor.openTutti();
  const [short, long] = SIZES.map((events) => ({ events, times: [], elements: 0 }));
  for (let run = 0; run < RUNS; run++) {
    // Each takes the other's place, so each is read from disk every time.
    for (const chat of [short, long]) {
      await editor.runCommand('Tutti: Show History');
      chat.times.push(await editor.panel.getByTitle(`${chat.events} events`, { exact: true }).evaluate(timeOpening));
      chat.elements = await editor.panel.locator('body').evaluate((body) => body.querySelectorAll('*').length);
    }
  }
  for (const { events, times, elements } of [short, long]) {
    report(`Open a chat of ${events} events: click to screen`, median(times));
    report(`Open a chat of ${events} events: size of the page`, elements, 'elements');
  }
  report('10,000 events over 100: click to screen (target 200)', median(long.times) - median(short.times));
  report('10,000 events over 100: the first time in a window (target 200)', long.times[0] - short.times[0]);
});
