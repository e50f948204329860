import { type Attached, type Chip, MOST_CHIPS } from '../../protocol/chips';
import { chipLabel, distinctChips, mentionsIn } from '../../protocol/mentions';
import type { Seat } from '../agent/run';
import { BYTES_PER_TOKEN } from '../context/tokens';
import { firstBytes } from '../context/truncate';
import { messageOf } from '../problem';
import { defused } from '../wording';
import { type Content, contentOf } from './contents';

/** Of all that goes with one message. */
const MOST_BYTES = 120_000;
const LARGEST_SHARE_OF_WINDOW = 0.4;
/** Pasted logs and code are full of words that start with `@`, and each costs a look at the disk. */
const MOST_MENTIONS_TRIED = 200;

const CUT = 'It was cut short, since the message has no more room.';

export function hasAnythingToAttach(text: string, chips: readonly Chip[]): boolean {
  return chips.length > 0 || mentionsIn(text).length > 0;
}

/** Looks up a message's chips and mentions. What cannot be had does not hold the message up: both sides are told why. */
export async function attach(seat: Seat, text: string, chips: readonly Chip[]): Promise<Attached[] | undefined> {
  const given = distinctChips(chips);
  const all = distinctChips([...given, ...(await mentionedIn(seat, text))]);
  const { contextWindow, images } = seat.chat.host.models.facts(seat.model);
  let room = Math.min(MOST_BYTES, Math.floor(contextWindow * LARGEST_SHARE_OF_WINDOW * BYTES_PER_TOKEN));

  const attached: Attached[] = [];
  for (const [index, chip] of all.slice(0, MOST_CHIPS).entries()) {
    seat.signal.throwIfAborted();
    let content: Content = await contentOf(seat, chip).catch((error) => ({ text: '', problem: messageOf(error) }));
    if (Buffer.byteLength(content.text) > room)
      content = { ...content, text: firstBytes(content.text, room), saw: undefined, problem: CUT };
    if (content.attachment && !images) content = { ...content, problem: `${seat.model} cannot see images or PDFs.` };
    room -= Buffer.byteLength(content.text);
    attached.push({ ...content, chip, mentioned: index >= given.length, text: framed(chip, content) });
  }
  seat.signal.throwIfAborted();
  return attached.length ? attached : undefined;
}

/** A mention of a path that does not exist is just a word, as in `@types/node`. */
async function mentionedIn({ chat: { host }, area }: Seat, text: string): Promise<Chip[]> {
  const exists = (chip: Chip): Promise<boolean> | true =>
    chip.kind !== 'file' ||
    host.paths
      .resolve(chip.path)
      .then(({ file }) => area.info(file))
      .then(Boolean, () => false);
  const found = await Promise.all(
    mentionsIn(text)
      .slice(0, MOST_MENTIONS_TRIED)
      .map(async (meanings) => {
        for (const chip of meanings) if (await exists(chip)) return [chip];
        return [];
      }),
  );
  return found.flat();
}

function framed(chip: Chip, { text, problem }: Content): string {
  const body = defused([text, problem && `[${problem}]`].filter(Boolean).join('\n'));
  const name = JSON.stringify(defused(chipLabel(chip)));
  return `<attached name=${name}>\n${body.replace(/<(?=\/attached>)/g, '&lt;')}\n</attached>`;
}
