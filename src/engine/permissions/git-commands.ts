import path from 'node:path';
import type { Seat } from '../agent/run';
import type { WorkKind } from '../ports/git';
import { messageOf } from '../problem';
import { withTimeLimit } from '../stopping';
import { listOf } from '../wording';
import { Refusal } from './approvals';
import { type Analysis, type GitEffect, isHarmless, type Part } from './commands/analysis';

const LONGEST_WAIT_MS = 600_000;

const LOSSES: Record<WorkKind, string> = {
  unstaged: 'the unstaged changes in',
  uncommitted: 'the uncommitted changes in',
  untracked: 'the untracked',
  ignored: 'the ignored',
  stashes: 'the stashed work',
  commits: 'commits that no other branch has:',
};

/** A sentence that names the work which this part would throw away, if there is any. */
export async function lossOf({ chat, area }: Seat, { git }: Part): Promise<string | undefined> {
  // A private copy has a throwaway repository, and what is lost there is not lost to the user.
  if (!git?.discards.length || area.isPrivate) return undefined;
  const losses: string[] = [];
  try {
    for (const kind of git.discards) {
      const work = await chat.host.ports.git.workAt(git.folder, kind, git.targets);
      const names = new Set([...work, ...(kind === 'unstaged' || kind === 'uncommitted' ? unsavedIn(chat, git) : [])]);
      if (names.size) losses.push(`${LOSSES[kind]} ${listOf([...names])}`);
    }
  } catch (error) {
    return `It may discard work, which could not be listed. ${messageOf(error)}`;
  }
  return losses.length ? `It would discard ${losses.join(', and ')}.` : undefined;
}

/** An editor's unsaved text is saved before the command runs, and would go with the rest. */
function unsavedIn({ host }: Seat['chat'], { folder, targets }: GitEffect): string[] {
  const { ports, paths } = host;
  const top = ports.git.topOf(folder);
  const places = targets.length ? targets.map((target) => path.resolve(folder, target)) : [top ?? folder];
  const files = ports.files.unsaved().filter((file) => places.some((place) => paths.inside(place, file) !== undefined));
  return top ? files.flatMap((file) => paths.inside(top, file) ?? []) : [];
}

/** The files whose text this part would show. Where git cannot say, all that it tracks there. */
export async function filesInPatch({ chat }: Seat, { patch, folders }: Part, earlier: Part[]): Promise<string[]> {
  const { git, files } = chat.host.ports;
  // As in `git add -A && git diff --cached`, git would answer for the state before that.
  const isOutdated = earlier.some((part) => part.words[0] === 'git' && !isHarmless({ parts: [part] }));
  const shown: string[][] = [];
  for (const written of folders) {
    const folder = await files.realPath(written);
    const top = git.topOf(folder);
    if (!top || !patch) continue;
    const tracked = async (pathspecs: string[]): Promise<string[]> =>
      (await git.tracked(folder, pathspecs)).map((name) => path.resolve(folder, name));
    const named = patch.words && (await git.filesInPatch(folder, patch.words));
    shown.push(named ?? (await tracked(patch.within.length ? patch.within : [':/'])));
    if (!named || patch.words?.[0] !== 'diff' || patch.within.length) continue;
    if (isOutdated) shown.push((await git.uncommitted(top)) ?? []);
    // An editor's unsaved text is saved before the command runs.
    const unsaved = files.unsaved().filter((file) => chat.host.paths.inside(top, file));
    if (unsaved.length) shown.push(await tracked(unsaved));
  }
  return shown.flat();
}

/** Whether the command may rewrite files under another agent's hands. */
export function disturbsWriters(seat: Seat, { parts }: Analysis): boolean {
  return parts.some(({ git }) => git?.wholeTree) && seat.chat.host.writers.beside(seat).length > 0;
}

export async function waitForWriters(seat: Seat, callId: string | undefined): Promise<void> {
  const { chat, sessionId, signal } = seat;
  const { writers } = chat.host;
  const names = (): string =>
    listOf(writers.beside(seat).map((other) => other.role.name + (other.chat === chat ? '' : ' in another chat')));
  const text = `This acts on the whole tree, so it waits for ${names()} to finish.\n`;
  if (callId) chat.log.emit({ type: 'tool.output', sessionId, callId, text });
  await withTimeLimit(LONGEST_WAIT_MS, signal, (limit) => writers.alone(seat, limit));
  signal.throwIfAborted();
  if (!names()) return;
  throw new Refusal(
    `Not run: it acts on the whole tree, and ${names()} is still at work. Name your own files, or wait.`,
  );
}
