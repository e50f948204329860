import type { Danger } from './analysis';
import { git } from './git';
import { Arguments } from './options';
import { byName, type Doing, type Program } from './program';
import { READERS } from './readers';

const WIPES_DISK: Danger = { kind: 'wipe', would: 'wipe a disk' };

function writer(options: string, how: 'writes' | 'replaces' = 'writes', skipped = 0): Program {
  return (words) => ({ [how]: new Arguments(words, options).operands.slice(skipped) });
}

function remove(words: string[]): Doing {
  const given = new Arguments(words, '*');
  return given.mayHave('-rR --recursive') ? { wipes: given.operands } : { writes: given.operands };
}

function copier(useOfSources: 'reads' | 'writes'): Program {
  return (words) => {
    const given = new Arguments(words, '-tSm= --target-directory=');
    const sources = [...given.operands];
    const target = given.values('-t --target-directory')[0] ?? sources.pop() ?? '.';
    if (given.has('-n --no-clobber')) return { reads: sources, writes: [target] };
    return { [useOfSources]: sources, copies: { sources, target } };
  };
}

function tee(words: string[]): Doing {
  const given = new Arguments(words, '*');
  return given.has('-a --append') ? { writes: given.operands } : { replaces: given.operands };
}

function dd(words: string[]): Doing {
  const valuesOf = (key: string): string[] => words.filter((word) => word.startsWith(key)).map((word) => word.slice(3));
  return { reads: valuesOf('if='), replaces: valuesOf('of=') };
}

function downloader(output: string): Program {
  return (words) => ({ replaces: new Arguments(words, `${output} -HXdu=`).values(output) });
}

/** Runs the command that follows its options and `skipped` operands. */
function wrapper(options: string, own: Doing, skipped = 0): Program {
  return (words) => {
    const { areListed, operands } = new Arguments(words, options, true);
    const command = operands.slice(skipped);
    if (!command.length) return {};
    return areListed ? { ...own, runs: [command] } : { runs: [command], unclear: 'What it would run is not clear.' };
  };
}

const TRANSPARENT: Doing = { isTransparent: true };

function shell(words: string[]): Doing {
  const given = new Arguments(words, '-celux -o=', true);
  if (given.has('-c')) return { script: given.operands[0] };
  return given.operands.length ? {} : { unclear: 'It runs whatever it is given as input.' };
}

const PROGRAMS = byName<Program>({
  ...READERS,
  git,
  rm: remove,
  'rmdir unlink': writer('*'),
  mkdir: writer('-m='),
  touch: writer('-drt='),
  'chmod chown chgrp': writer('*', 'writes', 1),
  'truncate shred': writer('-sn=', 'replaces'),
  'cp ln': copier('reads'),
  mv: copier('writes'),
  tee,
  dd,
  curl: downloader('-o= --output='),
  wget: downloader('-O= --output-document='),
  'mkfs mkfs.ext4 mkfs.xfs mkfs.btrfs mkfs.vfat wipefs': (words) =>
    words.some((word) => word.startsWith('/dev/')) ? { danger: WIPES_DISK } : {},

  time: wrapper('-p', TRANSPARENT),
  timeout: wrapper('-ks= --signal= --kill-after= --foreground --preserve-status', TRANSPARENT, 1),
  nice: wrapper('-n=', TRANSPARENT),
  env: wrapper('', TRANSPARENT),
  command: (words) => (/^-[vV]$/.test(words[0] ?? '') ? { onlyReads: true } : wrapper('', TRANSPARENT)(words)),
  'nohup setsid exec': wrapper('', {}),
  'sudo doas': wrapper('-EHn -ug=', {}),
  xargs: wrapper('-0rt -ILPdn=', {
    addsFiles: true,
    unclear: 'It runs a command on arguments that are not known yet.',
  }),
  'bash sh zsh dash': shell,
  eval: (words) => ({ script: words.join(' '), unclear: 'It runs text as a command.' }),
  'alias builtin coproc enable hash let mapfile popd pushd read readarray shopt trap': () => ({
    unclear: 'It changes how the shell reads what follows.',
  }),
});

/** Asked for their version, these print it and do nothing else. Package managers may first fetch and run another. */
const TELLS_VERSION =
  /^(node|npm|python3?|pip3?|ruby|java|gcc|clang|make|cmake|git|rg|jq|bash|docker|deno|bun|php|perl)$/;

export function doingOf(name: string, words: string[]): Doing {
  const asksVersion =
    words.length === 1 && (words[0] === '--version' || (words[0] === '-v' && /^(node|npm)$/.test(name)));
  if (asksVersion && TELLS_VERSION.test(name)) return { onlyReads: true };
  return PROGRAMS.get(name)?.(words) ?? {};
}

export function dangerOfWriting(file: string): Danger | undefined {
  return /^\/dev\/(sd|hd|vd|xvd|nvme|mmcblk|r?disk)/.test(file) ? WIPES_DISK : undefined;
}
