import type { Attached, Chip } from '../../protocol/chips';
import { count } from '../../protocol/count';
import type { Seat } from '../agent/run';
import { diffOfVersions } from '../changes/excerpts';
import { displayText } from '../changes/text-file';
import { withoutMiddle } from '../context/truncate';
import type { Host } from '../host';
import { PathRules } from '../permissions/path-rules';
import type { Workbench } from '../ports/editor';
import { Problem } from '../problem';
import { Stopwatch } from '../team/stopwatch';
import { attachmentOf } from '../tools/attachments';
import { read } from '../tools/read';
import { PrivateCopy } from '../work-area/private-copy';

export type Content = Omit<Attached, 'chip' | 'mentioned'>;

const MOST_PROBLEMS = 100;
const MOST_TERMINAL_BYTES = 20_000;
const MOST_CHANGED_FILES = 200;
const MOST_DIFF_LINES = 1000;
const LARGEST_DIFFED_BYTES = 1_000_000;

/** What a chip stands for just now. Throws a `Problem` if it cannot be had. */
export async function contentOf(seat: Seat, chip: Chip): Promise<Content> {
  switch (chip.kind) {
    case 'file':
      return fileContent(seat, chip);
    case 'text':
      return { text: chip.text };
    case 'upload':
      return uploadContent(seat, chip.id);
    case 'problems':
      return { text: await problems(seat, chip.path) };
    case 'terminal':
      return { text: lastCommand(seat) };
    case 'diff':
      return { text: await uncommittedChanges(seat, chip) };
  }
}

/** It is what `read` would give, so the agent can edit the file without a step to read it. */
async function fileContent(seat: Seat, { path, lines, nameOnly }: Extract<Chip, { kind: 'file' }>): Promise<Content> {
  const { chat, area } = seat;
  if (nameOnly) return { text: 'The user has this file open, which may have nothing to do with the message.' };
  // A mention may come from pasted text or a repository's command, so it gets only what needs no approval.
  const { place, verdict } = await new PathRules(seat, 'read').judge({ path, use: 'read' });
  const way = verdict.action === 'ask' ? ' The agent can ask to read it.' : '';
  if (verdict.action !== 'allow') throw new Problem(`Not attached. ${verdict.reason}${way}`);
  const { text, attachment, saw } = await read.run(
    { file_path: path, offset: lines?.first, limit: lines && lines.last - lines.first + 1 },
    {
      run: { ...seat, tools: [], stopwatch: new Stopwatch(), renewedAt: {} },
      callId: '',
      draft: new PrivateCopy(area, chat.host),
      places: [place],
      seen: () => undefined,
      besideWriters: false,
      confined: false,
    },
  );
  return { text, attachment, saw: saw?.whole ? saw : undefined };
}

function workbenchOf({ chat }: Seat): Workbench {
  const { workbench } = chat.host.ports;
  if (!workbench) throw new Problem('Not attached. Only the editor has this.');
  return workbench;
}

function readableBy(seat: Seat): (file: string) => boolean {
  const rules = new PathRules(seat, 'read');
  const shows = rules.shows([], 'contents');
  const needsNoApproval = rules.ofWorkspace().action === 'allow';
  return (file) => needsNoApproval && seat.chat.host.paths.rootOf(file) !== undefined && shows(file);
}

async function uploadContent({ chat }: Seat, id: string): Promise<Content> {
  let bytes: Buffer;
  try {
    bytes = chat.host.ports.storage.uploads.get(id);
  } catch {
    throw new Problem('Not attached. It is no longer stored: paste or drop it again.');
  }
  const attachment = attachmentOf(chat.log.store.blobs, bytes);
  return attachment ? { text: `(${attachment.mediaType})`, attachment } : { text: await displayText(bytes, 'utf8') };
}

async function problems(seat: Seat, path: string | undefined): Promise<string> {
  const { paths } = seat.chat.host;
  const isReadable = readableBy(seat);
  const only = path && (await paths.resolve(path)).file;
  const lines = workbenchOf(seat)
    .problems()
    .filter(({ file }) => (!only || file === only) && isReadable(file))
    .toSorted((left, right) => left.severity.localeCompare(right.severity))
    .map(({ file, line, severity, message }) => `${paths.label(file)}:${line}: ${severity}: ${message}`);
  const rest = lines.length > MOST_PROBLEMS ? `\n… and ${lines.length - MOST_PROBLEMS} more` : '';
  return lines.slice(0, MOST_PROBLEMS).join('\n') + rest || 'The editor lists none. It may check only open files.';
}

function lastCommand(seat: Seat): string {
  const last = workbenchOf(seat).lastCommand();
  if (!last) {
    throw new Problem(
      'Not attached. Tutti has seen no command since it started, and sees them only with shell integration. Run it again.',
    );
  }
  const ending = last.isRunning ? 'still running' : `exit code ${last.exitCode ?? 'unknown'}`;
  const output = last.output.trimEnd() || '(No output was reported. The editor misses that of a very quick command.)';
  return `$ ${last.command}\n${withoutMiddle(output, MOST_TERMINAL_BYTES)}\n[${ending}]`;
}

/** The parts of the workspace that a repository holds. It may lie above a root or beneath one. */
function foldersOf({ paths }: Host, repository: string | undefined): string[] {
  return paths.roots.flatMap(({ path }) => {
    if (!repository || paths.inside(repository, path) !== undefined) return path;
    return paths.rootOf(repository)?.path === path ? repository : [];
  });
}

/** Against the last commit: what is staged, or else all, with new files and unsaved text. */
async function uncommittedChanges(
  seat: Seat,
  { repository, staged }: Extract<Chip, { kind: 'diff' }>,
): Promise<string> {
  const { chat, area } = seat;
  const { paths, ports } = chat.host;
  const sections: string[] = [];
  const isReadable = readableBy(seat);
  let repositories = 0;
  for (const folder of foldersOf(chat.host, repository)) {
    const onDisk = await ports.git.uncommitted(folder, staged);
    if (!onDisk) continue;
    repositories++;
    const changed = [...new Set([...onDisk, ...(staged ? [] : ports.files.unsaved())])].filter(
      (file) => paths.rootOf(file) === paths.rootOf(folder) && paths.inside(folder, file),
    );
    const shown = changed.slice(0, MOST_CHANGED_FILES);
    const committed = await ports.git.contentsAt(folder, 'HEAD', shown);
    const inIndex = staged ? await ports.git.contentsAt(folder, '', shown) : [];
    for (const [index, file] of shown.entries()) {
      const [bytes, stagedBytes] = [committed[index], inIndex[index]];
      const info = staged ? stagedBytes && { kind: 'file', size: stagedBytes.length } : await area.info(file);
      const heading = `--- ${paths.label(file)}${(!info && ' (deleted)') || (!bytes && ' (new)') || ''}`;
      const isSmall = Math.max(info?.size ?? 0, bytes?.length ?? 0) <= LARGEST_DIFFED_BYTES;
      if (isReadable(file) && isSmall && (!info || info.kind === 'file')) {
        const content = staged ? stagedBytes && { bytes: stagedBytes } : await area.read(file);
        const before = bytes ? { bytes } : null;
        const diff = await diffOfVersions(before, content ?? null, chat.encodingOf(file), MOST_DIFF_LINES);
        sections.push(`${heading}\n${diff || '(no lines of text differ)'}`);
      } else sections.push(`${heading}\n(not shown)`);
    }
    if (changed.length > shown.length) sections.push(`… and ${count(changed.length - shown.length, 'more file')}`);
  }
  if (!repositories) throw new Problem('Not attached. This folder is not in a git repository.');
  return sections.join('\n') || 'Nothing differs from the last commit.';
}
