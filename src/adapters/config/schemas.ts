import * as z from 'zod';
import { HookSettings } from '../../protocol/hooks';
import { McpServerSettings } from '../../protocol/mcp';
import { Settings, USER_ONLY_EDITOR_SETTINGS } from '../../protocol/settings';

/** What `config.json` may hold. Servers and hooks are read with other tools' files, and are no settings of the editor. */
export const ConfigFile = Settings.extend({
  mcpServers: z.record(z.string(), McpServerSettings).optional().describe('MCP servers, by name.'),
  hooks: HookSettings.optional().describe('Commands that run when an agent does something.'),
});

type Schema = Record<string, unknown>;

function withoutNoise(schema: unknown): Schema & { properties: Record<string, Schema> } {
  return JSON.parse(JSON.stringify(schema, (_key, value) => (value === Number.MAX_SAFE_INTEGER ? undefined : value)));
}

/** The JSON schema of `config.json`. */
export function configSchema(): Schema & { properties: Record<string, Schema> } {
  const schema = withoutNoise(z.toJSONSchema(ConfigFile, { io: 'input', target: 'draft-7' }));
  return { ...schema, allowComments: true, allowTrailingCommas: true };
}

/** The `tutti.*` settings as the manifest declares them. VS Code ignores a workspace's value for a machine setting. */
export function editorSettings(): Record<string, Schema> {
  const entries = Object.entries(configSchema().properties)
    .filter(([key]) => key in Settings.shape)
    .map(([key, schema]) => {
      const scope = USER_ONLY_EDITOR_SETTINGS.includes(key as keyof Settings) ? 'machine' : 'window';
      // The settings editor shows a missing text as an empty one, which must not read as a mistake.
      const pattern = typeof schema.pattern === 'string' ? { pattern: `^$|${schema.pattern}` } : {};
      return [`tutti.${key}`, { ...schema, ...pattern, scope }];
    });
  return Object.fromEntries(entries);
}
