import type { Shell } from '../../ports/shell';
import type { Analysis, Part } from './analysis';
import { BashScript } from './bash';
import { cmdletDoing } from './cmdlets';
import { type Invocation, LIMITS, NotUnderstood, TOO_LARGE, UNPARSED } from './invocation';
import { withFiles } from './named-files';
import { partOf } from './parts';
import { PowerShellScript } from './powershell';
import type { Doing } from './program';
import { doingOf } from './programs';
import type { Surroundings } from './surroundings';
import { MASKED } from './wildcards';

/** These change how a program prints, and never what it runs or reads. */
const HARMLESS_VARIABLES = [
  ...['CI', 'NO_COLOR', 'FORCE_COLOR', 'CLICOLOR', 'LANG', 'LC_[A-Z]+', 'TZ', 'TERM', 'COLUMNS'],
  ...['NODE_ENV', 'RUST_BACKTRACE', 'PYTHONUNBUFFERED', 'PYTHONDONTWRITEBYTECODE'],
];
const HARMLESS_SETTING = new RegExp(`^((${HARMLESS_VARIABLES.join('|')})=[\\w.+-]*|(GIT_)?PAGER=(cat)?)$`);
/** What a shell and the grammar may read differently. */
const CONTROL_CHARACTER = /(?![\t\n])\p{Cc}/u;
const MOST_WRAPPERS = 8;

/** Judges a command on its text. Nothing is run. */
export async function analyse(around: Surroundings, text: string, cwd: string): Promise<Analysis> {
  return { parts: await partsOfScript(around, around.dialect, text, [cwd], 0) };
}

async function partsOfScript(
  around: Surroundings,
  dialect: Shell['dialect'],
  text: string,
  folders: readonly string[],
  depth: number,
): Promise<Part[]> {
  const found: Invocation[] = [];
  const parts: Part[] = [];
  let unclear: string | undefined;
  const giveUp = (error: unknown): void => {
    // A path that the system refuses to look at, such as one that is too long, is no fault of Tutti's.
    if (!(error instanceof NotUnderstood) && !(error as NodeJS.ErrnoException).code) throw error;
    unclear ??= error instanceof NotUnderstood ? error.message : 'A path in it could not be examined.';
  };
  try {
    // The grammar fails on a list of bare words, such as `Name, Length`. The words themselves are read from the text.
    const parsed = dialect === 'powershell' ? text.replace(/(?<=\w),(?= ?[\w.])/g, '_') : text;
    const root = depth <= LIMITS.scripts ? await around.parse(dialect, parsed) : undefined;
    if (!root) throw new NotUnderstood(TOO_LARGE);
    if (root.hasError || CONTROL_CHARACTER.test(text) || text.search(MASKED) >= 0) unclear = UNPARSED;
    await new (dialect === 'bash' ? BashScript : PowerShellScript)(text, around, found).follow(root, folders);
  } catch (error) {
    giveUp(error);
  }
  // What was made out before the trouble still counts, for what is denied.
  for (const invocation of found) {
    await partsOf(around, dialect, invocation, depth).then((own) => parts.push(...own), giveUp);
    if (parts.length > LIMITS.parts) {
      unclear ??= TOO_LARGE;
      break;
    }
  }
  return unclear
    ? [...parts, { text, words: [text], unclear, onlyReads: false, reads: [], writes: [], folders }]
    : parts;
}

async function partsOf(
  around: Surroundings,
  dialect: Shell['dialect'],
  written: Invocation,
  depth: number,
  wrappers = 0,
): Promise<Part[]> {
  if (wrappers > MOST_WRAPPERS) throw new NotUnderstood(TOO_LARGE);
  const invocation = { ...written, assignments: written.assignments.filter((one) => !HARMLESS_SETTING.test(one)) };
  let doing = doingOfWords(dialect, invocation.words, wrappers > 0);
  const [started, another] = doing.runs ?? [];
  const known = doing.addsFiles && started && !another && (await withFiles(around, invocation, started));
  if (known) doing = { ...doing, runs: [known], onlyReads: true, unclear: undefined };
  const inner: Part[] = [];
  for (const command of doing.runs ?? []) {
    const count =
      invocation.words[0] === 'env' || invocation.words[0] === 'sudo'
        ? command.findIndex((word) => !word.includes('='))
        : 0;
    const words = count < 0 ? ['env'] : command.slice(count);
    const assignments = [...invocation.assignments, ...command.slice(0, Math.max(count, 0))];
    inner.push(...(await partsOf(around, dialect, { ...invocation, words, assignments }, depth, wrappers + 1)));
  }
  if (doing.script) inner.push(...(await partsOfScript(around, 'bash', doing.script, invocation.folders, depth + 1)));
  return doing.isTransparent ? inner : [await partOf(around, invocation, doing), ...inner];
}

function doingOfWords(dialect: Shell['dialect'], [program, ...words]: string[], isWrapped: boolean): Doing {
  if (program === undefined) return { onlyReads: true };
  if (program === 'cd') {
    const isPlain = !isWrapped && words.length === 1 && !/^[-+]/.test(words[0] ?? '');
    return isPlain ? { onlyReads: true, lists: words } : { unclear: 'Where it goes is not known.' };
  }
  if (program === 'export' && words.length && words.every((word) => HARMLESS_SETTING.test(word)))
    return { onlyReads: true };
  const name = program.split(/[\\/]/).at(-1) ?? '';
  const doing = dialect === 'bash' ? doingOf(name, words) : cmdletDoing(name, words);
  // A program that is named by its path may be anything, so only the worst is believed of it.
  return name === program || /^(\/usr)?\/bin\/\w+$/.test(program)
    ? doing
    : { ...doing, onlyReads: false, isTransparent: false };
}
