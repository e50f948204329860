import MiniSearch from 'minisearch';
import type { Rights } from '../../protocol/settings';
import { narrower, type Role } from '../roles/roles';
import { findNamed } from '../setup/names';

export interface Match {
  role: Role;
  /** Why it was chosen, for the trace. */
  why: string;
}

interface Conditions {
  /** What the match would be allowed to do. */
  rights: Rights;
  load(role: Role): number;
  isDegraded(role: Role): boolean;
}

/** Matches that score at least this share of the best are as good, and the least busy of them is taken. */
const NEAR_TIE = 0.85;

const MOST_SHOWN = 10;

const FILLER = new Set(['a', 'an', 'the', 'of', 'to', 'in', 'on', 'for', 'and', 'or', 'with', 'up', 'this']);

function wordsOf(text: string): string[] {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.filter((word) => !FILLER.has(word)).map((word) => word.replace(/(?<=...)(ing|ed|es|e|s)$/, ''));
}

interface Described {
  name: string;
  description: string;
}

/** Those that have any, or all, of the query's words, best first. */
export function searchFor<Item extends Described>(
  query: string,
  items: readonly Item[],
  combineWith: 'OR' | 'AND',
): Item[] {
  const index = new MiniSearch({ fields: ['name', 'description'], tokenize: wordsOf });
  index.addAll(items.map(({ name, description }, id) => ({ id, name, description })));
  return index.search(query, { boost: { name: 3 }, combineWith }).flatMap(({ id }) => items[id] ?? []);
}

/** A need that names a skill, or that only a skill covers, is met by an agent that starts with that skill. */
export function rankWithSkills(
  needs: readonly string[],
  roles: readonly Role[],
  skills: readonly Described[],
  conditions: Conditions,
): Match[] {
  const skillFor = (need: string): string | undefined => {
    const named = skills.find(({ name }) => wordsOf(name).join() === wordsOf(need).join());
    if (named || rankRoles([need], roles, conditions).length) return named?.name;
    return (searchFor(need, skills, 'AND')[0] ?? searchFor(need, skills, 'OR')[0])?.name;
  };
  const found = skills.length ? needs.map(skillFor) : [];
  const names = [...new Set(found.flatMap((name) => name ?? []))];
  if (!names.length) return rankRoles(needs, roles, conditions);

  const isOwner = ({ skills: own = [] }: Role): boolean =>
    names.every((name) => own.some((written) => findNamed(written, skills)?.name === name));
  const able = roles.filter(({ tools }) => tools.includes('skill'));
  const owners = roles.filter(isOwner);
  const rest = needs.filter((_need, at) => !found[at]);
  // The needs to rank by and the roles to rank, tried in turn: a role that has these skills as its own, then any that
  // can load them. Where the skills cover every need, a name stands in for the needs.
  const tries: [readonly string[], Role[]][] = [
    [rest.length ? rest : owners.map(({ name }) => name).slice(0, 1), owners],
    [needs, able],
    [rest, able],
    [rest.length ? [] : ['worker'], able],
    [rest.length ? [] : ['researcher'], able],
  ];
  const ranked = tries.map(([some, among]) => rankRoles(some, among, conditions)).find(({ length }) => length) ?? [];
  return ranked.map(({ role, why }) => ({
    role: { ...role, skills: [...(role.skills ?? []), ...names] },
    why: `${why}, with the skill ${names.join(' and ')}`,
  }));
}

/** The roles that cover every need, best first. */
function rankRoles(needs: readonly string[], roles: readonly Role[], conditions: Conditions): Match[] {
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

  const table = scored
    .slice(0, MOST_SHOWN)
    .map(({ role, score, load }) => `${role.name} ${score.toFixed(1)} with load ${load}`)
    .join('; ');
  return scored.map(({ role }) => ({ role, why: `matched for ${needs.join(', ')} (${table})` }));
}
