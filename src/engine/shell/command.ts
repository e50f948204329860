import type { AgentCommand, WorkArea } from '../work-area/work-area';
import { asShown, CommandOutput } from './output';
import { CONFINED_HINT } from './sandbox';

/** The card shows only the last lines. */
const LIVE_CHARACTERS = 2000;

type Asked = Omit<AgentCommand, 'onOutput'>;

export interface Ending {
  exitCode: number | null;
  /** For the agent. */
  text: string;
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

  let ending = exitCode === null ? 'Ended by a signal.' : `Exit code ${exitCode}.`;
  if (timedOut) {
    ending = `Ended at the time limit of ${command.timeoutMs} ms. Give a longer timeout, or run a server or watcher with background.`;
  } else if (command.signal.aborted) ending = 'Stopped before it finished.';
  else if (exitCode !== 0 && command.confined) ending += ` ${CONFINED_HINT}`;
  return { exitCode, text: [...notes, ending].join('\n') };
}

/** Runs a command to its end, and gives its output and its ending as an agent should read them. */
export async function runCommand(area: WorkArea, command: Asked, onLive: (text: string) => void): Promise<Ending> {
  const output = new CommandOutput();
  const { exitCode, text } = await runInto(area, command, output, (printed) =>
    onLive(asShown(printed.slice(-LIVE_CHARACTERS))),
  );
  return { exitCode, text: [output.text().trimEnd(), text].filter(Boolean).join('\n') };
}
