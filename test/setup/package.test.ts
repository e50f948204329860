import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { listFiles, PackageManager } from '@vscode/vsce';
import { expect, test } from 'vitest';
import manifest from '../../package.json';
import { copyCheckout } from './copy-checkout';

test('the VSIX has all that the extension needs and nothing else, in 6 MB', async () => {
  const checkout = copyCheckout();
  execFileSync('npm', ['run', 'package'], { cwd: checkout.root, stdio: 'pipe' });
  const vsix = `tutti-${process.platform}-${process.arch}-${manifest.version}.vsix`;
  expect(checkout.bytes(vsix).length).toBeLessThanOrEqual(6_000_000);

  const packed = await listFiles({ cwd: checkout.root, packageManager: PackageManager.None });
  const built = fs.readdirSync(checkout.at('dist')).map((name) => `dist/${name}`);
  expect(built.filter((file) => !packed.includes(file))).toEqual(['dist/cli.js', 'dist/terminal.js']);
  expect(packed).toEqual(expect.arrayContaining([manifest.main, manifest.icon, 'dist/rg', 'LICENSE']));
  expect(packed.filter((file) => !/^(dist\/|media\/|LICENSE$|README\.md$|package\.json$)/.test(file))).toEqual([]);
  expect(checkout.read(manifest.main)).not.toMatch(/scripted tour/i);

  // The extension host gains a module loader's `define` as soon as it has decoded a legacy encoding.
  const parse = `globalThis.define = Object.assign(() => {}, { amd: true });
    require('./dist/syntax.js').parse('bash', 'ls').then(({ type }) => process.stdout.write(type));`;
  expect(execFileSync(process.execPath, ['-e', parse], { cwd: checkout.root, encoding: 'utf8' })).toBe('program');

  // The panel's first load is its script and the parts that it imports at once.
  const script = checkout.read('dist/webview.js');
  const atOnce = [...script.matchAll(/(?:from|import)"\.\/(webview-[^"]+)"/g)].map(([, name]) =>
    checkout.read(`dist/${name}`),
  );
  expect(Buffer.byteLength(script + atOnce.join(''))).toBeLessThanOrEqual(400_000);

  const notices = checkout.read('dist/THIRD-PARTY-NOTICES.txt');
  for (const name of ['@anthropic-ai/sdk', '@vscode/ripgrep', 'zod']) expect(notices).toContain(`\n${name}\n\nVersion`);
  expect(notices).not.toContain(checkout.root);
}, 180_000);
