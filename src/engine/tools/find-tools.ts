import * as z from 'zod';
import { defineTool } from '../agent/run';
import { findMcpTools } from '../mcp/finding';
import { findInLibrary } from '../setup/library';
import { describeTool, FIND_TOOLS } from './specs';

export const findTools = defineTool({
  name: FIND_TOOLS,
  description: 'Describe more tools, by name:',
  schema: z.strictObject({ query: z.string().max(1000) }),
  effect: 'read',
  subject: (input) => input.query,

  async run({ query }, { run, callId }) {
    const rare = run.tools.filter((tool) => tool.rare);
    const words: string[] = query.toLowerCase().match(/[\w-]+/g) ?? [];
    const named = rare.filter(({ name }) => words.includes(name));
    const outside =
      named.length && named.length === words.length
        ? []
        : [...(await findInLibrary(run, query)), ...(await findMcpTools(run, callId, query))];
    const own = named.length || outside.length ? named : rare;
    return { text: [...own.map(describeTool), ...outside].join('\n\n') || 'No tool matches.' };
  },
});
