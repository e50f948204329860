import type { Host } from '../engine/host';
import { listOf } from '../engine/wording';
import { count } from '../protocol/count';
import { Keyboard } from './keyboard';
import { print, tell } from './output';

/** Says what was skipped, now and whenever more is. */
export function tellSkipped({ ports: { trust }, paths }: Host): void {
  const told = new Set<string>();
  const tellNews = (): void => {
    const news = trust.waiting().filter(({ id }) => !told.has(id));
    for (const { id } of news) told.add(id);
    const names = listOf(news.map(({ part, file }) => `${part} in ${paths.label(file)}`));
    if (news.length) tell(`Skipped until you approve it: ${names}. To review it: tutti trust`, 'yellow');
  };
  trust.subscribe((change) => change === 'skipped' && tellNews());
  tellNews();
}

/** `tutti trust` and `/trust`: shows all that waits, and approves exactly that. With a keyboard it asks first. */
export async function reviewTrust(host: Host, keyboard?: Keyboard): Promise<number> {
  const { trust, setup, settings } = host.ports;
  setup.refresh();
  setup.current();
  settings();
  const waiting = trust.waiting();
  if (!waiting.length) {
    print('Nothing in this folder waits for your approval.');
    return 0;
  }
  const show = (): void => {
    for (const { file, part, effect, content } of waiting)
      print(`${host.paths.label(file)}: ${part}. It ${effect}.\n${content.replace(/^/gm, '    ')}`);
  };
  if (keyboard) {
    const answer = await keyboard.answer('Trust all of this? [y]es or [n]o: ', new AbortController().signal, show);
    if (!/^\s*y(es)?\s*$/i.test(answer ?? '')) {
      print('Nothing was approved.');
      return 1;
    }
  } else show();
  trust.approve(waiting.map(({ id }) => id));
  print(`Approved ${count(waiting.length, 'item')}. Whatever changes in them will need your approval again.`);
  return 0;
}

export async function trustFromShell(host: Host): Promise<number> {
  if (!process.stdin.isTTY) return reviewTrust(host);
  const keyboard: Keyboard = new Keyboard({ reads: true, prompt: '', onInterrupt: () => keyboard.close() });
  return reviewTrust(host, keyboard).finally(() => keyboard.close());
}

export function revokeTrust({ ports: { trust, roots } }: Host): number {
  print(`Took back ${count(trust.revoke(roots[0].path), 'approval')}.`);
  return 0;
}
