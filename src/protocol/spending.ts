import type { SessionView } from './view';

const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumFractionDigits: 1 });

/** The tokens of these agents together, and their cost if every price is known. Empty before the first reply. */
export function spending(sessions: readonly Pick<SessionView, 'usage' | 'cost'>[]): string {
  let tokens = 0;
  let cost: number | null = 0;
  for (const { usage, cost: own } of sessions) {
    tokens += usage.input + usage.output + usage.cacheRead + usage.cacheWrite;
    cost = cost === null || own === null ? null : cost + own;
  }
  if (!tokens) return '';
  const amount = `${compact.format(tokens)} tokens`;
  if (!cost) return amount;
  return `${amount} · ${dollars(cost)}`;
}

export function dollars(cost: number): string {
  return cost < 0.01 ? '<$0.01' : `$${cost.toFixed(2)}`;
}
