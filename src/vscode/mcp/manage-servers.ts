import * as vscode from 'vscode';
import type { Host } from '../../engine/host';
import { type McpServer, statusOf } from '../../engine/mcp/server';
import { Problem } from '../../engine/problem';
import { uriOf } from '../folders';

const ACTIONS: Record<string, (server: McpServer) => PromiseLike<unknown>> = {
  'Start, or Start Again': start,
  Stop: (server) => server.stop(),
  'Sign Out and Forget Values': (server) => server.signOut(),
  'Open Its Definition': ({ definition }) => vscode.window.showTextDocument(uriOf(definition.file)),
};

/** Lists the servers with their state, and acts on the one that the user picks. */
export async function manageServers({ mcp, paths }: Host): Promise<void> {
  const items = mcp.all().map((server) => ({
    server,
    label: server.name,
    description: paths.label(server.definition.file),
    detail: statusOf(server),
  }));
  if (!items.length) throw new Problem('No MCP server is defined and approved here. Add one to .mcp.json.');
  const picked = await vscode.window.showQuickPick(items, { title: 'MCP servers' });
  const action = picked && (await vscode.window.showQuickPick(Object.keys(ACTIONS), { title: picked.label }));
  if (picked && action) await ACTIONS[action]?.(picked.server);
}

async function start(server: McpServer): Promise<void> {
  const controller = new AbortController();
  const options = {
    location: vscode.ProgressLocation.Notification,
    title: `Starting ${server.name}`,
    cancellable: true,
  };
  await vscode.window.withProgress(options, async (_progress, cancellation) => {
    cancellation.onCancellationRequested(() => controller.abort(new Problem(`${server.name} was not started.`)));
    await server.stop();
    await server.signIn(controller.signal);
  });
  void vscode.window.showInformationMessage(`${server.name}: ${statusOf(server)}`);
}
