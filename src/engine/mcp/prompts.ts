// A server's prompts are commands, named /mcp__SERVER__PROMPT as in Claude Code.
import type { McpPrompt } from '../../protocol/mcp';
import type { CommandChoice } from '../../protocol/view';
import type { Seat } from '../agent/run';
import type { Host } from '../host';
import { Problem } from '../problem';
import { wordsOf } from '../setup/template';
import { clip, listOf } from '../wording';
import { fullName, serverOf } from './names';
import type { ToolSource } from './server';
import { outputOf, reach } from './tools';

const LONGEST_DESCRIPTION = 120;

function promptsOf({ name, offer }: ToolSource): Map<string, McpPrompt> {
  return new Map(offer?.prompts.map((prompt) => [fullName(name, prompt.name), prompt]));
}

function hintOf(prompt: McpPrompt): string {
  return prompt.arguments.map(({ name, required }) => (required ? name : `[${name}]`)).join(' ');
}

/** Those of the servers that have run at some time. */
export function promptChoices({ mcp }: Host): CommandChoice[] {
  return mcp.all().flatMap((server) =>
    [...promptsOf(server)].map(([name, prompt]) => ({
      name,
      description: clip(prompt.description, LONGEST_DESCRIPTION),
      argumentHint: clip(hintOf(prompt), LONGEST_DESCRIPTION),
    })),
  );
}

/** The arguments are taken in order, and the last takes the rest of what was typed. */
export async function textOfPrompt(seat: Seat, name: string, typed: string): Promise<string> {
  const { mcp, ports } = seat.chat.host;
  if (ports.trust.isRestricted())
    throw new Problem('No MCP server is used in Restricted Mode. Trust the folder first.');
  const server = mcp.named(serverOf(name) ?? '');
  await reach(seat, server);
  const prompts = promptsOf(server);
  const prompt = prompts.get(name);
  if (!prompt)
    throw new Problem(`There is no command /${name}. Its server has: ${listOf([...prompts.keys()], 30) || 'none'}.`);

  const words = wordsOf(typed);
  const last = prompt.arguments.length - 1;
  const values: Record<string, string> = {};
  for (const [at, argument] of prompt.arguments.entries()) {
    if (at < words.length) values[argument.name] = words.slice(at, at === last ? undefined : at + 1).join(' ');
    else if (argument.required) throw new Problem(`"${argument.name}" is missing. Write /${name} ${hintOf(prompt)}`);
  }
  const content = await server.use(seat.signal, (connection) => connection.prompt(prompt.name, values, seat.signal));
  const { text } = outputOf(seat, content, false);
  return last < 0 && typed ? `${text}\n\n${typed}` : text;
}
