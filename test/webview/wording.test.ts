import { expect, test } from 'vitest';
import { spending } from '../../src/protocol/spending';
import { duration, timeAgo } from '../../webview/wording';

const used = (tokens, cost) => ({
  usage: { input: tokens, output: tokens, cacheRead: tokens, cacheWrite: tokens },
  cost,
});

test.each([
  [[used(0, 0)], ''],
  [[used(10, 0.001)], '40 tokens · <$0.01'],
  [[used(300, 0.5), used(300, 0.75)], '2.4K tokens · $1.25'],
  [[used(300, null), used(300, 0.75)], '2.4K tokens · price unknown'],
  [[used(300, 0)], '1.2K tokens · free'],
])('spending %#', (sessions, text) => {
  expect(spending(sessions)).toBe(text);
});

test('times', () => {
  expect([-5, 59_999, 61_000, 3_720_000].map(duration)).toEqual(['0s', '59s', '1m 1s', '1h 2m']);
  const ages = [0, 1, 150, 1500].map((minutes) => timeAgo(0, minutes * 60_000));
  expect(ages).toEqual(['just now', '1 minute ago', '2 hours ago', '1 day ago']);
});
