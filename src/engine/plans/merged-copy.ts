import type { ChatParts } from '../agent/run';
import { openParts } from '../changes/previews';
import { editOf } from '../changes/replay';
import { changesWith } from '../changes/scope';
import { Problem } from '../problem';
import { fillCopy, overlayOf } from '../work-area/copy-commands';
import { PrivateCopy } from '../work-area/private-copy';
import { Relocation } from '../work-area/relocation';
import type { WorkArea } from '../work-area/work-area';

export interface MergedCopy {
  /** It stands for the workspace's first folder. */
  folder: string;
  /** The variables that a shell there needs in place of its own. */
  environment: Record<string, string>;
  /** Removes the folder. Nothing that was done in it is kept. */
  release(): Promise<void>;
}

/** A folder with the workspace as it would be if the preview were accepted, for the user to try things in. */
export async function openMergedCopy({ host, log }: ChatParts, workspace: WorkArea, id: string): Promise<MergedCopy> {
  const preview = log.state.previews.named(id);
  const undecided = openParts(preview);
  const kept = [...preview.decisions].flatMap(([part, { verdict }]) => (verdict === 'accepted' ? [] : part));
  const parts = new Set(undecided.length ? undecided : kept);
  const merged = new PrivateCopy(workspace, host);
  const edits = changesWith(preview.changes, parts).map((change) => editOf(change, parts, 'forward', log.store.blobs));
  const [conflict] = await merged.merge(edits);
  if (conflict) throw new Problem(`These changes no longer fit your files: ${conflict.message}`);

  const { signal } = new AbortController();
  const copy = await fillCopy(host, signal);
  try {
    await copy.update(await overlayOf(merged), signal);
  } catch (error) {
    await copy.discard();
    throw error;
  }
  const folder = new Relocation(copy.mirrored).ofPath(host.ports.roots[0].path) as string;
  return { folder, environment: copy.environment, release: copy.discard };
}
