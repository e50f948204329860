import * as z from 'zod';
import type { ToolSpec } from '../../protocol/replies';
import type { Tool } from '../agent/run';

/** Keywords that cost tokens in every request and tell a model nothing. The pipeline still checks them. */
const NOISE = new Set([
  '$schema',
  'additionalProperties',
  'propertyNames',
  'minimum',
  'maximum',
  'minLength',
  'maxLength',
  'minItems',
  'maxItems',
  'pattern',
]);

const specs = new WeakMap<object, ToolSpec>();

export function specOf(tool: Pick<Tool, 'name' | 'description' | 'schema'>): ToolSpec {
  let spec = specs.get(tool);
  if (!spec) {
    // A parameter may be named like a keyword, but then it is a schema of its own.
    const isNoise = (key: string, value: unknown): boolean =>
      NOISE.has(key) && (typeof value !== 'object' || key !== 'pattern');
    const json = JSON.stringify(z.toJSONSchema(tool.schema, { io: 'input' }), (key, value) =>
      isNoise(key, value) ? undefined : value,
    );
    spec = { name: tool.name, description: tool.description, schema: JSON.parse(json) };
    specs.set(tool, spec);
  }
  return spec;
}

export function describeTool(tool: Tool): string {
  return `${tool.name}: ${tool.description}\n${JSON.stringify(tool.jsonSchema ?? specOf(tool).schema)}`;
}

/** The pipeline unwraps this into a call of the tool that it names. */
export const USE_TOOL = {
  name: 'use_tool',
  description: 'Call a tool that find_tools described.',
  schema: z.strictObject({ name: z.string(), input: z.record(z.string(), z.unknown()) }),
};

export const FIND_TOOLS = 'find_tools';

/** Rare tools are only named, and are reached through a fixed pair, so that the list stays short and never changes. */
export function offeredSpecs(tools: readonly Tool[]): ToolSpec[] {
  const rare = tools.filter((tool) => tool.rare && !tool.unlisted).map(({ name }) => name);
  return tools
    .filter((tool) => !tool.rare)
    .map(specOf)
    .flatMap((spec) =>
      spec.name === FIND_TOOLS
        ? [{ ...spec, description: `${spec.description} ${rare.join(', ')}.` }, specOf(USE_TOOL)]
        : spec,
    );
}
