import { Action, type Rule, ruleText } from '../../protocol/permissions';
import type { Seat } from '../agent/run';
import { Refusal } from './approvals';
import { isBlanket, matchesText, withHome } from './patterns';

export interface Verdict {
  action: Action;
  /** A sentence, for the user who is asked or the model that is refused. */
  reason: string;
  /** None where a default decided. */
  rule?: Rule;
  /** The rule to offer for "always". */
  offer?: Rule;
}

export const NO_RULE = 'No rule allows it yet.';
export const ALLOWED: Verdict = { action: 'allow', reason: '' };

/** The first of those that are strictest. */
export function strictest(verdicts: readonly Verdict[]): Verdict {
  const rank = ({ action }: Verdict): number => Action.options.indexOf(action);
  return verdicts.reduce((worst, next) => (rank(next) > rank(worst) ? next : worst), ALLOWED);
}

export function refusalOf({ reason }: Verdict): Refusal {
  return new Refusal(`Refused: ${reason} Only the user can change that, so do not try another way.`);
}

export function isFor(rule: Rule, tool: string): boolean {
  return matchesText(rule.tool.toLowerCase(), tool.toLowerCase());
}

/** The rules of a seat's role and of each of its ancestors', for its children to inherit. */
export function lineageOf({ inherited = [], role }: Pick<Seat, 'inherited' | 'role'>): (readonly Rule[])[] {
  return [...inherited, role.permissions ?? []];
}

/** As much of a seat as rules look at. */
export type Judged = Pick<Seat, 'chat' | 'role' | 'inherited' | 'preallowed' | 'area' | 'signal'>;

/** The rules that hold for one agent, as they stand now. */
export class Rulebook {
  readonly home: string;
  /** One for the agent and one for each ancestor. The strictest counts, so rights only narrow. */
  readonly lists: readonly (readonly Rule[])[];
  private granted?: Rule[];

  constructor(private readonly seat: Judged) {
    const { ports } = seat.chat.host;
    const common = [...(seat.preallowed ?? []), ...ports.setup.current().permissions, ...ports.settings().permissions];
    this.home = ports.userHome;
    this.lists = [...new Set(lineageOf(seat).map((own) => (own.length ? [...common, ...own] : common)))];
  }

  /** The last rule that `covers` accepts wins. What the user answered with "always" settles a question, and no denial. */
  decide(covers: (rule: Rule) => boolean, fallback: Verdict): Verdict {
    const verdict = strictest(this.lists.map((rules) => lastMatch(rules, covers, fallback)));
    if (verdict.action !== 'ask') return verdict;
    this.granted ??= this.seat.chat.approvals.grants.all().map(({ rule }) => rule);
    return this.granted.some(covers) ? ALLOWED : { ...verdict, offer: fallback.offer };
  }

  /** What one folder of the workspace allows, it does not allow in another. */
  holdsAt({ action, project }: Rule, file: string): boolean {
    const { paths } = this.seat.chat.host;
    return action !== 'allow' || !project || !paths.rootOf(file) || paths.inside(project, file) !== undefined;
  }

  /** For a call that is about a name, an address or other text. */
  forText(tool: string, text: string, fallback: Verdict): Verdict {
    const covers = (rule: Rule): boolean =>
      isFor(rule, tool) && matchesText(withHome(rule.pattern ?? '*', this.home), withHome(text, this.home));
    return this.decide(covers, fallback);
  }

  /** Those of the agents or skills that the tool is not denied. */
  undenied<Item extends { name: string }>(tool: string, items: Item[]): Item[] {
    const deniesAny = this.lists.flat().some((rule) => rule.action === 'deny' && isFor(rule, tool));
    return deniesAny ? items.filter(({ name }) => this.forText(tool, name, ALLOWED).action !== 'deny') : items;
  }

  /** Whether every call of a tool would be denied. `family` is another name by which rules know it. */
  deniesOutright(tool: string, family?: string): boolean {
    const counts = (rule: Rule): boolean =>
      (isFor(rule, tool) || rule.tool.toLowerCase() === family) && (rule.action !== 'deny' || isBlanket(rule.pattern));
    return this.lists.some((rules) => lastMatch(rules, counts, ALLOWED).action === 'deny');
  }
}

function lastMatch(rules: readonly Rule[], covers: (rule: Rule) => boolean, fallback: Verdict): Verdict {
  const isBuiltInDenial = fallback.action === 'deny';
  let last: Rule | undefined;
  for (const rule of rules) {
    const isDenied = (last ?? fallback).action === 'deny';
    if (rule.shipped && isDenied && (isBuiltInDenial || rule.action === 'ask')) continue;
    if (covers(rule)) last = rule;
  }
  if (!last) return fallback;
  const reason = `The rule ${ruleText(last)}${last.source ? ` in ${last.source}` : ''} covers this.`;
  return { action: last.action, reason, rule: last };
}
