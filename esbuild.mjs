import fs from 'node:fs';
import path from 'node:path';
import { rgPath } from '@vscode/ripgrep';
import * as esbuild from 'esbuild';
import { markdownForEsbuild } from './scripts/markdown-modules.mjs';

const development = process.argv.includes('--development');

const shared = {
  bundle: true,
  minify: !development,
  sourcemap: development,
  outdir: 'dist',
  logLevel: 'warning',
  metafile: true,
};

/** By the name of their file. Both hosts share one copy of each, which neither parses until it is used. */
const APART = {
  mcp: '@modelcontextprotocol/client',
  anthropic: './src/adapters/providers/anthropic-sdk',
  iconv: 'iconv-lite',
  'ai-sdk': './src/adapters/providers/ai-sdk-packages',
};

const librariesApart = {
  name: 'libraries-apart',
  setup(build) {
    for (const [name, source] of Object.entries(APART)) {
      const filter = new RegExp(`^${source.replace(/^\..*\//, './')}$`);
      build.onResolve({ filter }, ({ kind }) =>
        kind === 'entry-point' ? undefined : { path: name, namespace: 'apart' },
      );
    }
    // By `require`, since a real `import()` would first scan the whole file for its exports.
    build.onLoad({ filter: /./, namespace: 'apart' }, ({ path: name }) => ({
      contents: `module.exports = require('./${name}.js');`,
    }));
    build.onResolve({ filter: /./, namespace: 'apart' }, () => ({ external: true }));
  },
};

/** Each file that imports one of these whole would get its own copy of all the exports, made while Tutti starts. */
const importedOnce = {
  name: 'imported-once',
  setup(build) {
    build.onResolve({ filter: /^(vscode|node:(fs|os|path))$/ }, ({ path: name, kind, namespace }) =>
      kind === 'import-statement' && namespace !== 'once' ? { path: name, namespace: 'once' } : undefined,
    );
    // Code that comes from a cache cannot use a real `import()`.
    build.onResolve({ filter: /^node:/ }, ({ path: name, kind }) =>
      kind === 'dynamic-import' ? { path: name, namespace: 'once' } : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'once' }, ({ path: name }) => ({
      contents: `export * from '${name}'; export { default } from '${name}';`,
    }));
  },
};

/** The panel needs only the types of the protocol's schemas. One value from their files would bring 90 KB of zod. */
const withoutZod = {
  name: 'without-zod',
  setup(build) {
    build.onResolve({ filter: /^zod$/ }, () => ({
      errors: [{ text: 'The panel imports a value from this file. Move that value to a file without schemas.' }],
    }));
  },
};

const { anthropic, ...otherLibraries } = APART;

const node = {
  ...shared,
  entryPoints: {
    extension: 'src/extension.ts',
    editor: 'src/vscode/activation.ts',
    cli: 'src/cli/launch.ts',
    terminal: 'src/cli/main.ts',
    ...otherLibraries,
    syntax: 'src/adapters/node/syntax.ts',
    markdown: 'src/adapters/node/markdown-worker.ts',
  },
  platform: 'node',
  target: 'node20',
  // The CommonJS build of jsonc-parser loads its parts in a way that cannot be bundled.
  mainFields: ['module', 'main'],
  define: {
    // VS Code sets this global once it decodes a legacy encoding, and a library that finds it exports nothing.
    define: 'undefined',
    // VS Code logs an error for an extension that looks at this one.
    navigator: 'undefined',
    'globalThis.navigator': 'undefined',
  },
  external: ['vscode', '@vscode/ripgrep', '#markdown', '#syntax'],
  plugins: [librariesApart, importedOnce, markdownForEsbuild],
};

const anthropicSdk = {
  ...node,
  entryPoints: { anthropic },
  inject: ['scripts/sdk-globals.mjs'],
  define: { ...node.define, 'globalThis.Blob': 'undefined', 'globalThis.ReadableStream': 'undefined' },
};

const webview = {
  ...shared,
  entryPoints: { webview: 'webview/main.tsx' },
  platform: 'browser',
  target: 'es2022',
  // What the panel loads with `import()` gets a file of its own.
  format: 'esm',
  splitting: true,
  chunkNames: 'webview-[name]-[hash]',
  loader: { '.ttf': 'file' },
  assetNames: '[name]',
  plugins: [withoutZod],
};

const NOTICES_INTRODUCTION = `Tutti includes the software below, bundled and otherwise unchanged.
The extension also carries Microsoft's build of ripgrep (https://github.com/BurntSushi/ripgrep), which is by
Andrew Gallant, under the MIT licence or the Unlicense, and includes PCRE2 (https://www.pcre.org/licence.txt).
The WebAssembly files are Microsoft's builds of tree-sitter and its grammars for Bash (https://github.com/tree-sitter,
by Max Brunsfeld) and PowerShell (https://github.com/airbus-cert/tree-sitter-powershell), all under the MIT licence.`;

/** The licence of each library that a bundle holds, and of the libraries that those carry inside them. */
function notices(bundledFiles) {
  const folders = new Set();
  for (const file of bundledFiles.filter((name) => name.includes('node_modules/'))) {
    for (let at = path.dirname(file); path.basename(at) !== 'node_modules'; at = path.dirname(at)) folders.add(at);
  }
  const sections = [...folders].sort().flatMap((folder) => {
    const name = folder.replaceAll(path.sep, '/').split('node_modules/').at(-1);
    const read = (file) => fs.readFileSync(path.join(folder, file), 'utf8').trim();
    const texts = fs
      .readdirSync(folder)
      .filter((file) => /^(licen[cs]e|notice|copying)/i.test(file))
      .map(read);
    if (/^(@[^/]+\/)?[^/@]+$/.test(name)) {
      const { version, license, author, homepage, repository } = JSON.parse(read('package.json'));
      const facts = [`Version ${version}, licence ${license}`, author?.name ?? author, homepage ?? repository?.url];
      texts.unshift(facts.filter(Boolean).join('\n'));
    }
    return texts.length ? [name, ...texts].join('\n\n') : [];
  });
  return [NOTICES_INTRODUCTION, ...sections].join(`\n\n${'-'.repeat(80)}\n`);
}

// A part's name changes with its content, so those of an earlier build would pile up.
fs.mkdirSync('dist', { recursive: true });
for (const name of fs.readdirSync('dist')) if (name.startsWith('webview-')) fs.rmSync(path.join('dist', name));

const built = await Promise.all([node, anthropicSdk, webview].map((options) => esbuild.build(options)));
const bundledFiles = built.flatMap(({ metafile }) => Object.keys(metafile.inputs));
const ripgrepPackage = 'node_modules/@vscode/ripgrep/package.json';
fs.writeFileSync('dist/THIRD-PARTY-NOTICES.txt', `${notices([...bundledFiles, ripgrepPackage])}\n`);

for (const name of ['tree-sitter.wasm', 'tree-sitter-bash.wasm', 'tree-sitter-powershell.wasm']) {
  fs.copyFileSync(path.join('node_modules/@vscode/tree-sitter-wasm/wasm', name), path.join('dist', name));
}

// A VSIX has no node_modules, so it carries this platform's ripgrep. One that is running cannot be overwritten.
const ripgrep = path.join('dist', path.basename(rgPath));
fs.rmSync(ripgrep, { force: true });
fs.copyFileSync(rgPath, ripgrep);
