import type { CallToolResult, Client, ContentBlock, RequestOptions } from '@modelcontextprotocol/client';
import type { McpContent, McpOffer, McpResult } from '../../protocol/mcp';

type Resource = Extract<ContentBlock, { type: 'resource' }>['resource'];

const METHOD_NOT_FOUND = -32601;

function text(words: string): McpContent {
  return { type: 'text', text: words };
}

export function fromResource(resource: Resource): McpContent {
  if ('text' in resource) return text(resource.text);
  const { blob: data, mimeType: mediaType = 'application/octet-stream' } = resource;
  return mediaType.startsWith('text/')
    ? text(Buffer.from(data, 'base64').toString())
    : { type: 'bytes', data, mediaType };
}

export function fromBlock(block: ContentBlock): McpContent[] {
  switch (block.type) {
    case 'text':
      return [text(block.text)];
    case 'image':
    case 'audio':
      return [{ type: 'bytes', data: block.data, mediaType: block.mimeType }];
    case 'resource':
      return [text(`Resource ${block.resource.uri}:`), fromResource(block.resource)];
    case 'resource_link':
      return [text(`Resource ${lineOf(block.uri, block)}`)];
  }
}

export function fromToolResult({ content, structuredContent, isError }: CallToolResult): McpResult {
  const parts = content.flatMap(fromBlock);
  // A server should repeat its structured result as text, and one copy is enough.
  if (structuredContent !== undefined && !content.some(({ type }) => type === 'text'))
    parts.push(text(JSON.stringify(structuredContent)));
  return { content: parts, failed: isError === true };
}

function lineOf(uri: string, { name, description }: { name: string; description?: string }): string {
  return `${uri} (${name})${description ? `: ${description}` : ''}`;
}

/** Servers often claim a capability and leave out one of its lists. */
function unlessMissing(error: unknown): undefined {
  if ((error as { code?: unknown }).code !== METHOD_NOT_FOUND) throw error;
}

/** A server's tools are of use even if it fails to list its prompts. */
function unlessRefused(error: unknown): undefined {
  if (typeof (error as { code?: unknown }).code !== 'number') throw error;
}

/** The client follows each list through all of its pages. */
export async function listOffer(client: Client, request: RequestOptions): Promise<McpOffer> {
  const can = client.getServerCapabilities() ?? {};
  const options = { ...request, cacheMode: 'refresh' } as const;
  const [tools, prompts] = await Promise.all([
    can.tools && client.listTools(undefined, options).catch(unlessMissing),
    can.prompts && client.listPrompts(undefined, options).catch(unlessRefused),
  ]);
  return {
    instructions: client.getInstructions() ?? '',
    hasResources: can.resources !== undefined,
    tools: (tools?.tools ?? []).map(({ name, title, description, inputSchema, annotations }) => {
      const { $schema: _dialect, ...schema } = inputSchema;
      return { name, description: description ?? title ?? '', schema, readOnly: annotations?.readOnlyHint === true };
    }),
    prompts: (prompts?.prompts ?? []).map(({ name, title, description, arguments: wanted = [] }) => ({
      name,
      description: description ?? title ?? '',
      arguments: wanted.map((argument) => ({ name: argument.name, required: argument.required === true })),
    })),
  };
}

export async function listResources(client: Client, options: RequestOptions): Promise<McpContent[]> {
  const [plain, templates] = await Promise.all([
    client.listResources(undefined, options).catch(unlessMissing),
    client.listResourceTemplates(undefined, options).catch(unlessMissing),
  ]);
  const lines = [
    ...(plain?.resources ?? []).map((resource) => lineOf(resource.uri, resource)),
    ...(templates?.resourceTemplates ?? []).map((template) => lineOf(template.uriTemplate, template)),
  ];
  return [text(lines.join('\n') || 'The server lists no resources.')];
}
