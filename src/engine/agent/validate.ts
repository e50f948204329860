import type * as z from 'zod';
import type { Call } from '../../protocol/replies';
import { mcpToolNamed } from '../mcp/tools';
import { Problem } from '../problem';
import { specOf, USE_TOOL } from '../tools/specs';
import type { Run, Tool } from './run';

export interface ValidCall {
  tool: Tool;
  input: unknown;
}

/** Gives the call's tool and its checked arguments, or what the model must mend. */
export function validate(run: Run, call: Pick<Call, 'name' | 'input' | 'malformed'>): ValidCall | Problem {
  if (call.malformed) return new Problem(`The arguments for ${call.name} were not a JSON object. Send the call again.`);
  if (call.name === USE_TOOL.name) {
    const inner = parse(USE_TOOL, call.input);
    return inner instanceof Problem ? inner : validate(run, inner.input);
  }
  const tool = run.tools.find(({ name }) => name === call.name) ?? mcpToolNamed(run, call.name);
  if (!tool) {
    const names = run.tools.map(({ name }) => name).join(', ');
    return new Problem(`You have no tool named "${call.name}". Your tools are: ${names}.`);
  }
  const parsed = parse(tool, call.input);
  return parsed instanceof Problem ? parsed : { tool, ...parsed };
}

function parse<Input>(
  tool: { name: string; description: string; schema: z.ZodType<Input>; rare?: boolean },
  input: unknown,
): { input: Input } | Problem {
  const parsed = tool.schema.safeParse(input, {
    error: (issue) => (issue.input === undefined ? 'missing' : undefined),
  });
  if (parsed.success) return { input: parsed.data };
  const issues = parsed.error.issues.map(({ path, message }) =>
    path.length ? `${path.join('.')}: ${message}` : message,
  );
  const { schema } = specOf(tool);
  // The model may never have seen a rare tool's schema.
  const takes = tool.rare ? JSON.stringify(schema) : `${Object.keys(schema.properties ?? {}).join(', ')}.`;
  return new Problem(`Bad arguments for ${tool.name}. ${issues.slice(0, 10).join('; ')}. It takes ${takes}`);
}
