import type { SessionView } from '../src/protocol/view';

const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumFractionDigits: 1 });

export function plural(amount: number, noun: string): string {
  return `${amount.toLocaleString('en-US')} ${noun}${amount === 1 ? '' : 's'}`;
}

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

export function duration(milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  const minutes = Math.floor(seconds / 60);
  if (!minutes) return `${seconds}s`;
  return minutes < 60 ? `${minutes}m ${seconds % 60}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

export function timeAgo(time: number, now: number): string {
  const minutes = Math.floor((now - time) / 60_000);
  const hours = Math.floor(minutes / 60);
  if (minutes < 1) return 'just now';
  if (hours < 1) return `${plural(minutes, 'minute')} ago`;
  if (hours < 24) return `${plural(hours, 'hour')} ago`;
  if (hours < 7 * 24) return `${plural(Math.floor(hours / 24), 'day')} ago`;
  return new Date(time).toLocaleDateString(undefined, { dateStyle: 'medium' });
}

/** A `provider/id` without its provider. */
export function modelName(model: string): string {
  return model.slice(model.indexOf('/') + 1);
}

export function dotted(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(' · ');
}
