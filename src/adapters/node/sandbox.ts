// Confines a program with the system's own tool: bubblewrap on Linux, Seatbelt on macOS.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Confinement } from '../../engine/ports/shell';
import type { Program } from './supervisor';

type Launch = Pick<Program, 'file' | 'args'>;

/** Each is replaced by an empty one, since the sockets in them lead to programs that are not confined. */
const SOCKET_FOLDERS = ['/tmp', '/var/tmp', '/run'];
/** Where some systems keep their name resolver and their programs. */
const NEEDED_FROM_RUN = ['/run/systemd/resolve', '/run/current-system'];

export function confine(launch: Launch, cwd: string, confinement: Confinement): Launch {
  const resolved = {
    ...confinement,
    writable: existing(confinement.writable),
    hidden: existing(confinement.hidden),
    readOnly: confinement.readOnly.map(resolve),
  };
  return process.platform === 'darwin' ? inSeatbelt(launch, resolved) : inBubblewrap(launch, cwd, resolved);
}

function resolve(place: string): string {
  const absolute = place.replace(/^~(?=\/|$)/, () => os.homedir());
  return fs.existsSync(absolute) ? fs.realpathSync.native(absolute) : path.resolve(absolute);
}

function existing(places: readonly string[]): string[] {
  return places.map(resolve).filter(fs.existsSync);
}

function inBubblewrap(
  { file, args }: Launch,
  cwd: string,
  { writable, readOnly, hidden, network }: Confinement,
): Launch {
  const hide = (place: string): string[] =>
    fs.statSync(place).isDirectory() ? ['--tmpfs', place] : ['--ro-bind', '/dev/null', place];
  const mounts = [
    ...existing(SOCKET_FOLDERS).map((place) => ({ place, words: ['--tmpfs', place] })),
    ...writable.map((place) => ({ place, words: ['--bind', place, place] })),
    ...[...NEEDED_FROM_RUN, ...readOnly].map((place) => ({ place, words: ['--ro-bind-try', place, place] })),
    ...hidden.map((place) => ({ place, words: hide(place) })),
  ];
  // A mount covers all that was mounted beneath it before.
  mounts.sort((left, right) => left.place.length - right.place.length);
  const namespaces = ['--unshare-all', ...(network ? ['--share-net'] : []), '--die-with-parent', '--cap-drop', 'ALL'];
  const system = ['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc'];
  const setting = ['--setenv', 'TMPDIR', '/tmp', '--chdir', cwd];
  return {
    file: 'bwrap',
    args: [...namespaces, ...system, ...mounts.flatMap(({ words }) => words), ...setting, '--', file, ...args],
  };
}

/** Paths go in as parameters, so that none can be read as part of the profile. The last rule that matches wins. */
export function inSeatbelt({ file, args }: Launch, { writable, readOnly, hidden, network }: Confinement): Launch {
  const parameters: string[] = [];
  const rule = (action: string, place: string): { place: string; text: string } => ({
    place,
    text: `(${action} (subpath (param "P${parameters.push(place)}")))`,
  });
  const rules = [
    ...['/dev', ...existing([os.tmpdir()]), ...writable].map((place) => rule('allow file-read* file-write*', place)),
    ...readOnly.flatMap((place) => [rule('allow file-read*', place), rule('deny file-write*', place)]),
    ...hidden.map((place) => rule('deny file-read-data file-write*', place)),
  ].sort((left, right) => left.place.length - right.place.length);
  const profile = [
    '(version 1) (allow default) (deny file-write*) (deny appleevent-send) (deny lsopen) (deny job-creation)',
    '(deny signal) (allow signal (target same-sandbox))',
    '(deny network*)',
    ...(network ? ['(allow network* (local ip) (remote ip) (literal "/private/var/run/mDNSResponder"))'] : []),
    ...rules.map(({ text }) => text),
  ];
  const definitions = parameters.flatMap((place, index) => ['-D', `P${index + 1}=${place}`]);
  return { file: '/usr/bin/sandbox-exec', args: ['-p', profile.join('\n'), ...definitions, file, ...args] };
}
