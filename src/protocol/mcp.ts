import * as z from 'zod';

const texts = z.record(z.string(), z.string());

const OAuthSettings = z.strictObject({
  clientId: z.string().optional().describe('For a server that does not register clients by itself.'),
  clientSecret: z.string().optional().describe("That client's secret, best given as a variable."),
  scope: z.string().optional().describe('The scopes to ask for, separated by spaces.'),
  callbackPort: z.int().min(1).max(65_535).optional().describe('The port of http://localhost:PORT/callback.'),
});
export type OAuthSettings = z.infer<typeof OAuthSettings>;

/** One server in Tutti's config. Other tools' definitions are translated into this. */
export const McpServerSettings = z.strictObject({
  type: z.enum(['stdio', 'http', 'sse']).optional().describe('Follows from "command" or "url", except for "sse".'),
  command: z.string().optional().describe('The program that is the server.'),
  args: z.array(z.string()).optional().describe("The program's arguments."),
  env: texts.optional().describe('More environment variables for the program.'),
  envFile: z.string().optional().describe('A file with more of them.'),
  cwd: z.string().optional().describe('Where the program runs, if not in the workspace folder.'),
  url: z.string().optional().describe('The address of a remote server.'),
  headers: texts.optional().describe('Sent with every request to it.'),
  oauth: z
    .union([z.literal(false), OAuthSettings])
    .optional()
    .describe('How to sign in; false never does.'),
  timeout: z.int().min(1).max(86_400_000).optional().describe('How long it may stay silent, in milliseconds.'),
  disabled: z.boolean().optional().describe('Leaves the server out.'),
});
export type McpServerSettings = z.infer<typeof McpServerSettings>;

/** A value that the user supplies once, for `${input:id}`. */
export const McpInput = z.object({
  id: z.string(),
  type: z.string().default('promptString'),
  description: z.string().optional(),
  default: z.string().optional(),
  password: z.boolean().optional(),
  options: z.array(z.union([z.string(), z.object({ value: z.string() }).transform(({ value }) => value)])).optional(),
});
export type McpInput = z.infer<typeof McpInput>;

/** A server as a file defines it, with its variables still in place. */
export interface McpDefinition {
  name: string;
  file: string;
  /** The folder that it works for. */
  root: string;
  /** It came with a repository. */
  shipped: boolean;
  settings: McpServerSettings;
  /** Those of the file's inputs that it uses. */
  inputs: McpInput[];
}

/** Where a server is, with its variables filled in. This holds secrets. */
export type McpTarget =
  | { type: 'stdio'; command: string; args: string[]; env: Record<string, string>; cwd: string }
  | { type: 'http' | 'sse'; url: string; headers: Record<string, string>; oauth: OAuthSettings | false };

const McpTool = z.object({
  name: z.string(),
  description: z.string(),
  schema: z.record(z.string(), z.unknown()),
  /** By the server's own word. */
  readOnly: z.boolean(),
});
export type McpTool = z.infer<typeof McpTool>;

const McpPrompt = z.object({
  name: z.string(),
  description: z.string(),
  arguments: z.array(z.object({ name: z.string(), required: z.boolean() })),
});
export type McpPrompt = z.infer<typeof McpPrompt>;

/** What a server has. It is remembered, so that a server need not run for its tools to be found. */
export const McpOffer = z.object({
  instructions: z.string(),
  tools: z.array(McpTool),
  prompts: z.array(McpPrompt),
  hasResources: z.boolean(),
});
export type McpOffer = z.infer<typeof McpOffer>;

/** `data` is in base64. */
export type McpContent = { type: 'text'; text: string } | { type: 'bytes'; data: string; mediaType: string };

export interface McpResult {
  content: McpContent[];
  failed: boolean;
}

export type McpState = 'idle' | 'starting' | 'running' | 'needsUser' | 'failed';
