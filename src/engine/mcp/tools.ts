import * as z from 'zod';
import type { McpContent, McpOffer, McpResult, McpTool } from '../../protocol/mcp';
import type { Seat, Tool, ToolOutput } from '../agent/run';
import { Refusal } from '../permissions/approvals';
import { mayUse } from '../permissions/permit';
import { Rulebook } from '../permissions/rulebook';
import type { McpConnection } from '../ports/mcp';
import { messageOf, Problem } from '../problem';
import { attachmentOf } from '../tools/attachments';
import { clip, defused, listOf } from '../wording';
import { fullName, isListed, reaches, serverOf } from './names';
import { NeedsUser } from './needs-user';
import { McpServer, type ToolSource } from './server';

const LONGEST_DESCRIPTION = 4000;

const Input = z.record(z.string(), z.unknown());
type Input = z.infer<typeof Input>;

const RESOURCES: McpTool = {
  name: 'resources',
  description: "Read the server's resource at uri. Without uri, list its resources and their templates.",
  schema: { type: 'object', properties: { uri: { type: 'string' } } },
  readOnly: true,
};

const toolsByOffer = new WeakMap<McpOffer, Map<string, Tool>>();

/** The servers that this agent's role may use. */
export function sourcesOf(seat: Seat): ToolSource[] {
  const { mcp, ports } = seat.chat.host;
  if (ports.trust.isRestricted()) return [];
  return mcp.sources().filter(({ name }) => reaches(seat.role.tools, name) && !isDenied(seat, name));
}

/** A server of which the rules leave no tool is never started. */
function isDenied(seat: Seat, server: string): boolean {
  const book = new Rulebook(seat);
  const prefix = fullName(server, '');
  const named = book.lists.flat().flatMap(({ tool }) => (tool.startsWith(prefix) ? tool : []));
  return [prefix, ...named].every((tool) => book.deniesOutright(tool));
}

/** Those of a server's known tools that this agent may use. */
export function toolsFor(seat: Seat, source: ToolSource): Tool[] {
  return [...knownTools(source).values()].filter((tool) => isListed(seat.role.tools, tool.name) && mayUse(seat, tool));
}

/** The tool of a call. Until its server has answered, one that is not known is taken to write. */
export function mcpToolNamed(seat: Seat, name: string): Tool | undefined {
  const source = isListed(seat.role.tools, name) && sourcesOf(seat).find((one) => one.name === serverOf(name));
  if (!source) return undefined;
  const unknown = { name: name.slice(fullName(source.name, '').length), description: '', schema: {}, readOnly: false };
  return knownTools(source).get(name) ?? toolOf(source, unknown);
}

/** Starts a server. If it needs the user to sign in or give a value, they are asked, once in a request. */
export async function reach(seat: Seat, source: ToolSource, callId?: string): Promise<void> {
  try {
    await source.use(seat.signal, async () => {});
  } catch (error) {
    await askUser(seat, source, error, callId);
  }
}

const signingIn = new WeakMap<ToolSource, { requestId: string; done: Promise<void> }>();

async function askUser(seat: Seat, source: ToolSource, need: unknown, callId?: string): Promise<void> {
  if (!(need instanceof NeedsUser && source instanceof McpServer)) throw need;
  const { chat, sessionId, signal } = seat;
  const { requestId } = chat.log.state;
  const ask = async (): Promise<void> => {
    const question = { sessionId, callId, kind: 'connect', subject: source.name, reason: need.message } as const;
    const answer = await chat.approvals.askInPerson(question, signal);
    if (!answer) throw new Refusal(`${need.message} Only the user can do that, with: tutti mcp login ${source.name}`);
    if (!answer.allowed) throw new Refusal(`${need.message} The user declined. Go on without that server.`);
    await source.signIn(signal, need);
  };
  // Calls that run side by side share one question.
  const earlier = signingIn.get(source);
  const done = earlier?.requestId === requestId ? earlier.done : ask();
  signingIn.set(source, { requestId, done });
  await done;
  signingIn.delete(source);
}

function knownTools(source: ToolSource): Map<string, Tool> {
  const { offer } = source;
  if (!offer) return new Map();
  let tools = toolsByOffer.get(offer);
  if (!tools) {
    const all = [...(offer.hasResources ? [RESOURCES] : []), ...offer.tools].map((tool) => toolOf(source, tool));
    tools = new Map(all.map((tool) => [tool.name, tool]));
    toolsByOffer.set(offer, tools);
  }
  return tools;
}

function toolOf(source: ToolSource, tool: McpTool): Tool<Input> {
  const name = fullName(source.name, tool.name);
  return {
    name,
    description: clip(tool.description, LONGEST_DESCRIPTION),
    // The server checks the arguments against its own schema.
    schema: Input,
    jsonSchema: tool.schema,
    effect: tool.readOnly ? 'read' : 'command',
    seesLandedEdits: true,
    rare: true,
    asks: true,
    subject: (input) => (Object.keys(input).length ? JSON.stringify(input) : ''),

    async present(run, callId): Promise<Tool> {
      await reach(run, source, callId);
      const live = knownTools(source).get(name);
      if (live) return live;
      const names = toolsFor(run, source).map((other) => other.name);
      throw new Problem(`There is no tool ${name}. Its server has: ${listOf(names, 30) || 'none for you'}.`);
    },

    async run(input, { run, callId }): Promise<ToolOutput> {
      const onProgress = (said: string): void => {
        const text = `${clip(source instanceof McpServer ? source.hidden(said) : said, 500)}\n`;
        run.chat.log.emit({ type: 'tool.output', sessionId: run.sessionId, callId, text });
      };
      const attempt = (): Promise<McpResult> =>
        source.use(run.signal, (connection) => send(connection, tool, input, onProgress, run.signal));
      const watched = (): Promise<McpResult> =>
        tool.readOnly ? attempt() : run.chat.workspace.watching(run.sessionId, run.signal, attempt);
      try {
        // A request that was turned away for want of a token has done nothing.
        const { content, failed } = await watched().catch((error) => askUser(run, source, error, callId).then(watched));
        const output = outputOf(run, content);
        return failed ? { ...output, failed, text: withSchema(output.text, tool) } : output;
      } catch (error) {
        throw error instanceof Refusal ? error : new Problem(withSchema(messageOf(error), tool));
      }
    },
  };
}

async function send(
  connection: McpConnection,
  tool: McpTool,
  input: Input,
  onProgress: (text: string) => void,
  signal: AbortSignal,
): Promise<McpResult> {
  if (tool === RESOURCES)
    return { content: await connection.resource(input.uri ? String(input.uri) : undefined, signal), failed: false };
  return connection.call(tool.name, input, onProgress, signal);
}

/** The model may have called the tool by its name alone. */
function withSchema(complaint: string, { schema }: McpTool): string {
  const isAboutArguments = /-32602|argument|parameter|validation|required/i.test(complaint);
  return isAboutArguments ? `${complaint}\nIt takes ${JSON.stringify(schema)}` : complaint;
}

/** A result carries one image. Anything more is saved where the agent can read it. */
export function outputOf({ chat }: Pick<Seat, 'chat'>, content: McpContent[], mayAttach = true): ToolOutput {
  const { blobs } = chat.log.store;
  let attachment: ToolOutput['attachment'];
  const texts = content.map((part) => {
    if (part.type === 'text') return part.text;
    const bytes = Buffer.from(part.data, 'base64');
    const about = `${clip(part.mediaType, 100)}, ${bytes.length} bytes`;
    const shown = mayAttach && !attachment && attachmentOf(blobs, bytes);
    if (!shown) return `[${about}, saved as ${blobs.pathOf(blobs.put(bytes))}]`;
    attachment = shown;
    return `[${about}, attached]`;
  });
  return { text: defused(texts.join('\n')) || 'Done, with no output.', attachment };
}
