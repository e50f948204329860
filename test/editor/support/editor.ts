// A real VS Code with the packaged extension, in Chromium. `npm run test:e2e` installs the VSIX first.

import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect, onTestFinished } from 'vitest';
import { inCheckout, TEST_PROFILE } from '../../../scripts/checkout';
import { findCodeServer, startCodeServer } from '../../../scripts/editor/code-server';
import { extensions, userData, writeSettings } from '../../../scripts/editor/profile';
import { findChromium } from '../../../scripts/editor/programs';
import { byAgent, DUMMY_KEY, startModelServer } from '../../support/model-server';
import { makeProject } from '../../support/project';
import { providerAddresses } from '../../support/provider-addresses';
import { openWorkbench } from './workbench';

interface EditorOptions {
  /** The project's files, as for `makeProject`. */
  files?: object;
  /** In place of `files`: the files of each root, by its name. `{}` opens no folder. */
  roots?: Record<string, object>;
  /** Runs before the editor starts, to commit the project or the like. */
  prepare?: (world) => unknown;
  /** Turns for each agent, as for `byAgent`. `model.script` can be replaced later. */
  script?: object;
  /** ANTHROPIC_API_KEY, with Anthropic connected. `false` leaves both out. */
  key?: string | false;
  /** VS Code's user settings. */
  settings?: object;
  /** Tutti's config.json. */
  config?: object;
  env?: object;
  /** The files of one more extension to install. */
  extension?: object;
  /** `false` turns Workspace Trust on, so that VS Code asks. */
  trusted?: boolean;
}

/** No network, and nothing that types or pops up by itself. */
const STEADY = {
  // Otherwise it lists every server that starts on the machine, and after twenty of them rewrites its settings.
  'remote.autoForwardPorts': false,
  'remote.autoForwardPortsSource': 'output',
  'typescript.disableAutomaticTypeAcquisition': true,
  'javascript.validate.enable': false,
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'git.openRepositoryInParentFolders': 'never',
  'editor.quickSuggestions': { other: 'off', comments: 'off', strings: 'off' },
  'editor.suggestOnTriggerCharacters': false,
  'editor.parameterHints.enabled': false,
  'editor.autoClosingBrackets': 'never',
  'editor.autoClosingQuotes': 'never',
  'editor.autoSurround': 'never',
  'editor.autoIndent': 'none',
  'editor.minimap.enabled': false,
  'editor.cursorBlinking': 'solid',
  'window.autoDetectColorScheme': false,
  'window.autoDetectHighContrast': false,
  'window.confirmBeforeClose': 'never',
  'workbench.editor.useModal': 'off',
  'workbench.reduceMotion': 'on',
};

const OFFLINE = ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'];

/** An editor for this test alone. The test fails if the model server had to reject a request. */
export function startEditor(options: EditorOptions = {}) {
  const started = [];
  const editor = {};
  onTestFinished(async ({ task }) => {
    await pictureFailure(editor, task);
    await endAll(started);
    expect(editor.model?.rejected ?? []).toEqual([]);
  }, 60_000);
  return launch(editor, options, started);
}

/** One editor for all the tests of a file or `describe`. The object is filled in before the first of them. */
export function shareEditor(options: EditorOptions = {}) {
  const started = [];
  const editor = {} as Awaited<ReturnType<typeof launch>>;
  beforeAll(async () => void (await launch(editor, options, started)));
  afterEach(async ({ task }) => {
    await pictureFailure(editor, task);
    expect(editor.model.rejected.splice(0)).toEqual([]);
  });
  afterAll(() => endAll(started));
  return editor;
}

/** Whatever is started puts its end in `started` at once, so that a start that fails halfway leaves nothing. */
async function launch(editor, options: EditorOptions, started) {
  const { script = {}, key = DUMMY_KEY, settings, config, trusted = true } = options;
  if (!fs.existsSync(TEST_PROFILE)) throw new Error('The VSIX is not installed. Run: npm run test:e2e');
  const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'tutti-editor-')));
  started.push(() => fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));

  const { projects, query } = makeWorkspace(scratch, options);
  const home = makeProject(config ? { 'config.json': JSON.stringify(config) } : {}, path.join(scratch, 'home')).root;
  const profile = path.join(scratch, 'profile');
  writeSettings(profile, { ...STEADY, ...settings });
  // code-server is a remote window, which sooner or later drops a machine's setting from the user's file.
  const connected = JSON.stringify({ 'tutti.providers': { anthropic: {} } });
  if (key) makeProject({ 'Machine/settings.json': connected }, userData(profile));
  const model = await startModelServer(byAgent(script));
  started.push(model.close);
  const env = {
    PATH: process.env.PATH,
    HOME: scratch,
    TUTTI_HOME: home,
    NODE_COMPILE_CACHE: inCheckout('build', 'compile-cache'),
    ...providerAddresses(model.url),
    ANTHROPIC_API_KEY: key || undefined,
    ...options.env,
  };
  const world = {
    project: Object.values(projects)[0],
    projects,
    home,
    env,
    model,
    requestsOf: (agent) => model.requests.filter((request) => request.agent === agent),
  };
  await options.prepare?.(world);

  const server = await startCodeServer(findCodeServer(), {
    profile,
    env,
    trustAll: trusted,
    extensionsOf: options.extension ? withExtension(profile, options.extension) : TEST_PROFILE,
  });
  started.push(server.stop);
  const browser = await chromium.launch({ executablePath: findChromium(), args: [...OFFLINE, '--disable-gpu'] });
  started.push(() => browser.close());
  const context = await browser.newContext({
    viewport: { width: 1400, height: 900 },
    permissions: ['clipboard-read', 'clipboard-write'],
    // Otherwise code-server compresses the whole workbench at every load.
    extraHTTPHeaders: { 'accept-encoding': 'identity' },
  });
  context.setDefaultTimeout(45_000);
  await context.request.post(`${server.url}login`, { form: { password: server.password }, maxRedirects: 0 });

  /** Another window on the same workspace. */
  const openWindow = async () => openWorkbench(await context.newPage(), `${server.url}?${query}`, profile);
  const all = { ...world, openWindow, ...(await openWindow()) };
  return Object.assign(editor, all) as typeof all;
}

/** The editor lists the folders of a profile that has no list of its extensions yet. */
function withExtension(profile, files) {
  makeProject(files, path.join(extensions(profile), 'another'));
  for (const name of fs.readdirSync(extensions(TEST_PROFILE)).filter((entry) => entry.startsWith('tutti.')))
    fs.symlinkSync(path.join(extensions(TEST_PROFILE), name), path.join(extensions(profile), name));
  return profile;
}

function makeWorkspace(scratch, { files = {}, roots = { project: files } }: EditorOptions) {
  const projects = Object.fromEntries(
    Object.entries(roots).map(([name, content]) => [name, makeProject(content, path.join(scratch, 'work', name))]),
  );
  const folders = Object.values(projects).map(({ root }) => ({ path: root }));
  if (folders.length === 0) return { projects, query: 'ew=true' };
  if (folders.length === 1) return { projects, query: new URLSearchParams({ folder: folders[0].path }) };
  const workspace = path.join(scratch, 'roots.code-workspace');
  fs.writeFileSync(workspace, JSON.stringify({ folders }));
  return { projects, query: new URLSearchParams({ workspace }) };
}

async function pictureFailure(editor, task) {
  if (task.result?.state !== 'fail') return;
  // A page that has crashed gives no picture, and the test's own error matters more.
  await editor.screenshot?.(`failed ${task.name}`).catch(() => {});
}

async function endAll(started) {
  for (const end of started.splice(0).reverse()) await end();
}
