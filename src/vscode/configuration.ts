import * as vscode from 'vscode';
import { excludeGlobs } from '../adapters/config/editor-settings';
import { loadSettings } from '../adapters/config/settings';
import { StoredTrust } from '../adapters/config/trust';
import type { Home } from '../adapters/node/home';
import type { SetupFiles } from '../engine/ports/setup';
import { messageOf } from '../engine/problem';
import { Settings, USER_ONLY_EDITOR_SETTINGS } from '../protocol/settings';
import { emptySetup } from '../protocol/setup';
import { workspaceRoots } from './folders';

/** The settings from every source, read again after any of them may have changed. */
export class Configuration implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  readonly trust: StoredTrust;
  private loaded?: Settings;
  private setup?: SetupFiles;
  private readonly watching = vscode.Disposable.from(
    this.changed,
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration('tutti') && this.reload()),
    vscode.workspace.onDidSaveTextDocument(({ uri }) => uri.path.endsWith('/config.json') && this.reload()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => this.trust.announce('decided')),
  );

  constructor(private readonly home: Home) {
    this.trust = new StoredTrust(home, () => !vscode.workspace.isTrusted);
    this.trust.subscribe((change) => change === 'decided' && this.reload());
  }

  /** Throws a `Problem` while they cannot be read. */
  settings(): Settings {
    this.loaded ??= loadSettings(
      this.home,
      workspaceRoots()[0]?.path,
      this.trust,
      this.setup?.current() ?? emptySetup(),
      editorLayer('globalValue'),
      editorLayer('workspaceValue'),
    );
    return this.loaded;
  }

  problems(): string[] {
    try {
      this.settings();
      return [];
    } catch (error) {
      return [messageOf(error)];
    }
  }

  /** The agents in these files join the roles. */
  use(setup: SetupFiles | undefined): void {
    this.setup = setup;
    this.loaded = undefined;
  }

  reload(): void {
    this.loaded = undefined;
    this.changed.fire();
  }

  dispose(): void {
    this.watching.dispose();
  }
}

/** Only what someone set: VS Code's copy of a default must not hide a value in `config.json`. */
function editorLayer(scope: 'globalValue' | 'workspaceValue'): Record<string, unknown> {
  const section = vscode.workspace.getConfiguration('tutti');
  const entries = (Object.keys(Settings.shape) as (keyof typeof Settings.shape)[]).map((key) => {
    const isBarred = scope === 'workspaceValue' && USER_ONLY_EDITOR_SETTINGS.includes(key);
    return [key, isBarred ? undefined : section.inspect(key)?.[scope]] as const;
  });
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined && value !== ''));
}

export function excludesOf(root: vscode.Uri): string[] {
  const section = vscode.workspace.getConfiguration(undefined, root);
  return excludeGlobs(section.get('files.exclude'), section.get('search.exclude'));
}
