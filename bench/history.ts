// How long a chat takes to open, by its length.
import { expect, test } from 'vitest';
import { LiveView } from '../src/engine/session/live-view';
import { smallWindow } from '../test/engine/context/driving';
import { FILES } from '../test/engine/context/thousand-steps';
import { setUp } from '../test/support/tutti';
import { growChat } from './support/chats';
import { median, millisecondsOf, report } from './support/figures';

const RUNS = 5;

test('a chat of 10,000 events against one of 100', async () => {
  const { model, project, startEngine, cli } = await setUp({ files: FILES, config: smallWindow() });
  const figures = [];
  for (const events of [100, 10_000]) {
    const chat = startEngine({ unattended: 'approve' }).create();
    await growChat(chat, events, { model, project });

    const [warm, cold] = [[], []];
    for (let run = 0; run < RUNS; run++) {
      const chats = startEngine();
      const openInPanel = async () => {
        const opened = await chats.open(chat.id);
        const view = new LiveView(
          opened.log,
          () => ({ ...opened.choices(), ...opened.offers() }),
          () => {},
        );
        expect(JSON.parse(JSON.stringify(view.snapshot())).rows.length).toBeGreaterThan(events / 3);
      };
      warm.push(await millisecondsOf(openInPanel));
      const openInTerminal = async () => expect(await cli(['--session', chat.id])).toMatchObject({ code: 0 });
      cold.push(await millisecondsOf(openInTerminal));
    }
    figures.push({ warm: median(warm), cold: median(cold) });
    report(`Open a chat of ${events} events: log to the panel's snapshot`, median(warm));
    report(`Open a chat of ${events} events: a new terminal process`, median(cold));
  }
  const [short, long] = figures;
  report("10,000 events over 100: the panel's snapshot (target 200)", long.warm - short.warm);
  report('10,000 events over 100: a new terminal process (target 200)', long.cold - short.cold);
  const chats = startEngine();
  report('Search both chats for a word that is in neither', await millisecondsOf(() => chats.search('walrus')));
});
