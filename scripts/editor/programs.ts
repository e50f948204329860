import fs from 'node:fs';
import path from 'node:path';

export const GET_CHROMIUM = 'Install Chromium or Chrome, or name its program in the variable CHROMIUM.';

export function onPath(name: string): string | undefined {
  const file = process.platform === 'win32' ? `${name}.cmd` : name;
  const folders = (process.env.PATH ?? '').split(path.delimiter).filter(Boolean);
  return folders.map((folder) => path.join(folder, file)).find((candidate) => fs.existsSync(candidate));
}

export function findChromium(): string | undefined {
  return process.env.CHROMIUM || ['chromium', 'chromium-browser', 'google-chrome'].map(onPath).find(Boolean);
}
