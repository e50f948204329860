import path from 'node:path';
import { Problem } from '../../../engine/problem';
import { statOf } from '../disk';
import { git } from '../git';
import { MOST_FILES } from '../shadow';

/** What git sees in a folder and in the repositories nested in it, by absolute path. */
export interface Survey {
  /** A tracked file may be missing from the disk. */
  files: string[];
  /** Files, and folders as a whole. */
  ignored: string[];
  repositories: string[];
}

interface Options {
  /** An empty git directory, through which git lists a folder by its ignore files alone. */
  blank: string;
  /** Whether to ask the folder's own repository what is tracked. That of a copy is the agent's to break. */
  trustsRepository: boolean;
  signal?: AbortSignal;
}

export async function survey(folder: string, options: Options): Promise<Survey> {
  const isRepository = statOf(path.join(folder, '.git')) !== undefined;
  const tracks = isRepository && options.trustsRepository;
  const env = tracks ? {} : { GIT_DIR: options.blank, GIT_WORK_TREE: folder };
  const excludes = ['--exclude-standard', '--exclude=node_modules', '--exclude=.tutti_*.tmp'];
  const ownExcludes = path.join(folder, '.git', 'info', 'exclude');
  if (!tracks && statOf(ownExcludes)?.isFile()) excludes.push(`--exclude-from=${ownExcludes}`);
  const list = async (...flags: string[]): Promise<string[]> => {
    const args = ['-c', 'core.fsmonitor=false', 'ls-files', '-z', ...excludes, ...flags];
    return (await git(args, { cwd: folder, env, signal: options.signal })).toString().split('\0').slice(0, -1);
  };
  const [tracked, others, ignored] = await Promise.all([
    tracks ? list('--stage') : [],
    list('--others'),
    list('--others', '--ignored', '--directory'),
  ]);
  if (tracked.length + others.length > MOST_FILES) {
    throw new Problem(`${folder} has more than ${MOST_FILES} files that git does not ignore.`);
  }

  const absolute = (name: string): string => folder + path.sep + name.replace(/\/$/, '').replaceAll('/', path.sep);
  const files = new Set<string>();
  const nested = new Set<string>();
  for (const line of tracked)
    (line.startsWith('160000') ? nested : files).add(absolute(line.slice(line.indexOf('\t') + 1)));
  for (const name of others) (name.endsWith('/') ? nested : files).add(absolute(name));
  // git also lists a folder that merely holds nothing but ignored files, right before those.
  const innermost = ignored.filter((name, index) => !(name.endsWith('/') && ignored[index + 1]?.startsWith(name)));

  const surveys = [{ files: [...files], ignored: innermost.map(absolute), repositories: isRepository ? [folder] : [] }];
  for (const inner of nested) if (statOf(inner)?.isDirectory()) surveys.push(await survey(inner, options));
  return joined(surveys);
}

export function joined(surveys: Survey[]): Survey {
  return {
    files: surveys.flatMap(({ files }) => files),
    ignored: surveys.flatMap(({ ignored }) => ignored),
    repositories: surveys.flatMap(({ repositories }) => repositories),
  };
}
