import type { SessionView } from './view';

/** Made on first use, since it loads the locale data, which a launch can do without. */
let compact: Intl.NumberFormat | undefined;

type Spending = Pick<SessionView, 'usage' | 'cost'>;

/** Cached ones included. */
export function tokensSent({ input, cacheRead, cacheWrite }: Spending['usage']): number {
  return input + cacheRead + cacheWrite;
}

/** If either price is unknown, so is the sum. */
export function together(left: Spending, right: Spending): Spending {
  const sum = (kind: keyof Spending['usage']): number => left.usage[kind] + right.usage[kind];
  return {
    usage: { input: sum('input'), output: sum('output'), cacheRead: sum('cacheRead'), cacheWrite: sum('cacheWrite') },
    cost: left.cost === null || right.cost === null ? null : left.cost + right.cost,
  };
}

const NOTHING: Spending = { usage: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 }, cost: 0 };

/** An agent and all beneath it, from sessions in which a parent comes before its children. */
export function familyOf<Session extends Pick<SessionView, 'id'> & { parentId?: string | null }>(
  sessions: Iterable<Session>,
  sessionId: string,
): Session[] {
  const ids = new Set([sessionId]);
  return [...sessions].filter(({ id, parentId }) => id === sessionId || (ids.has(parentId ?? '') && ids.add(id)));
}

/** The tokens and the cost of these together. Empty before the first reply. */
export function spending(all: readonly Spending[]): string {
  const { usage, cost } = all.reduce(together, NOTHING);
  const tokens = tokensSent(usage) + usage.output;
  if (!tokens) return '';
  compact ??= new Intl.NumberFormat('en-US', { notation: 'compact', maximumFractionDigits: 1 });
  return `${compact.format(tokens)} tokens · ${cost ? dollars(cost) : exactCost(cost)}`;
}

/** Such as "100,000 tokens in (90% cached), 1,000 out, $0.039". */
export function spendingInFull(all: readonly Spending[]): string {
  const { usage, cost } = all.reduce(together, NOTHING);
  const sent = tokensSent(usage);
  if (!sent) return 'nothing spent';
  const [tokensIn, tokensOut] = [sent, usage.output].map((tokens) => tokens.toLocaleString('en-US'));
  return `${tokensIn} tokens in (${Math.floor((100 * usage.cacheRead) / sent)}% cached), ${tokensOut} out, ${exactCost(cost)}`;
}

export function exactCost(cost: number | null): string {
  if (cost === null) return 'price unknown';
  if (!cost) return 'free';
  return cost < 0.001 ? '<$0.001' : `$${cost.toFixed(3)}`;
}

export function dollars(cost: number): string {
  return cost < 0.01 ? '<$0.01' : `$${cost.toFixed(2)}`;
}
