import { spawnSync } from 'node:child_process';
import path from 'node:path';

/** A path in the checkout. This file is one folder down both as source and in a bundle under `build/`. */
export function inCheckout(...parts: string[]): string {
  return path.resolve(import.meta.dirname, '..', ...parts);
}

/** Where the VSIX is installed, once, for all editor tests. */
export const TEST_PROFILE = inCheckout('build', 'test-profile');

/** Runs a JavaScript file of the checkout, and ends this process too if it fails. */
function runOrExit(file: string, args: string[]): void {
  const { status } = spawnSync(process.execPath, [inCheckout(file), ...args], { cwd: inCheckout(), stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

export function build(...flags: string[]): void {
  runOrExit('esbuild.mjs', flags);
}

export function runTests(project: string, args: string[]): void {
  runOrExit('node_modules/vitest/vitest.mjs', ['run', '--project', project, ...args]);
}
