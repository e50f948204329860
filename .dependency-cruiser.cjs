// Imports point one way: hosts → adapters and engine → ports → protocol. Type-only imports count.
const rule = (name, comment, from, to) => ({ name, comment, severity: 'error', from, to });

const PROJECT = '^(src|webview|scripts|test)/';
const VSCODE_HOST = '^src/(vscode/|extension\\.ts$)';

module.exports = {
  forbidden: [
    rule('no-cycles', 'Move what both need into a file of its own.', {}, { circular: true }),
    rule(
      'no-unresolved',
      'No other rule can judge a library that is not found. The editor supplies vscode, and tsc checks relative paths.',
      {},
      { couldNotResolve: true, pathNot: '^(vscode$|[.])' },
    ),
    rule(
      'protocol-stands-alone',
      'The protocol imports nothing else of the project.',
      { path: '^src/protocol/' },
      { path: PROJECT, pathNot: '^src/protocol/' },
    ),
    rule(
      'ports-use-only-protocol',
      'The ports are below the rest of the engine.',
      { path: '^src/engine/ports[./]' },
      { path: PROJECT, pathNot: '^src/(protocol|engine/ports)/' },
    ),
    rule(
      'engine-knows-no-adapter-or-host',
      'The engine reaches the world through its ports.',
      { path: '^src/engine/' },
      { path: PROJECT, pathNot: '^src/(engine|protocol)/' },
    ),
    rule(
      'engine-does-no-io',
      'Files, processes, the system and the network belong in an adapter.',
      { path: '^src/engine/' },
      { dependencyTypes: ['core'], pathNot: '^(node:)?(path|buffer|util|events|timers|crypto)(/|$)' },
    ),
    rule(
      'engine-uses-pure-libraries',
      'A library may be named here if it does no I/O.',
      { path: '^src/(engine|protocol)/' },
      {
        path: 'node_modules/',
        pathNot: 'node_modules/(diff|fuzzysort|iconv-lite|ipaddr\\.js|jsonc-parser|minimatch|minisearch|zod)/',
      },
    ),
    rule(
      'adapters-know-no-host',
      'Both hosts use the adapters.',
      { path: '^src/adapters/' },
      { path: PROJECT, pathNot: '^src/(adapters|engine|protocol)/' },
    ),
    rule(
      'terminal-host-stands-apart',
      'What both hosts need belongs in an adapter or the engine.',
      { path: '^src/cli/' },
      { path: PROJECT, pathNot: '^src/(cli|adapters|engine|protocol)/' },
    ),
    rule(
      'vscode-host-stands-apart',
      'What both hosts need belongs in an adapter or the engine.',
      { path: VSCODE_HOST },
      { path: PROJECT, pathNot: '^src/(vscode|adapters|engine|protocol)/' },
    ),
    rule(
      'vscode-only-in-its-host',
      'Everything else also runs without an editor.',
      { pathNot: VSCODE_HOST },
      { path: '^vscode$|@types/vscode/' },
    ),
    rule(
      'webview-uses-only-protocol',
      'The panel talks to the host through messages.',
      { path: '^webview/' },
      { path: PROJECT, pathNot: '^(webview|src/protocol)/' },
    ),
    rule(
      'browser-code-has-no-node',
      'The panel and the protocol run in a browser.',
      { path: '^(webview|src/protocol)/' },
      { dependencyTypes: ['core'] },
    ),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default', 'types'],
      mainFields: ['module', 'main', 'types'],
    },
  },
};
