import type { ToolDetail } from '../../protocol/events';
import { following, TimeLimit } from '../stopping';
import type { AgentCommand, WorkArea } from '../work-area/work-area';
import { asShown, CommandOutput } from './output';
import { endsAtPrompt, gaveUpOnPerson, isStuckAtPrompt } from './prompts';
import { CONFINED_HINT } from './sandbox';

/** The card shows only the last lines. */
const LIVE_CHARACTERS = 2000;
/** More than a full-screen program draws at once. */
const EXAMINED_CHARACTERS = 10_000;
/** How long a command may stay silent at a prompt, as a share of its time limit: ten seconds of the usual two minutes. */
const PATIENCE = 1 / 12;

const NEEDS_PERSON =
  'It needs a person at a terminal, so do not run it again as it is. ' +
  'If no option makes it ask nothing, tell the user, who has been offered it to run by hand.';

export const STOPPED = 'Stopped before it finished.';

type Asked = Omit<AgentCommand, 'onOutput'>;

export interface Ending {
  exitCode: number | null;
  /** For the agent. */
  text: string;
  needsPerson?: boolean;
}

export function detailOf(
  { command, cwd }: Pick<Asked, 'command' | 'cwd'>,
  { exitCode, needsPerson }: Ending,
): ToolDetail {
  return { kind: 'command', command, exitCode, ...(needsPerson && { takeover: { command, cwd } }) };
}

function lastOf(output: CommandOutput): string {
  return output.text(Math.max(0, output.length - EXAMINED_CHARACTERS));
}

/** Runs a command in a work area, collecting what it prints, and says how it ended. */
export async function runInto(
  area: WorkArea,
  command: Asked,
  output: CommandOutput,
  onPrinted: (text: string) => void,
): Promise<Ending> {
  const onOutput = (text: string): void => {
    output.add(text);
    onPrinted(text);
  };
  const { exitCode, timedOut, notes } = await area.run({ ...command, onOutput });

  const wantedPerson = timedOut ? endsAtPrompt : gaveUpOnPerson;
  // One that only reads may well print such words, and asks nothing.
  const isSuspect = timedOut || (exitCode !== 0 && !command.signal.aborted && !command.harmless);
  const needsPerson = isSuspect && wantedPerson(command.command, lastOf(output));
  let ending = exitCode === null ? 'Ended by a signal.' : `Exit code ${exitCode}.`;
  if (needsPerson) ending = `${timedOut ? 'Ended while it waited at a prompt.' : ending} ${NEEDS_PERSON}`;
  else if (timedOut) {
    ending = `Ended at the time limit of ${command.timeoutMs} ms. Give a longer timeout, or run a server or watcher with background.`;
  } else if (command.signal.aborted) ending = STOPPED;
  else if (exitCode !== 0 && command.confined) ending += ` ${CONFINED_HINT}`;
  return { exitCode, needsPerson, text: [...notes, ending].join('\n') };
}

/** Runs a command to its end, and gives its output and its ending as an agent should read them. */
export async function runCommand(area: WorkArea, command: Asked, onLive: (text: string) => void): Promise<Ending> {
  const output = new CommandOutput();
  const { controller, release } = following(command.signal);
  const endIfStuck = (): void => {
    if (isStuckAtPrompt(command.command, lastOf(output))) controller.abort(new TimeLimit());
  };
  let silence: NodeJS.Timeout | undefined;
  try {
    const ending = await runInto(area, { ...command, signal: controller.signal }, output, (printed) => {
      silence = silence?.refresh() ?? setTimeout(endIfStuck, command.timeoutMs * PATIENCE);
      onLive(asShown(printed.slice(-LIVE_CHARACTERS)));
    });
    return { ...ending, text: [output.text().trimEnd(), ending.text].filter(Boolean).join('\n') };
  } finally {
    clearTimeout(silence);
    release();
  }
}
