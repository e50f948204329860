import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { Secrets } from '../../engine/ports/mcp';
import { type Home, writePrivateFile } from './home';

/** For the terminal, which has no secret storage: one file for each secret, that only the user can read. */
export function secretFiles(home: Home): Secrets {
  const fileOf = (key: string): string =>
    path.join(home.folder, 'secrets', createHash('sha256').update(key).digest('hex'));
  return {
    get: async (key) => (fs.existsSync(fileOf(key)) ? fs.readFileSync(fileOf(key), 'utf8') : undefined),
    set: async (key, value) =>
      value === undefined ? fs.rmSync(fileOf(key), { force: true }) : writePrivateFile(fileOf(key), value),
  };
}
