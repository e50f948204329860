// Chats on a small window, with a server that enforces it.
import { byAgent, call, calls } from '../../support/model-server';
import { startTeam } from '../team/driving';

const SMALL = 'anthropic/small';

export const isSummarising = (request) => request.system.startsWith('You write the summary');

export function smallWindow(contextWindow = 32_000, more = {}) {
  const roles = { coder: { model: SMALL }, researcher: { model: SMALL } };
  const budgets = { chat: { steps: 10_000 }, agent: { steps: 10_000 } };
  return { model: SMALL, models: { [SMALL]: { contextWindow } }, roles, budgets, editingMode: 'apply', ...more };
}

/** About this many tokens of words, different for each seed. */
export function words(tokens, seed = 0) {
  return Array.from({ length: Math.ceil(tokens / 10) }, (_, line) =>
    `line ${line} of text ${seed}`.padEnd(39, '.'),
  ).join('\n');
}

/** A step that only a summary can make smaller, since its bulk is the agent's own words. */
export const talk = (step, tokens = 2000) => ({
  thinking: `Step ${step}.`,
  text: words(tokens, step),
  ...calls(call('glob', { pattern: `step${step}` })),
});

export const times = (amount, make) => Array.from({ length: amount }, (_, index) => make(index));

/** Answers summaries with `summary`, and refuses what is over `window` as the API does. */
export function windowed(script, { window = 32_000, summary = (_request) => ({ text: 'SUMMARY of the work.' }) } = {}) {
  return (request) => {
    request.overflowed = request.bytes / 4 > window;
    if (request.overflowed) return { status: 400, message: `prompt is too long: more than ${window} maximum` };
    return isSummarising(request) ? summary(request) : script(request);
  };
}

export async function startSmall(
  script,
  { config = smallWindow(), window = undefined, summary = undefined, ...options } = {},
) {
  const world = await startTeam({}, { config, ...options });
  world.model.script = windowed(byAgent(script), { window, summary });
  return {
    ...world,
    summaries: () => world.model.requests.filter(isSummarising),
    overflowed: () => world.model.requests.filter(({ overflowed }) => overflowed),
  };
}
