import { once } from 'node:events';
import fs from 'node:fs';
import { findCodeServer, installInCodeServer, startCodeServer } from '../editor/code-server';
import { findDesktop, spawnDesktop } from '../editor/desktop';
import { settingsFile, writeSettings } from '../editor/profile';
import { packVsix } from '../vsix';
import { SAMPLE_REQUEST, type Stage } from './stage';

/** Runs until the editor is closed or the user leaves, and gives the exit code. Nothing, if there is no editor. */
export async function runInEditor(stage: Stage, leaving: AbortSignal): Promise<number | undefined> {
  if (!fs.existsSync(settingsFile(stage.profile))) writeSettings(stage.profile);
  const left = once(leaving, 'abort').then(() => 0);
  return (await onDesktop(stage, left)) ?? (leaving.aborted ? 0 : inBrowser(stage, left));
}

async function onDesktop(stage: Stage, left: Promise<number>): Promise<number | undefined> {
  const code = findDesktop();
  if (!code) return undefined;
  const install = ['--install-extension', await packVsix('build'), '--force'];
  const [installed] = await once(spawnDesktop(code, stage.profile, process.env, install), 'exit');
  if (installed !== 0) {
    console.error(`${code} could not install Tutti. Trying code-server instead.`);
    return undefined;
  }

  console.log(`\nVS Code is opening, in a profile of its own. ${firstSteps(stage)}\nClose its window to end.`);
  const trust = stage.kind === 'own' ? [] : ['--disable-workspace-trust'];
  const window = spawnDesktop(code, stage.profile, stage.env, [...trust, '--new-window', '--wait', stage.folder]);
  const exitCode = await Promise.race([left, once(window, 'exit').then(([status]) => status ?? 0)]);
  window.kill();
  return exitCode;
}

async function inBrowser(stage: Stage, left: Promise<number>): Promise<number | undefined> {
  const codeServer = findCodeServer();
  if (!codeServer) return undefined;
  const { profile, env, folder, kind } = stage;
  installInCodeServer(codeServer, await packVsix('build'), profile);
  const server = await startCodeServer(codeServer, { profile, env, trustAll: kind !== 'own' });
  console.log(`
VS Code is ready in your browser:

  Address:   ${server.url}?${new URLSearchParams({ folder })}
  Password:  ${server.password}

${firstSteps(stage)}
Press Ctrl+C here to end.`);
  const exitCode = await Promise.race([left, server.ended.then(() => 1)]);
  await server.stop();
  return exitCode;
}

function firstSteps({ kind }: Stage): string {
  if (kind === 'sample') return `Open Tutti in the activity bar, click "Use Anthropic", and send "${SAMPLE_REQUEST}".`;
  if (kind === 'tour') return `Open Tutti in the activity bar, and send "${SAMPLE_REQUEST}".`;
  return 'Trust the folder, then open Tutti in the activity bar and connect a model provider.';
}
