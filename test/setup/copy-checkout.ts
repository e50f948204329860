import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { inCheckout } from '../../scripts/checkout';
import { makeProject } from '../support/project';

/** What a clone would hold, with uncommitted work. A build in it leaves alone the `dist` that other tests run. */
export function copyCheckout({ installed = true } = {}) {
  const copy = makeProject();
  const args = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  const files = execFileSync('git', args, { cwd: inCheckout(), encoding: 'utf8' }).split('\0');
  for (const file of files.filter((name) => name && fs.existsSync(inCheckout(name)))) {
    fs.cpSync(inCheckout(file), copy.at(file));
  }
  if (installed) fs.symlinkSync(inCheckout('node_modules'), copy.at('node_modules'), 'junction');
  return copy;
}
