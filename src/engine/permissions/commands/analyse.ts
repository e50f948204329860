import path from 'node:path';
import type { Seat } from '../../agent/run';
import type { Analysis } from './analysis';
import { guardedIn } from './guarded';
import type { Surroundings } from './surroundings';

/** What the command would do in the agent's work area. `cwd` is absolute. */
export async function analyseCommand(seat: Seat, command: string, cwd: string): Promise<Analysis> {
  const { area } = seat;
  const { shell, files, git } = seat.chat.host.ports;
  const around: Surroundings = {
    dialect: shell.dialect,
    path,
    home: seat.chat.host.ports.userHome,
    parse: (dialect, text) => shell.parse(dialect, text),
    realPath: (file) => files.realPath(file),
    info: (file) => area.info(file),
    list: (folder) => area.list(folder),
    guardedIn: (folder, sweep) => guardedIn(seat, folder, sweep),
    gitStartsPrograms: async (folder) => git.startsPrograms(await files.realPath(folder)),
    topOf: async (folder) => git.topOf(await files.realPath(folder)),
    // A private copy has a repository of its own.
    trackedIn: async (folder, pathspecs) => (area.isPrivate ? undefined : git.tracked(folder, pathspecs)),
  };
  const { analyse } = await import('./script');
  return analyse(around, command, cwd);
}
