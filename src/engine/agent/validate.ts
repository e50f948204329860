import type { Call } from '../../protocol/replies';
import { Problem } from '../problem';
import type { Run, Tool } from './run';

export interface ValidCall {
  tool: Tool;
  input: unknown;
}

/** Gives the call's tool and its checked arguments, or what the model must mend. */
export function validate(run: Run, call: Call): ValidCall | Problem {
  const tool = run.tools.find(({ name }) => name === call.name);
  if (!tool) {
    const names = run.tools.map(({ name }) => name).join(', ');
    return new Problem(`You have no tool named "${call.name}". Your tools are: ${names}.`);
  }
  if (call.malformed) return new Problem(`The arguments for ${tool.name} were not a JSON object. Send the call again.`);
  const parsed = tool.schema.safeParse(call.input, {
    error: (issue) => (issue.input === undefined ? 'missing' : undefined),
  });
  if (parsed.success) return { tool, input: parsed.data };
  const issues = parsed.error.issues.map(({ path, message }) =>
    path.length ? `${path.join('.')}: ${message}` : message,
  );
  return new Problem(`Bad arguments for ${tool.name}. ${issues.slice(0, 10).join('; ')}.`);
}
