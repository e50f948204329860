import { requestAside } from '../agent/request';
import type { Run } from '../agent/run';
import type { Message } from '../ports/models';
import { Overflow } from '../problem';
import { textOf } from '../session/blocks';
import { plainText } from './plain-text';
import instructions from './prompts/summarising.md';
import { BYTES_PER_TOKEN } from './tokens';
import { firstBytes } from './truncate';

/** Of each call and result. The agent's own words about them say most of what they held. */
const MOST_RESULT_BYTES = 1500;
const SMALLEST_PIECE_BYTES = 4000;
const WORDS_PER_TOKEN = 0.5;

interface Summary {
  text: string;
  /** What the model gave as the user's standing instructions. Nobody has checked them yet. */
  quotes: string[];
}

interface Job {
  messages: readonly Message[];
  earlier: string;
  focus: string;
  /** In estimated tokens: what one request may hold of the record, and how long the summary should be. */
  pieceTokens: number;
  summaryTokens: number;
}

/**
 * Has the agent's model summarise messages from their plain text, so that no signed thinking is sent out of place.
 * A record that is too long for one request goes in pieces. Gives nothing if the model wrote no whole summary.
 */
export async function summarise(run: Run, job: Job): Promise<Summary | undefined> {
  const summary: Summary = { text: job.earlier, quotes: [] };
  let record = job.messages.map((message) => plainText(message, MOST_RESULT_BYTES)).join('\n\n');
  let pieceBytes = Math.max(SMALLEST_PIECE_BYTES, job.pieceTokens * BYTES_PER_TOKEN);
  while (record) {
    const piece = firstBytes(record, pieceBytes);
    let answer: string;
    try {
      answer = await ask(run, promptFor(job, summary.text, piece));
    } catch (error) {
      pieceBytes = Buffer.byteLength(piece) / 2;
      if (error instanceof Overflow && pieceBytes >= SMALLEST_PIECE_BYTES) continue;
      throw error;
    }
    const quoted = /<quote>(.*?)<\/quote>/gs;
    summary.quotes.push(...[...answer.matchAll(quoted)].map(([, quote = '']) => quote.trim()));
    summary.text = answer.replace(quoted, '').trim();
    if (!summary.text) return undefined;
    record = record.slice(piece.length);
  }
  return summary;
}

function promptFor({ focus, summaryTokens }: Job, earlier: string, record: string): string {
  const sections = [
    earlier && `<earlier_summary>\n${earlier}\n</earlier_summary>`,
    `<record>\n${record}\n</record>`,
    focus && `The user wants the summary to attend to this: ${focus}`,
    `Write the summary, in at most ${Math.ceil(summaryTokens * WORDS_PER_TOKEN)} words.`,
  ];
  return sections.filter(Boolean).join('\n\n');
}

async function ask(run: Run, text: string): Promise<string> {
  const { blocks, stop } = await requestAside(run, {
    system: instructions.trim(),
    messages: [{ role: 'user', parts: [{ type: 'text', text }] }],
  });
  return stop === 'complete' ? textOf(blocks) : '';
}
