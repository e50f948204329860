import type { McpDefinition, McpOffer } from '../../protocol/mcp';
import type { Ports } from '../ports';
import type { Mcp, McpConnection } from '../ports/mcp';
import { Problem } from '../problem';
import { listOf } from '../wording';
import { keyOf, McpServer, type ToolSource } from './server';

const EDITOR_SERVER = 'vscode';

/** A host's MCP servers, kept in step with their definitions. */
export class McpServers {
  private servers = new Map<string, McpServer>();
  private defined: readonly McpDefinition[] = [];
  private readonly leaving = new Set<Promise<void>>();
  private readonly editor?: ToolSource;

  constructor(private readonly ports: Ports) {
    this.editor = ports.mcp.editor && editorSource(ports.mcp.editor);
    // A server whose approval is taken back ends at once.
    ports.setup.subscribe(() => this.all());
  }

  all(): McpServer[] {
    const defined = this.ports.setup.current().mcpServers;
    if (defined !== this.defined) {
      const before = this.servers;
      this.defined = defined;
      this.servers = new Map(
        defined
          .filter(({ settings }) => !settings.disabled)
          .map((definition) => {
            const key = keyOf(definition);
            return [key, before.get(key) ?? new McpServer(definition, this.ports)];
          }),
      );
      for (const [key, server] of before) if (!this.servers.has(key)) this.dismiss(server);
    }
    return [...this.servers.values()];
  }

  named(name: string): McpServer {
    const all = this.all();
    const server = all.find((candidate) => candidate.name === name);
    if (server) return server;
    const choices = all.length
      ? `Choose from: ${listOf(
          all.map((other) => other.name),
          50,
        )}.`
      : 'There are none.';
    throw new Problem(`No MCP server named "${name}" is defined and approved. ${choices}`);
  }

  /** Everything that has tools for agents. */
  sources(): ToolSource[] {
    const { editor } = this;
    const servers = this.all();
    const isOffered = editor?.offer?.tools.length && !servers.some(({ name }) => name === EDITOR_SERVER);
    return editor && isOffered ? [...servers, editor] : servers;
  }

  async close(): Promise<void> {
    for (const server of this.servers.values()) this.dismiss(server);
    await Promise.all(this.leaving);
  }

  private dismiss(server: McpServer): void {
    const stopping = server.stop().finally(() => this.leaving.delete(stopping));
    this.leaving.add(stopping);
  }
}

function editorSource({ tools, call }: NonNullable<Mcp['editor']>): ToolSource {
  const offer = (): McpOffer => ({ instructions: '', tools: tools(), prompts: [], hasResources: false });
  const nothing = async (): Promise<never[]> => [];
  const connection: McpConnection = {
    call,
    offer: async () => offer(),
    resource: nothing,
    prompt: nothing,
    close: async () => {},
  };
  return {
    name: EDITOR_SERVER,
    state: 'running',
    get offer(): McpOffer {
      return offer();
    },
    use: (_signal, work) => work(connection),
  };
}
