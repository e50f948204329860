// Says what is wrong in the settings, and what was probably meant.
import { diffChars } from 'diff';
import type * as z from 'zod';
import { listOf } from '../../engine/wording';
import { configSchema } from './schemas';

const MOST_CHOICES = 40;

type Node = { properties?: Record<string, Node>; additionalProperties?: Node; items?: Node };

export function faultsOf(issue: z.core.$ZodIssue): { keys: (string | number)[]; cause: string }[] {
  const keys = issue.path.map((key) => (typeof key === 'number' ? key : String(key)));
  if (issue.code !== 'unrecognized_keys') return [{ keys, cause: `${keys.join('.')}: ${issue.message}.` }];
  const holder = keys.reduce<Node>(
    (node, key) => node.properties?.[key] ?? node.items ?? (node.additionalProperties || {}),
    configSchema() as Node,
  );
  const kind = keys.length ? `setting of ${keys.join('.')}` : 'setting';
  return issue.keys.flatMap((key) =>
    unknown(kind, [key], Object.keys(holder.properties ?? {})).map((cause) => ({ keys: [...keys, key], cause })),
  );
}

export function unknown(kind: string, names: readonly string[], known: readonly string[]): string[] {
  return names
    .filter((name) => !known.includes(name))
    .map((name) => {
      const meant = nearest(name, known);
      return `"${name}" is not a ${kind}. ${meant ? `Write "${meant}".` : `Use one of: ${listOf(known, MOST_CHOICES)}.`}`;
    });
}

/** The name that the fewest added and dropped letters lead to, if those are few. */
function nearest(written: string, known: readonly string[]): string | undefined {
  const plain = (text: string): string => text.toLowerCase().replace(/^tutti\.|[^a-z\d]/g, '');
  const name = plain(written.slice(0, 100));
  const near = known.flatMap((candidate) => {
    const parts = diffChars(name, plain(candidate), { maxEditLength: Math.max(2, Math.floor(name.length / 3)) });
    const distance = parts?.reduce((sum, { added, removed, count }) => sum + (added || removed ? count : 0), 0);
    return distance === undefined ? [] : { candidate, distance };
  });
  return near.sort((left, right) => left.distance - right.distance)[0]?.candidate;
}
