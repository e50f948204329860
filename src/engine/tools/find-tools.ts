import * as z from 'zod';
import { defineTool } from '../agent/run';
import { FIND_TOOLS, specOf } from './specs';

export const findTools = defineTool({
  name: FIND_TOOLS,
  description: 'Describe more tools, by name:',
  schema: z.strictObject({ query: z.string().max(1000) }),
  effect: 'read',
  subject: (input) => input.query,

  async run({ query }, { run }) {
    const rare = run.tools.filter((tool) => tool.rare);
    const named = rare.filter(({ name }) => query.toLowerCase().includes(name));
    const specs = (named.length ? named : rare).map(specOf);
    return {
      text: specs
        .map(({ name, description, schema }) => `${name}: ${description}\n${JSON.stringify(schema)}`)
        .join('\n\n'),
    };
  },
});
