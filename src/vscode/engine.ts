import type * as vscode from 'vscode';
import type { Home } from '../adapters/node/home';
import { Network } from '../adapters/node/network';
import { type NodePorts, nodePorts } from '../adapters/node/node-ports';
import { Ripgrep } from '../adapters/node/ripgrep';
import { EDITOR_PROVIDER } from '../adapters/providers/built-in';
import type { Surroundings } from '../adapters/providers/endpoint';
import { Chats } from '../engine/chats';
import { Host } from '../engine/host';
import type { Workbench } from '../engine/ports/editor';
import { type Configuration, excludesOf } from './configuration';
import { EditorFiles } from './editor-files';
import { EditorModels } from './editor-models';
import { uriOf, workspaceRoots } from './folders';
import type { Keys } from './keys';
import { EditorLanguage } from './language/editor-language';
import { editorMcp } from './mcp/host-parts';

const language = new EditorLanguage();

export interface EditorParts {
  context: vscode.ExtensionContext;
  home: Home;
  keys: Keys;
  workbench: Workbench;
  configuration: Configuration;
}

export interface Engine {
  chats: Chats;
  ports: NodePorts;
}

export function surroundingsOf(keys: Keys): Surroundings {
  return { env: process.env, network: new Network(true), storedKey: (provider) => keys.find(provider) };
}

/** The engine on VS Code's ports, for the folders that are open now. There is none without a folder. */
export function startEngine({ context, home, keys, workbench, configuration }: EditorParts): Engine | undefined {
  const [first, ...others] = workspaceRoots();
  if (!first) return undefined;
  const ripgrep = context.asAbsolutePath(process.platform === 'win32' ? 'dist/rg.exe' : 'dist/rg');
  const ports = nodePorts({
    home,
    mcp: editorMcp(context.secrets),
    ...surroundingsOf(keys),
    ownProviders: { [EDITOR_PROVIDER]: new EditorModels() },
    roots: [first, ...others],
    settings: () => configuration.settings(),
    trust: configuration.trust,
    files: new EditorFiles(),
    language,
    workbench,
    search: new Ripgrep(
      () => ripgrep,
      (root) => excludesOf(uriOf(root)),
    ),
  });
  ports.setup.subscribe(() => configuration.reload());
  return { chats: new Chats(new Host(ports)), ports };
}
