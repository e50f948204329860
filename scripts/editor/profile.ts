// A profile is a folder with an editor's user data and extensions, apart from the user's everyday ones.
import fs from 'node:fs';
import path from 'node:path';

export function userData(profile: string): string {
  return path.join(profile, 'data');
}

export function extensions(profile: string): string {
  return path.join(profile, 'extensions');
}

export function settingsFile(profile: string): string {
  return path.join(userData(profile), 'User', 'settings.json');
}

/** Keeps welcome pages and other assistants out of the way, and makes a browser save as the desktop does. */
const QUIET_START = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'chat.disableAIFeatures': true,
  'files.autoSave': 'off',
  'telemetry.telemetryLevel': 'off',
};

export function writeSettings(profile: string, settings: Record<string, unknown> = {}): void {
  fs.mkdirSync(path.dirname(settingsFile(profile)), { recursive: true });
  fs.writeFileSync(settingsFile(profile), JSON.stringify({ ...QUIET_START, ...settings }, null, 2));
}

/** Started from an editor's terminal, these variables would hand the job to that editor. */
export function apartFromOtherEditors(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !/^(VSCODE|ELECTRON|CODE_SERVER)_/.test(name)));
}
