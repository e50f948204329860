import { count } from '../src/protocol/count';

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
  if (hours < 1) return `${count(minutes, 'minute')} ago`;
  if (hours < 24) return `${count(hours, 'hour')} ago`;
  if (hours < 7 * 24) return `${count(Math.floor(hours / 24), 'day')} ago`;
  return new Date(time).toLocaleDateString(undefined, { dateStyle: 'medium' });
}

/** A `provider/id` without its provider. */
export function modelName(model: string): string {
  return model.slice(model.indexOf('/') + 1);
}

export function dotted(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(' · ');
}
