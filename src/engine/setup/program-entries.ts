import type { Hook } from '../../protocol/hooks';
import type { Host } from '../host';
import { statusOf } from '../mcp/server';
import { firstLine } from '../wording';
import type { Entry } from './entry';

/** Arguments, headers and addresses are left out, since people put keys in them. */
export function serverEntries({ mcp, ports }: Host): Entry[] {
  const defined = ports.setup.current().mcpServers;
  const others = mcp.sources().filter(({ name }) => !defined.some((definition) => definition.name === name));
  return [...defined, ...others].map((one) => {
    const { name } = one;
    const server = mcp.sources().find((source) => source.name === name);
    return {
      name,
      source: 'file' in one ? one.file : 'other extensions',
      about: server ? statusOf(server) : 'switched off',
      state: server?.state ?? 'disabled',
      tools: server?.offer?.tools.map((tool) => tool.name),
    };
  });
}

export function hookEntry({ event, matcher, command, file, timeoutMs }: Hook): Entry {
  const about = `${matcher ? `${matcher.source}  ` : ''}${firstLine(command)}`;
  return { name: event, source: file, about, matcher: matcher?.source, command, timeoutMs };
}
