import { Arguments } from './options';
import type { Doing, Program } from './program';

/** A program that only reads while it has none but these options, and no more operands than `most`. */
function reader(options: string, use: 'reads' | 'lists' | 'text', most = Infinity): Program {
  return (words) => {
    const { areListed, operands } = new Arguments(words, options);
    // Some systems take all that follows the first operand for operands, options included.
    const { operands: rest } = new Arguments(words, options, true);
    const onlyReads = areListed && rest.length <= most;
    if (use === 'text') return { onlyReads };
    return { onlyReads, [use]: operands.length || use === 'reads' ? rest : ['.'] };
  };
}

function unless(harmful: RegExp, program: Program): Program {
  return (words) => (words.some((word) => harmful.test(word)) ? {} : program(words));
}

/** Given folders, it compares the files in them. */
function diff(words: string[]): Doing {
  const options = '-abBciqsuwy -UCW= --brief --unified --color --side-by-side --strip-trailing-cr';
  const { onlyReads, reads: paths = [] } = reader(options, 'reads')(words);
  return { onlyReads, sweep: { paths, names: [], skipsHidden: false } };
}

/** Its first operand is a script, which must pass the test, and the others are files. */
function scripted(options: string, isHarmless: (script: string) => boolean): Program {
  return (words) => {
    const { areListed } = new Arguments(words, options);
    const [script = '', ...reads] = new Arguments(words, options, true).operands;
    return { onlyReads: areListed && isHarmless(script), reads };
  };
}

/** `>` compares in the condition before the first action, and may redirect anywhere after it. */
function isHarmlessAwk(script: string): boolean {
  return !/system|getline|ENVIRON|ARG[CV]|SYMTAB|extension|@|\\\n|\{.*[>|]/s.test(script);
}

/** Versions of sed disagree about a delimiter between brackets, so none may be there. */
const sedPattern = (end: string): string =>
  String.raw`(?:[^${end}\\[\n]|\\[^\nc]|\[(?!\^?\])(?:\[:\w+:\]|[^\]${end}[\\\n])+\])*`;
const SED_ADDRESS = String.raw`(?:[+~]?\d+|\$|/${sedPattern('/')}/I?)`;
const SED_REPLACE = [...'/|#,'].map(
  (end) => String.raw`s[${end}]${sedPattern(end)}[${end}](?:[^${end}\\\n]|\\.)*[${end}][gpiI\d]*`,
);
const SED_STEP = `(?:${SED_ADDRESS}(?:,${SED_ADDRESS})? *)?!?(?:[pdq=]|${SED_REPLACE.join('|')})`;
const HARMLESS_SED = new RegExp(`^ *${SED_STEP}(?: *; *${SED_STEP})*[ ;]*$`);

function sed(words: string[]): Doing {
  const given = new Arguments(words, '-nErsuz --quiet --silent --regexp-extended -e= --expression=');
  const scripts = given.values('-e --expression');
  const files = given.operands.slice(scripts.length ? 0 : 1);
  const isPlain = (scripts.length ? scripts : given.operands.slice(0, 1)).every((script) => HARMLESS_SED.test(script));
  if (given.mayHave('-iI --in-place')) return { writes: files.filter((file) => file && !HARMLESS_SED.test(file)) };
  // BSD's sed takes the first operand for the script even if `-e` comes later.
  return { onlyReads: given.areListed && isPlain && (!scripts.length || /^-/.test(words[0] ?? '')), reads: files };
}

function sort(words: string[]): Doing {
  const given = new Arguments(
    words,
    '-bcdfghiMnrRsuVz -kt= --key= --field-separator= --reverse --unique --numeric-sort --human-numeric-sort --version-sort -o= --output=',
  );
  const replaces = given.values('-o --output');
  return { onlyReads: given.areListed && !replaces.length, reads: given.operands, replaces };
}

const GREP_OPTIONS = `-# -EFGPabchHiIlLnoqrsTvwxzZ -ABCem= --regexp= --include= --exclude= --exclude-dir= --max-count=
  --context= --after-context= --before-context= --binary-files= --color --colour --recursive --line-number --count
  --ignore-case --word-regexp --extended-regexp --fixed-strings --perl-regexp --files-with-matches --invert-match
  --only-matching --quiet --no-messages --with-filename --no-filename --line-buffered --null`;

function grep(words: string[]): Doing {
  const given = new Arguments(words, GREP_OPTIONS);
  const { patterns, paths } = patternsAndPaths(given);
  if (!given.has('-rR --recursive')) return { onlyReads: given.areListed, reads: paths };
  // With both kinds of filter, a file that matches neither may be searched.
  const names = given.has('--exclude') ? [] : given.values('--include');
  return { onlyReads: given.areListed, sweep: { paths, patterns, names, skipsHidden: false } };
}

const RIPGREP_OPTIONS = `-FHINPSUabchilnopqsuvwx0. -ABCMTdegjmrt= --regexp= --glob= --iglob= --type= --type-not=
  --max-count= --max-depth= --max-columns= --max-filesize= --context= --after-context= --before-context= --color=
  --sort= --sortr= --replace= --files --files-with-matches --files-without-match --count --count-matches --hidden
  --no-ignore --no-ignore-vcs --line-number --no-line-number --heading --no-heading --ignore-case --smart-case
  --case-sensitive --fixed-strings --word-regexp --only-matching --invert-match --multiline --multiline-dotall
  --pcre2 --json --vimgrep --column --stats --trim --no-messages --with-filename --no-filename --type-list --quiet`;

function ripgrep(words: string[]): Doing {
  const given = new Arguments(words, RIPGREP_OPTIONS);
  if (given.has('--files')) return { onlyReads: given.areListed, lists: [...given.operands, '.'] };
  const globs = given.values('-g --glob --iglob').filter((glob) => !glob.startsWith('!'));
  // A glob or a type that a file matches overrides its being hidden.
  const skipsHidden = !globs.length && !given.has('-u.t --hidden --type');
  const names = globs.map((glob) => glob.split('/').at(-1) || '*');
  return { onlyReads: given.areListed, sweep: { ...patternsAndPaths(given), names, skipsHidden, prefersInput: true } };
}

export function patternsAndPaths(given: Arguments): { patterns?: string[]; paths: string[] } {
  const named = given.values('-e --regexp');
  const patterns = named.length ? named : given.operands.slice(0, 1);
  const paths = given.operands.slice(named.length ? 0 : 1);
  return { patterns: given.has('-v --invert-match') ? undefined : patterns, paths };
}

const FIND_SWITCH =
  /^([()!,]|-(a|o|and|or|not|print0?|ls|prune|quit|empty|depth|xdev|true|false|readable|executable))$/;
const FIND_TEST =
  /^-(i?(name|path|wholename|regex|lname)|regextype|x?type|m(ax|in)depth|size|[acm](time|min)|newer(mt)?|perm|user|group|links|printf)$/;

function find(words: string[]): Doing {
  const start = words.findIndex((word) => !/^-[HLPE]$/.test(word));
  const rest = words.slice(Math.max(start, 0));
  const count = rest.findIndex((word) => /^(-.|[(!]$)/.test(word));
  const folders = rest.splice(0, count < 0 ? rest.length : count);
  const lists = folders.length ? folders : ['.'];
  const doing = { onlyReads: start <= 0, lists, runs: [] as string[][], writes: [] as string[], wipes: [] as string[] };
  let isNarrowed = false;
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (FIND_TEST.test(word)) {
      rest.shift();
      isNarrowed ||= !/type|depth/.test(word);
    } else if (!FIND_SWITCH.test(word)) doing.onlyReads = false;
    if (/^-f(print|ls)/.test(word)) doing.writes.push(...rest.splice(0, 1));
    if (/^-(exec|ok)(dir)?$/.test(word)) {
      const end = rest.findIndex((one) => one === ';' || one === '+');
      doing.runs.push(rest.splice(0, end < 0 ? rest.length : end));
    }
    if (word === '-delete' || doing.runs.at(-1)?.[0] === 'rm') (isNarrowed ? doing.writes : doing.wipes).push(...lists);
  }
  return doing.runs.length
    ? { ...doing, addsFiles: true, unclear: 'It runs a command on files that are not known yet.' }
    : doing;
}

function fd(words: string[]): Doing {
  const given = new Arguments(
    words,
    '-aFgHiIpsu -deEt= --hidden --no-ignore --glob --full-path --extension= --type= --max-depth= --exclude=',
  );
  return { onlyReads: given.areListed, lists: ['.', ...given.operands.slice(1)] };
}

/** Only to list an archive. With a colon in its name, tar would look for it on another machine. */
function archive(listing: RegExp, name: RegExp): Program {
  return ([options = '', file = '', ...more]) =>
    listing.test(options) && name.test(file) && !more.length ? { onlyReads: true, reads: [file] } : {};
}

/** `-v` and the comparisons of numbers evaluate their operand, which can run a command. */
function test(words: string[]): Doing {
  const onlyReads = words.every((word) => !/^-./.test(word) || /^-[defhLnrswxzao]$/.test(word));
  return { onlyReads, lists: words.filter((_, at) => /^-[defhLrswx]$/.test(words[at - 1] ?? '')) };
}

function date(words: string[]): Doing {
  const { areListed, operands } = new Arguments(words, '-uRI --utc --iso-8601');
  return { onlyReads: areListed && operands.every((operand) => operand.startsWith('+')) };
}

/** An option that a reader does not list makes it an ordinary command, so only harmless ones are listed. */
export const READERS: Record<string, Program> = {
  'echo true false : pwd whoami id uname arch nproc uptime basename dirname seq tr sleep which type': reader(
    '*',
    'text',
  ),
  hostname: reader('-sf', 'text', 0),
  'cut paste': reader('* -d=', 'reads'),
  'cat tac nl rev od comm cmp fold expand column': reader('*', 'reads'),
  'head tail': reader('* -nc=', 'reads'),
  'md5sum sha1sum sha256sum sha512sum shasum cksum': reader('-bt -a=', 'reads'),
  strings: unless(/^@/, reader('-a -n=', 'reads')),
  hexdump: reader('-Cbcdvx -ns=', 'reads'),
  xxd: reader('-lsc=', 'reads', 1),
  base64: reader('-d --decode -w=', 'reads'),
  uniq: reader('-cdiu -fsw= --count', 'reads', 1),
  file: reader('-bi --brief --mime --mime-type', 'reads'),
  diff,
  wc: reader('-clLmw --lines --words --bytes --chars', 'lists'),
  'ls stat realpath readlink df': reader('*', 'lists'),
  du: reader('-abchkmsx -d= --max-depth= --exclude= --summarize --human-readable --apparent-size', 'lists'),
  // In `-Lo 2 FILE`, both letters take a value.
  tree: unless(
    /^-\w*[oR]/,
    reader('-aCdfFhinps -LIP= --dirsfirst --gitignore --noreport --prune --charset= --filelimit=', 'lists'),
  ),
  'awk gawk': scripted('-Fv=', isHarmlessAwk),
  jq: scripted(
    '-cejnrsCMRS --raw-output --compact-output --slurp --sort-keys --tab',
    (filter) => !/(?<![.\w])(env|import|include|modulemeta)\b|ENV/.test(filter),
  ),
  // `%n` and `-v` set a variable.
  printf: ([format = '']) => ({ onlyReads: !/^-[^-]|^--$|%[^a-zA-Z%]*[hjlLtz]*n/.test(format) }),
  set: (words) => ({ onlyReads: /^([-+][euxo]+ ?|(pipefail|errexit|nounset) ?)+$/.test(words.join(' ')) }),
  'grep egrep fgrep': grep,
  rg: ripgrep,
  'fd fdfind': fd,
  tar: archive(/^-?[vzjJ]*t[vzjJ]*f$/, /^[^:-][^:]*$/),
  unzip: archive(/^-l$/, /^[^*?[-][^*?[]*$/),
  zcat: reader('', 'reads'),
  'test [': test,
  sed,
  sort,
  find,
  date,
};
