import { byName, type Doing, type Program } from './program';
import { doingOf } from './programs';

type Use = 'reads' | 'lists' | 'writes' | 'replaces' | 'wipes';

interface Given {
  paths: string[];
  /** Every parameter is listed, in full. */
  areListed: boolean;
  has(name: string): boolean;
}

/** `listed` has parameters in lower case, and `=` after one whose value is no path. */
function sorted(words: string[], listed: string): Given {
  const names = `path literalpath filepath erroraction= ${listed}`.split(' ');
  const parameters: string[] = [];
  const paths: string[] = [];
  const rest = words.values();
  for (const word of rest) {
    if (!word.startsWith('-')) paths.push(...word.split(',').filter(Boolean));
    else if (names.includes(`${word.slice(1).toLowerCase()}=`) && !/^-|,$/.test(rest.next().value ?? '')) continue;
    else parameters.push(word.slice(1).toLowerCase());
  }
  return {
    paths,
    areListed: parameters.every((name) => names.includes(name)),
    has: (name) => parameters.some((written) => name.startsWith(written.replace(/:.*/, ''))),
  };
}

/** A drive of more than one letter, such as `Env:`, holds no files. Wildcards are matched by the cmdlet, even in quotes. */
function isPlainPath(path: string, use: Use): boolean {
  return !/:/.test(path.replace(/^[a-z]:[\\/]/i, '')) && !/^~/.test(path) && (use === 'lists' || !/[*?[]/.test(path));
}

function reader(use: 'reads' | 'lists', listed = ''): Program {
  return (words) => {
    const { paths, areListed } = sorted(words, listed);
    return {
      onlyReads: areListed && paths.every((path) => isPlainPath(path, use)),
      [use]: paths.length ? paths : ['.'],
    };
  };
}

function filter(listed = ''): Program {
  return (words) => ({ onlyReads: sorted(words, listed).areListed });
}

function writer(use: Use, most = Infinity): Program {
  return (words) => {
    const given = sorted(words, 'value= encoding= itemtype= inputobject= filter= include= exclude=');
    const paths = given.paths.slice(0, most);
    if (use === 'wipes' && given.has('recurse'))
      return { wipes: paths.map((path) => path.replace(/(?<=^|[\\/])\*$/, '.')) };
    const unclear = paths.every((path) => isPlainPath(path, use)) ? undefined : 'Which files it changes is not known.';
    return { [use === 'wipes' || given.has('append') ? 'writes' : use]: paths, unclear };
  };
}

function copier(words: string[]): Doing {
  const sources = sorted(words, '').paths;
  const target = sources.pop() ?? '.';
  // With named parameters the order may be the other way round, so each path counts as written.
  return { writes: sources, copies: { sources, target } };
}

/** Given files by a pipe it reads them, and which those are is not known. So it must name its own. */
function selectString(words: string[]): Doing {
  const doing = reader('reads', 'pattern= context= simplematch casesensitive list allmatches notmatch')(words);
  const { paths } = sorted(words, 'pattern= context=');
  const namesFiles = paths.length > (words.some((word) => /^-pattern$/i.test(word)) ? 0 : 1);
  return { ...doing, onlyReads: doing.onlyReads && namesFiles };
}

function getContent(words: string[]): Doing {
  const listed = 'raw totalcount= head= first= tail= last= encoding=';
  return sorted(words, listed).paths.length ? reader('reads', listed)(words) : {};
}

function unclear(): Doing {
  return { unclear: 'What it would run is not clear.' };
}

const CMDLETS = byName<Program>({
  'get-childitem gci ls dir': reader(
    'lists',
    'recurse force file directory name hidden depth= filter= include= exclude=',
  ),
  'get-item gi test-path resolve-path': reader('lists', 'force pathtype='),
  'get-content gc cat type': getContent,
  'select-string sls': selectString,
  'get-location pwd gl get-date write-output write-host echo out-null out-string': filter(),
  'where-object convertfrom-json': (words) => ({ onlyReads: !words.length }),
  'select-object select': filter('first= last= skip= unique property= expandproperty='),
  'sort-object measure-object measure': filter('descending unique line word character sum property='),
  'format-table ft format-list fl': filter('autosize wrap property='),
  'remove-item ri rm del erase rd rmdir': writer('wipes'),
  'set-content out-file clear-content tee-object tee': writer('replaces', 1),
  'add-content new-item ni mkdir md': writer('writes', 1),
  'copy-item cp copy move-item mv move': copier,
  'invoke-expression iex invoke-command icm start-process saps start cmd powershell pwsh': unclear,
  'set-alias sal new-alias nal push-location pushd pop-location popd': unclear,
});

/** Of other programs only these are the same on Windows: `find` and `sort`, for instance, are not. */
const PORTABLE = /^(git|rg|node|npm|python)$/;

export function cmdletDoing(program: string, words: string[]): Doing {
  const name = program.toLowerCase().replace(/\.exe$/, '');
  if (!PORTABLE.test(name)) return CMDLETS.get(program.toLowerCase())?.(words) ?? {};
  const doing = doingOf(name, words);
  // On the way to a program, PowerShell splits a word at a comma or a quote, drops an empty one, and expands after `--%`.
  return words.some((word) => /^$|[",]|\s.*\\$|^--%$/.test(word)) ? { ...doing, onlyReads: false } : doing;
}
