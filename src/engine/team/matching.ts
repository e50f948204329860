import MiniSearch from 'minisearch';
import type { Rights } from '../../protocol/settings';
import { narrower, type Role } from '../roles/roles';

export interface Match {
  role: Role;
  /** Why it was chosen, for the trace. */
  why: string;
}

export interface Conditions {
  /** What the match would be allowed to do. */
  rights: Rights;
  load(role: Role): number;
  isDegraded(role: Role): boolean;
}

/** Matches that score at least this share of the best are as good, and the least busy of them is taken. */
const NEAR_TIE = 0.85;

const FILLER = new Set(['a', 'an', 'the', 'of', 'to', 'in', 'on', 'for', 'and', 'or', 'with', 'up', 'this']);

function wordsOf(text: string): string[] {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.filter((word) => !FILLER.has(word)).map((word) => word.replace(/(?<=...)(ing|ed|es|e|s)$/, ''));
}

/** The roles that cover every need, best first. */
export function rankRoles(needs: readonly string[], roles: readonly Role[], conditions: Conditions): Match[] {
  const needed = needs.flatMap(wordsOf);
  const candidates = roles.filter((role) => {
    const { needs: required, notFor } = role.capabilities;
    const isRuledOut = notFor.some((phrase) => wordsOf(phrase).every((word) => needed.includes(word)));
    return !isRuledOut && narrower(required, conditions.rights) === required && !conditions.isDegraded(role);
  });
  const index = new MiniSearch({
    fields: ['produces', 'takes'],
    tokenize: wordsOf,
    searchOptions: { boost: { produces: 3 } },
  });
  index.addAll(
    candidates.map(({ name, capabilities: { produces, takes } }) => ({
      id: name,
      produces: [name, ...produces].join(' '),
      takes: takes.join(' '),
    })),
  );

  const found = needs.map((need) => index.search(need));
  const scored = candidates.flatMap((role) => {
    const hits = found.flatMap((results) => results.find(({ id }) => id === role.name) ?? []);
    const score = hits.reduce((sum, hit) => sum + hit.score, 0);
    return hits.length === needs.length && score > 0 ? { role, score, load: conditions.load(role) } : [];
  });
  const best = Math.max(...scored.map(({ score }) => score));
  const isNearBest = ({ score }: { score: number }): boolean => score >= best * NEAR_TIE;
  scored.sort(
    (left, right) => (isNearBest(left) && isNearBest(right) && left.load - right.load) || right.score - left.score,
  );

  const table = scored.map(({ role, score, load }) => `${role.name} ${score.toFixed(1)} with load ${load}`).join('; ');
  return scored.map(({ role }) => ({ role, why: `matched for ${needs.join(', ')} (${table})` }));
}
