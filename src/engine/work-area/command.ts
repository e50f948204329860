import { stripVTControlCharacters } from 'node:util';
import type { AgentCommand, WorkArea } from './work-area';

/** Of the start of the output, and again of its end. Endless output costs no more than that. */
const KEPT_CHARACTERS = 1_000_000;
/** The card shows only the last lines. */
const LIVE_CHARACTERS = 2000;

/** Runs a command in a work area, and gives its output and its ending as an agent should read them. */
export async function runCommand(
  area: WorkArea,
  command: Omit<AgentCommand, 'onOutput'>,
  onLive: (text: string) => void,
): Promise<{ exitCode: number | null; text: string }> {
  let head = '';
  let tail = '';
  let gap = '';
  const onOutput = (text: string): void => {
    if (head.length < KEPT_CHARACTERS) head += text;
    else tail += text;
    if (tail.length > 2 * KEPT_CHARACTERS) {
      tail = tail.slice(-KEPT_CHARACTERS);
      gap = '\n[Output past the limit was dropped here.]\n';
    }
    onLive(stripVTControlCharacters(text.slice(-LIVE_CHARACTERS)));
  };
  const { exitCode, timedOut, notes } = await area.run({ ...command, onOutput });

  let ending = exitCode === null ? 'Ended by a signal.' : `Exit code ${exitCode}.`;
  if (timedOut) ending = `Ended at the time limit of ${command.timeoutMs} ms.`;
  else if (command.signal.aborted) ending = 'Stopped before it finished.';
  const output = stripVTControlCharacters(head + gap + tail).trimEnd();
  return { exitCode, text: [output, ...notes, ending].filter(Boolean).join('\n') };
}
