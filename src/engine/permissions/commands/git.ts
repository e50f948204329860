import type { WorkKind } from '../../ports/git';
import { Arguments } from './options';
import { byName, type Doing, type Program } from './program';
import { patternsAndPaths } from './readers';

/** These write a file, start a program, or read files that are not the repository's. */
const NOT_READING = `-O --output --ext-diff --no-index --show-signature --help --contents --orderfile --stdin
  --exclude-from --ignore-revs-file --pathspec-from-file --filters --batch --batch-command --alternate-refs`;

/** A format that shows a signature starts gpg. */
const SIGNATURE = /%G|%\(signature/;

/** `REVISION:PATH` and `-L1,5:PATH` name a file too. `:!PATH` leaves one out. */
function pathsIn(operands: string[]): string[] {
  return operands
    .filter((operand) => !/^:([!^]|\(exclude\))/.test(operand))
    .flatMap((operand) => (operand.includes(':') ? [operand, operand.replace(/^.*:(\(.*\)|[/!^])?/, '')] : operand));
}

function showing(use: 'reads' | 'lists', valued = '', alsoNot = ''): Program {
  return (words) => {
    const given = new Arguments(words, `* ${valued}`);
    // Which options take the next word differs from command to command, so each word is judged alone.
    const isHarmful = (word: string): boolean =>
      new Arguments([word], valued).mayHave(`${NOT_READING} ${alsoNot}`) || SIGNATURE.test(word);
    const onlyReads = !words.some(isHarmful);
    return { onlyReads, [use]: pathsIn([...given.operands, ...given.values('-L')]) };
  };
}

const history = showing('reads', '-nSGL= --grep= --author= --since= --until=');

const FOR_PATCH = `-pucU --patch --patch-with-stat --patch-with-raw --unified --cc --dd --word-diff --color-words
  --binary --remerge-diff --diff-merges --check`;
const FOR_LESS = '-s --stat --numstat --shortstat --name-only --name-status --no-patch --quiet';

/** With options that ask for a patch, or with none that ask for less, it shows what files hold. */
function patches(byDefault: boolean): Program {
  return (words) => {
    const given = new Arguments(words, '* -nSGL=');
    const showsContent = given.mayHave(FOR_PATCH) || (byDefault && !given.has(FOR_LESS));
    const within = given.operands.slice(given.separator ?? given.operands.length);
    return { ...history(words), patch: showsContent ? { within } : undefined };
  };
}

/** Given only files, as `REVISION:PATH`, it shows no other. */
function show(words: string[]): Doing {
  const operands = words.filter((word) => !/^-[epst]$/.test(word));
  const namesFiles = operands.length > 0 && operands.every((operand) => /^(?!-)[\w./~^-]*:(?!\/)/.test(operand));
  return namesFiles ? history(words) : patches(true)(words);
}

function status(words: string[]): Doing {
  const isVerbose = new Arguments(words, '*').mayHave('-v --verbose');
  return { ...showing('lists')(words), patch: isVerbose ? { words: ['diff', 'HEAD'], within: [] } : undefined };
}

function commit(words: string[]): Doing {
  return { skipsHooks: new Arguments(words, '-mFCct= --message=').mayHave('-n --no-verify') };
}

/** Only reads if its first operand, or its having none, matches. */
function showingWhen(action: RegExp, otherwise: Program = () => ({})): Program {
  return (words) => (action.test(words[0] ?? '') ? patches(false)(words.slice(1)) : otherwise(words));
}

function effect(discards: WorkKind[], wholeTree: boolean, targets: string[] = []): Doing {
  return { git: { discards, wholeTree, targets } };
}

/** A pathspec that is a plain name may still be a folder, but it is one that the agent chose. */
function discarding(loss: WorkKind[], paths: string[]): Doing {
  const wholeTree = !paths.length || paths.some((path) => /^[./]*$|^:|\*/.test(path));
  return { ...effect(loss, wholeTree, paths), writes: paths.filter((path) => !path.startsWith(':')) };
}

const LISTING = '--list --contains --no-contains --merged --no-merged --points-at';

function branch(words: string[]): Doing {
  const given = new Arguments(
    words,
    `-alrv --all --remotes --verbose --show-current --sort= --format= --no-color ${LISTING}`,
  );
  if (given.has('-D') || (given.mayHave('-d --delete') && given.mayHave('-f --force')))
    return effect(['commits'], false, given.operands);
  return listing(given, words);
}

function listing(given: Arguments, words: string[]): Doing {
  const lists = given.areListed && (!given.operands.length || given.has(`-l ${LISTING}`));
  return { onlyReads: lists && showing('lists')(words).onlyReads };
}

function checkout(words: string[]): Doing {
  const given = new Arguments(words, '-bB= --orphan=');
  const { operands, separator } = given;
  const paths = operands.slice(separator ?? (operands.length > 1 && !given.has('-bB') ? 1 : operands.length));
  if (paths.length) return discarding([operands.length > paths.length ? 'uncommitted' : 'unstaged'], paths);
  if (given.mayHave('-f --force')) return effect(['uncommitted'], true);
  if (given.has('-bB --orphan')) return effect([], operands.length > 0);
  // One name is a branch or a path. As a branch it matches no changed file, and so names no loss.
  return effect(operands.length ? ['unstaged'] : [], true, operands);
}

function switchBranch(words: string[]): Doing {
  const given = new Arguments(words, '-cC= --create=');
  if (given.has('-f') || given.mayHave('--force --discard-changes')) return effect(['uncommitted'], true);
  return effect([], given.operands.length > 0);
}

function restore(words: string[]): Doing {
  const given = new Arguments(words, '-s= --source=');
  const isStaged = given.has('-S --staged');
  if (isStaged && !given.mayHave('-W --worktree')) return {};
  return discarding([isStaged ? 'uncommitted' : 'unstaged'], given.operands);
}

function reset(words: string[]): Doing {
  const given = new Arguments(words, '*');
  if (given.mayHave('--hard')) return effect(['uncommitted'], true);
  return given.mayHave('--merge --keep') ? effect([], true) : {};
}

function clean(words: string[]): Doing {
  const given = new Arguments(words, '-e= --exclude=');
  if (given.has('-n --dry-run')) return { onlyReads: new Arguments(words, '-ndfxX --dry-run').areListed };
  const losses: WorkKind[] = given.has('-X') ? ['ignored'] : given.has('-x') ? ['untracked', 'ignored'] : ['untracked'];
  return discarding(losses, given.operands);
}

function stash(words: string[]): Doing {
  const [action, ...rest] = new Arguments(words, '-m= --message=').operands;
  if (action === 'clear') return effect(['stashes'], false);
  if (action === 'drop') return effect(['stashes'], false, [(rest[0] ?? '0').replace(/^\d+$/, 'stash@{$&}')]);
  return action === 'push' ? discarding([], rest) : effect([], true);
}

function push(words: string[]): Doing {
  const given = new Arguments(words, '-o= --push-option=');
  const isForced =
    given.mayHave('-f --force --force-with-lease --mirror') ||
    given.operands.some((operand) => operand.startsWith('+'));
  return isForced
    ? { danger: { kind: 'force-push', would: 'force-push, which overwrites commits on the remote' } }
    : { skipsHooks: given.mayHave('--no-verify') };
}

function grep(words: string[]): Doing {
  const given = new Arguments(
    words,
    '-# -EFGHILPWchilnopqvw -ABCem= --line-number --ignore-case --count --name-only --heading --break',
  );
  const { patterns, paths } = patternsAndPaths(given);
  // Its operands may be revisions or patterns of paths, so the whole folder counts.
  const sweep = { paths: ['.'], patterns, names: [], skipsHidden: false };
  return { onlyReads: given.areListed, reads: pathsIn(paths), sweep };
}

/** Other settings may hold a token. */
const PLAIN_SETTING = /^(--get )?(user\.(name|email)|core\.\w+|init\.\w+|branch\.\S+|remote\.\w+\.url)$/i;

const SUBCOMMANDS = byName<Program>({
  'show cat-file': show,
  diff: patches(true),
  status,
  commit,
  'symbolic-ref': (words) => ({ onlyReads: /^((--short|-q|--quiet) )*\w[\w/.-]*$/.test(words.join(' ')) }),
  'log shortlog whatchanged rev-list diff-tree': patches(false),
  blame: showing('reads', '-L=', '-S'),
  'rev-parse ls-tree merge-base describe name-rev show-ref for-each-ref count-objects check-ignore cherry':
    showing('lists'),
  'ls-files': showing('lists', '', '-X'),
  reflog: (words) => (words.some((word) => /^(expire|delete|drop|write)$/.test(word)) ? {} : patches(false)(words)),
  remote: (words) => ({ onlyReads: /^(-v|--verbose|get-url \w+|)$/.test(words.join(' ')) }),
  config: (words) => ({ onlyReads: PLAIN_SETTING.test(words.join(' ')) }),
  worktree: showingWhen(/^list$/),
  stash: showingWhen(/^(list|show)$/, stash),
  tag: (words) => listing(new Arguments(words, `-ln --sort= --format= ${LISTING}`), words),
  'merge rebase pull cherry-pick revert am bisect': (words) =>
    effect(words.includes('--abort') ? ['uncommitted'] : [], true),
  'read-tree checkout-index sparse-checkout': () => effect([], true),
  rm: (words) => {
    const given = new Arguments(words, '*');
    return given.has('--cached') ? {} : discarding(given.mayHave('-f --force') ? ['uncommitted'] : [], given.operands);
  },
  mv: (words) => ({ writes: new Arguments(words, '*').operands }),
  switch: switchBranch,
  branch,
  checkout,
  restore,
  reset,
  clean,
  push,
  grep,
});

export function git(words: string[]): Doing {
  const given = new Arguments(words, '-Cc= -P --no-pager --no-optional-locks --git-dir= --work-tree=', true);
  const [name = '', ...rest] = given.operands;
  const doing = SUBCOMMANDS.get(name)?.(rest) ?? {};
  const isPlain = given.areListed && !given.has('-c --git-dir --work-tree');
  return {
    ...doing,
    patch: doing.patch && { words: given.operands, ...doing.patch },
    skipsHooks: doing.skipsHooks || given.values('-c').some((setting) => /^core\.hookspath=/i.test(setting)),
    folders: given.values('-C'),
    onlyReads: isPlain && doing.onlyReads,
    lists: ['.', ...(doing.lists ?? [])],
  };
}
