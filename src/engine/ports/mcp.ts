import type { McpContent, McpInput, McpOffer, McpResult, McpTarget, McpTool } from '../../protocol/mcp';
import type { Root } from './files';

/** A request that fails throws a `Problem`, whose words follow the server's name. A signal cancels it at the server. */
export interface McpConnection {
  offer(signal: AbortSignal): Promise<McpOffer>;
  call(tool: string, input: object, onProgress: (text: string) => void, signal: AbortSignal): Promise<McpResult>;
  /** One resource, or without an address the list of them all. */
  resource(uri: string | undefined, signal: AbortSignal): Promise<McpContent[]>;
  prompt(name: string, values: Record<string, string>, signal: AbortSignal): Promise<McpContent[]>;
  /** Fails as a request that needs the user to sign in does, if the server has accounts and they have not. */
  requireAccount?(signal: AbortSignal): Promise<void>;
  /** Resolves once no process of the server is left. */
  close(): Promise<void>;
}

export interface McpClientParts {
  roots: readonly Root[];
  /** How long the server may be silent during a request. */
  timeoutMs: number;
  /** What it offers has changed. */
  onChanged(): void;
  onClosed(): void;
  /** A token that must be kept out of whatever the server says. */
  onSecret(secret: string): void;
}

export interface Secrets {
  get(key: string): Promise<string | undefined>;
  /** Without a value, forgets it. */
  set(key: string, value: string | undefined): Promise<void>;
}

export interface Mcp {
  /** Throws a `NeedsUser` if the user must sign in first. */
  connect(target: McpTarget, parts: McpClientParts, signal: AbortSignal): Promise<McpConnection>;
  signOut(url: string): Promise<void>;
  /** One of this host's environment variables. */
  variable(name: string): { value: string; isModelKey: boolean } | undefined;
  readonly userHome: string;
  readonly secrets: Secrets;
  /** Asks the user in a way that leaves no trace in a chat. Gives nothing if they decline. */
  ask(server: string, input: McpInput, signal: AbortSignal): Promise<string | undefined>;
  /** What a server offered when it last ran, unchecked, so that its tools can be found without starting it. */
  remembered(key: string): unknown;
  remember(key: string, offer: McpOffer): void;
  /** The tools that other extensions give the editor. */
  editor?: { tools(): McpTool[]; call: McpConnection['call'] };
}
