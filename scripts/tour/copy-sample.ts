import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { inCheckout } from '../checkout';

/** Makes `folder` a repository with the sample project in it. */
export function copySample(folder: string): void {
  fs.cpSync(inCheckout('scripts/tour/sample'), folder, { recursive: true });
  // Without the user's git configuration, whose hooks and signing have no business here.
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1', GIT_CONFIG_GLOBAL: path.join(folder, 'none') };
  const git = (...args: string[]): unknown => execFileSync('git', args, { cwd: folder, env, stdio: 'pipe' });
  git('init', '--initial-branch=main');
  git('add', '--all');
  git('-c', 'user.name=Tutti', '-c', 'user.email=sample@example.invalid', 'commit', '--message=Split a bill');
}
