import type { Blobs } from '../ports';
import { count } from '../wording';

export const MOST_OUTPUT_LINES = 2000;
export const MOST_OUTPUT_CHARACTERS = 50_000;

/** Room for a tool's own closing remark, so that output cut to the limits above is not cut again. */
const SLACK = 1.02;

/** Keeps the head and the tail of a long output, and tells the model where the whole is. */
export function boundOutput(text: string, blobs: Blobs): string {
  const lines = text.split('\n');
  if (text.length <= MOST_OUTPUT_CHARACTERS * SLACK && lines.length <= MOST_OUTPUT_LINES * SLACK) return text;
  const head = lines
    .slice(0, MOST_OUTPUT_LINES / 4)
    .join('\n')
    .slice(0, MOST_OUTPUT_CHARACTERS / 4);
  const tail = lines
    .slice(-MOST_OUTPUT_LINES / 4)
    .join('\n')
    .slice(-MOST_OUTPUT_CHARACTERS / 4);
  const whole = blobs.pathOf(blobs.put(Buffer.from(text)));
  return `${head}\n\n[The middle is left out. All ${count(lines.length, 'line')} are in ${whole}: grep it, or read it in pages.]\n\n${tail}`;
}
