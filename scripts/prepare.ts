// npm runs this after an install in the checkout, before a pack, and in its own clone for an install from git.
import fs from 'node:fs';
import path from 'node:path';
import { name } from '../package.json';
import { build, inCheckout } from './checkout';

/**
 * For `npm install --global git+…`, npm prepares its clone with a second install that is global too. That one swaps the
 * folder where the package is about to be unpacked, dependencies and all, for a link to the short-lived clone.
 */
function restoreInstallFolder(): void {
  const { _PACOTE_NO_PREPARE_: inClone, npm_config_global_prefix: prefix } = process.env;
  if (!inClone || !prefix) return;
  const installed = path.join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', name);
  if (!fs.existsSync(installed) || !fs.lstatSync(installed).isSymbolicLink()) return;
  if (fs.realpathSync(installed) !== fs.realpathSync(inCheckout())) return;
  fs.unlinkSync(installed);
  const lock: { packages: Record<string, { dev?: boolean }> } = JSON.parse(
    fs.readFileSync(inCheckout('package-lock.json'), 'utf8'),
  );
  for (const [place, { dev }] of Object.entries(lock.packages)) {
    const needed = place && !dev && fs.existsSync(inCheckout(place));
    if (needed) fs.cpSync(inCheckout(place), path.join(installed, place), { recursive: true });
  }
}

build();
restoreInstallFolder();
