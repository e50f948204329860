import type { Rule } from '../../protocol/permissions';
import type { Seat } from '../agent/run';
import { clip } from '../wording';
import { type Analysis, type Danger, isHarmless, type Part } from './commands/analysis';
import { filesInPatch } from './git-commands';
import { PathRules } from './path-rules';
import { matchesText, withForwardSlashes, withHome } from './patterns';
import { ALLOWED, isFor, NO_RULE, Rulebook, type Verdict } from './rulebook';
import { isKeyFile } from './sensitive';

export const OUTSIDE_SANDBOX = 'outside_sandbox';

/** `escaping`: the sandbox is on, and the command wants out of it. */
export type Setting = 'free' | 'confined' | 'escaping';

/** Only a rule that spells out the danger lifts its denial: `git *` is not meant to cover a forced push. */
const SPELLS_OUT: Record<Danger['kind'], RegExp> = {
  'force-push': /\s(--force|--mirror|-\w*f\b|\+)/,
  'overwrite-secret': /\.env|\.pem|\.key|\bid_/,
  wipe: /^[^*]+$/,
  'fork-bomb': /^[^*]+$/,
};

/** Those before the subcommand, as in `git -C app push`. */
const GIT_OPTIONS = /^git( (-[Cc]|--git-dir|--work-tree) \S+| -\S+)+/;

/** What the rules say of each part of a command, and of each path that it touches. */
export async function judgeParts(seat: Seat, { parts }: Analysis, setting: Setting): Promise<Verdict[]> {
  const book = new Rulebook(seat);
  const paths = new PathRules(seat, undefined, book);
  const verdicts: Verdict[] = [];
  for (const part of parts) {
    verdicts.push(ifDangerous(book, part), ifSkippingHooks(book, part), ...byWords(book, part, setting));
    const uses = [
      ...part.reads.map((path) => ({ path, use: 'read' as const })),
      ...part.writes.map((path) => ({ path, use: 'write' as const })),
    ];
    for (const use of uses) verdicts.push((await paths.judge(use, setting === 'confined')).verdict);
    if (part.patch) verdicts.push(paths.ofPatch(await filesInPatch(seat, part, parts.slice(0, parts.indexOf(part)))));
    // Whatever copies, moves or deletes a folder does so to all that is in it.
    if (part.onlyReads || part.words[0] === 'mkdir') continue;
    for (const use of uses) verdicts.push(await paths.beneath(use));
  }
  return verdicts;
}

function byWords(book: Rulebook, part: Part, setting: Setting): Verdict[] {
  const shown = `\`${clip(part.text, 120)}\``;
  const offerOf = (tool: string): Rule | undefined =>
    part.suggestion ? { tool, pattern: part.suggestion, action: 'allow' } : undefined;
  const isFree = isHarmless({ parts: [part] });
  const fallback: Verdict = isFree || setting !== 'free' ? ALLOWED : { action: 'ask', reason: NO_RULE };
  const verdicts = [
    book.decide((rule) => isFor(rule, 'bash') && covers(book, rule, part), { ...fallback, offer: offerOf('bash') }),
  ];
  if (setting === 'escaping' && !isFree) {
    const asks: Verdict = {
      action: 'ask',
      reason: 'It would run outside the sandbox.',
      offer: offerOf(OUTSIDE_SANDBOX),
    };
    verdicts.push(book.decide((rule) => rule.tool === OUTSIDE_SANDBOX && covers(book, rule, part), asks));
  }
  if (!part.unclear || setting === 'confined') return verdicts;
  const unclear: Verdict = { action: 'ask', reason: `Tutti cannot tell what ${shown} would do. ${part.unclear}` };
  return [...verdicts.filter(({ rule }) => rule || setting === 'escaping'), unclear];
}

function ifDangerous(book: Rulebook, part: Part): Verdict {
  const { danger, writes } = part;
  if (!danger) return ALLOWED;
  // The rules about paths judge that, and know whether there is a file to lose.
  if (danger.kind === 'overwrite-secret' && writes.map(withForwardSlashes).some(isKeyFile)) return ALLOWED;
  const lifts = (rule: Rule): boolean =>
    isFor(rule, 'bash') && SPELLS_OUT[danger.kind].test(rule.pattern ?? '') && covers(book, rule, part);
  return book.decide(lifts, {
    action: 'deny',
    reason: `A built-in rule forbids a command that would ${danger.would}.`,
  });
}

/** `git commit *` is not meant to cover `--no-verify`. */
function ifSkippingHooks(book: Rulebook, part: Part): Verdict {
  const lifts = (rule: Rule): boolean =>
    isFor(rule, 'bash') && /--no-verify|hookspath/i.test(rule.pattern ?? '') && covers(book, rule, part);
  return part.skipsHooks
    ? book.decide(lifts, { action: 'ask', reason: "It would skip the repository's hooks." })
    : ALLOWED;
}

/** What narrows also finds the command behind variables, a program's folder and git's own options, and as it was written. */
function covers(book: Rulebook, rule: Rule, { words, text, folders }: Part): boolean {
  const { home } = book;
  const { pattern = '*', action } = rule;
  if (!folders.every((folder) => book.holdsAt(rule, folder))) return false;
  const [program = '', ...rest] = words.slice(words.findIndex((word) => !/^\w+=/.test(word)));
  const bare = [program.replace(/^.*[\\/]/, ''), ...rest].join(' ');
  const forms =
    action === 'allow' ? [words.join(' ')] : [words.join(' '), bare, bare.replace(GIT_OPTIONS, 'git'), text];
  const wanted = withHome(pattern.replace(/\s+/g, ' '), home);
  return forms.some((form) => matchesText(wanted, withHome(form, home)));
}
