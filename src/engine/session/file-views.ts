import type { Change } from '../../protocol/changes';
import type { ChangedFile, FileView, PreviewView } from '../../protocol/view';
import { countLines } from '../changes/line-diff';
import { byFile, partsOf } from '../changes/parts';
import { isOpen, isReopenable, type Preview, verdictOf } from '../changes/previews';
import type { ChatState } from './state';

function fileView(state: ChatState, changes: [Change, ...Change[]], counts: (part: string) => boolean): FileView {
  const [first] = changes;
  const splices = changes.flatMap((change) => {
    const parts = partsOf(change);
    return change.splices.filter((_, index) => counts(parts[index] as string));
  });
  const sessionIds = new Set(changes.flatMap((change) => change.sessionId ?? []));
  let kind: FileView['kind'] = first.before ? 'modified' : 'added';
  if (!changes.at(-1)?.after) kind = 'deleted';
  return {
    file: first.file,
    label: first.label,
    kind,
    ...countLines(splices),
    authors: [...sessionIds].map((sessionId) => ({ sessionId, agent: state.session(sessionId).agent })),
  };
}

/** The files that these changes, by default all of the chat's, have left changed. */
export function changedFiles(state: ChatState, changes: Change[] = state.journal.changes): ChangedFile[] {
  const { journal } = state;
  const standing = changes.filter((change) => partsOf(change).some(journal.stands));
  return [...byFile(standing).values()].map((ofFile) => ({
    ...fileView(state, ofFile, journal.stands),
    pending: ofFile.some((change) => partsOf(change).some(journal.isPending)),
    duringCommand: ofFile.some((change) => change.source === 'command'),
    requestIds: [...new Set(ofFile.map((change) => change.requestId))],
  }));
}

export function previewView(state: ChatState, preview: Preview): PreviewView {
  const files = [...byFile(preview.changes).values()].map((changes) => ({
    ...fileView(state, changes, () => true),
    verdict: verdictOf(preview, changes),
  }));
  return { id: preview.id, sessionId: preview.sessionId, open: isOpen(preview), files };
}

export function previewViews(state: ChatState): PreviewView[] {
  return [...state.previews.all.values()]
    .filter((preview) => isOpen(preview) || isReopenable(preview))
    .map((preview) => previewView(state, preview));
}
