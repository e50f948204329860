import type { ChatParts } from '../agent/run';
import type { Edit } from '../changes/edit';
import { partsOf } from '../changes/parts';
import { editOf } from '../changes/replay';
import { changesWith } from '../changes/scope';

// Private work that must not land by itself is kept as a preview, which the user can open and its owner can resume.

/** What is still on the shelf: not what the user has since taken up, accepted or rejected. */
export function shelvedWork({ log }: ChatParts, owner: string): { edits: Edit[]; resume(): void } {
  const preview = log.state.previews.all.get(log.state.shelf.get(owner) ?? '');
  const parts = new Set(
    preview?.changes.flatMap(partsOf).filter((part) => preview.decisions.get(part)?.verdict === 'shelved'),
  );
  const changes = changesWith(preview?.changes ?? [], parts);
  return {
    edits: changes.map((change) => editOf(change, parts, 'forward', log.store.blobs)),
    resume: () => preview && changes.length && log.append({ type: 'work.resumed', owner, previewId: preview.id }),
  };
}
