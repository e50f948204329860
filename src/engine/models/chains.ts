import type { Effort, ModelChoice } from '../../protocol/models';

function chain(effort: Effort, ...models: string[]): ModelChoice[] {
  return models.map((model) => ({ model, effort }));
}

const STRONG = chain(
  'high',
  'anthropic/claude-opus-5-6',
  'openai/gpt-6.1-sol',
  'google/gemini-4-argon',
  'moonshot/kimi-k3',
  'deepseek/deepseek-v4-pro',
);

const STRONGEST = [...chain('high', 'anthropic/claude-fable-5-2', 'openai/gpt-6-astra'), ...STRONG];

const SEEING = chain(
  'medium',
  'anthropic/claude-sonnet-5-6',
  'openai/gpt-6.1-sol',
  'google/gemini-3.8-flash',
  'moonshot/kimi-k2.7-code',
);

const MIDDLE = [...SEEING, ...chain('medium', 'deepseek/deepseek-v4-pro')];

export const CHEAP = chain(
  'low',
  'anthropic/claude-haiku-5-5',
  'openai/gpt-6-luna',
  'deepseek/deepseek-flash',
  'google/gemini-3.5-flash-lite',
  'moonshot/kimi-k2.7-code',
);

/** With one provider, a busy model still has somewhere to go, and never to a dearer one. */
const DEEP = [...STRONG, ...chain('high', 'anthropic/claude-sonnet-5-6', 'google/gemini-3.8-flash')];

const OF_CATEGORY = new Map([
  ['quick', CHEAP],
  ['deep', DEEP],
  ['visual', SEEING],
]);

const OF_ROLE = new Map([['advisor', STRONGEST]]);

/** A role has its own chain, or else its category's. */
export function builtInChain(category: string, role?: string): ModelChoice[] {
  return OF_ROLE.get(role ?? '') ?? OF_CATEGORY.get(category) ?? MIDDLE;
}
