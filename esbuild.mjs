import fs from 'node:fs';
import path from 'node:path';
import { rgPath } from '@vscode/ripgrep';
import * as esbuild from 'esbuild';

const development = process.argv.includes('--development');

const shared = { bundle: true, minify: !development, sourcemap: development, outdir: 'dist', logLevel: 'warning' };

const node = {
  ...shared,
  entryPoints: { extension: 'src/extension.ts', cli: 'src/cli/launch.ts', terminal: 'src/cli/main.ts' },
  platform: 'node',
  target: 'node20',
  // The CommonJS build of jsonc-parser loads its parts in a way that cannot be bundled.
  mainFields: ['module', 'main'],
  external: ['vscode', '@vscode/ripgrep', './terminal.js'],
  loader: { '.md': 'text' },
};

const webview = {
  ...shared,
  entryPoints: { webview: 'webview/main.tsx' },
  platform: 'browser',
  target: 'es2022',
  loader: { '.ttf': 'file' },
  assetNames: '[name]',
};

await Promise.all([esbuild.build(node), esbuild.build(webview)]);

// A VSIX has no node_modules, so it carries this platform's ripgrep.
const ripgrep = path.join('dist', path.basename(rgPath));
if (!fs.existsSync(ripgrep)) fs.copyFileSync(rgPath, ripgrep);
