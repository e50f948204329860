import type { Seat } from '../../agent/run';
import type { Analysis } from './analysis';

/** `cwd` is absolute. */
export async function analyseCommand(_seat: Seat, command: string, _cwd: string): Promise<Analysis> {
  const unclear = 'It could not be parsed.';
  return { parts: [{ text: command, words: [command], unclear, onlyReads: false, reads: [], writes: [] }] };
}
