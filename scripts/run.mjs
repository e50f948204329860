// Runs scripts/NAME.ts. This one file is plain JavaScript, because on a fresh clone nothing is installed yet.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';

const root = path.resolve(import.meta.dirname, '..');

function packagesIn(lockFile) {
  const file = path.join(root, lockFile);
  return fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')).packages : {};
}

function dependenciesAreCurrent() {
  const installed = packagesIn('node_modules/.package-lock.json');
  return Object.entries(packagesIn('package-lock.json')).every(
    ([place, { version, optional }]) => !place || (installed[place] ? installed[place].version === version : optional),
  );
}

// The name is taken out, so that the script finds its own arguments in the usual place.
const [name = ''] = process.argv.splice(2, 1);
const source = path.join(root, 'scripts', `${name}.ts`);
if (!fs.existsSync(source)) {
  console.error(`There is no scripts/${name}.ts. Usage: node scripts/run.mjs NAME [ARGUMENTS]`);
  process.exit(2);
}

if (!dependenciesAreCurrent()) {
  console.error('Installing dependencies…');
  // A global install from git hands its own options down to this one.
  const command = 'npm ci --global=false --include=dev --ignore-scripts --no-audit --no-fund';
  if (spawnSync(command, { cwd: root, shell: true, stdio: 'inherit' }).status !== 0) process.exit(1);
}

const esbuild = await import('esbuild');
const { markdownForEsbuild } = await import('./markdown-modules.mjs');
const bundle = path.join(root, 'build', `${name}.mjs`);
await esbuild.build({
  entryPoints: [source],
  outfile: bundle,
  bundle: true,
  platform: 'node',
  format: 'esm',
  mainFields: ['module', 'main'],
  plugins: [markdownForEsbuild],
  // These find files of their own beside themselves.
  external: ['@vscode/ripgrep', '@vscode/vsce', 'esbuild', 'playwright-core'],
  // For the CommonJS libraries in the bundle.
  banner: { js: "const require = (await import('node:module')).createRequire(import.meta.url);" },
  logLevel: 'warning',
});
await esbuild.stop();
await import(pathToFileURL(bundle).href);
