import type { SessionView } from './view';

const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumFractionDigits: 1 });

type Spending = Pick<SessionView, 'usage' | 'cost'>;

/** If either price is unknown, so is the sum. */
export function together(left: Spending, right: Spending): Spending {
  const sum = (kind: keyof Spending['usage']): number => left.usage[kind] + right.usage[kind];
  return {
    usage: { input: sum('input'), output: sum('output'), cacheRead: sum('cacheRead'), cacheWrite: sum('cacheWrite') },
    cost: left.cost === null || right.cost === null ? null : left.cost + right.cost,
  };
}

/** The tokens of these agents together, and their cost if every price is known. Empty before the first reply. */
export function spending(sessions: readonly Spending[]): string {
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
