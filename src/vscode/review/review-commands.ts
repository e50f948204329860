import * as vscode from 'vscode';
import type { Hunk } from '../../engine/changes/hunks';
import type { Chat } from '../../engine/chat';
import { previewViews } from '../../engine/session/file-views';
import { agentName } from '../../engine/session/names';
import { firstLine, listOf } from '../../engine/wording';
import type { Scope } from '../../protocol/changes';
import type { FileView } from '../../protocol/view';
import type { CurrentChat } from '../current-chat';
import { uriOf } from '../folders';
import { pickOne } from '../picking';
import { authorNames } from './authors';
import type { Decisions } from './decisions';
import { type Diffs, filesIn, openProposals } from './diffs';
import type { ReviewDocuments } from './documents';
import { editorUnderReview, firstLineOf, hunksOf, type Subject, subjectOf } from './subject';
import type { UndoActions } from './undo-actions';

type Answer = 'accept' | 'reject';

/** What a hunk's own buttons pass. */
interface LensArgument {
  uri: string;
  parts: string[];
}

interface Choice extends vscode.QuickPickItem {
  scope: Scope;
}

const ALL: Scope = { kind: 'all' };

/** The review from the palette, the keyboard and the editor's buttons: each finds what is meant, then decides it. */
export class ReviewCommands {
  constructor(
    private readonly current: CurrentChat,
    private readonly diffs: Diffs,
    private readonly documents: ReviewDocuments,
    private readonly decisions: Decisions,
    private readonly undo: UndoActions,
  ) {}

  async review(): Promise<void> {
    const { chat } = this.current.require();
    await (openProposals(chat).length ? this.diffs.showPreview() : this.diffs.showChanges(ALL));
  }

  /** The open diff, or else whatever the user picks. `uri` comes from an editor's own button. */
  async decideFile(answer: Answer, uri?: unknown): Promise<void> {
    const { chat } = this.current.require();
    const waiting = this.waiting();
    const shown = this.shownSubject(uri);
    const subject = waiting.find(({ file, previewId }) => file === shown?.file && previewId === shown.previewId);
    if (subject) return this.decide(answer, { kind: 'file', file: subject.file }, [subject]);
    const choices = [
      { label: 'Everything that waits', scope: ALL },
      ...agentChoices(chat, waiting),
      ...fileChoices(chat, waiting),
    ];
    await this.pickAndDecide(answer, choices, waiting);
  }

  async decideAgent(answer: Answer): Promise<void> {
    const { chat } = this.current.require();
    const waiting = this.waiting();
    await this.pickAndDecide(answer, agentChoices(chat, waiting), waiting);
  }

  async decideAll(answer: Answer): Promise<void> {
    await this.decide(answer, ALL, this.waiting());
  }

  /** The hunk whose button was clicked, or else the one at the cursor. */
  async decideHunk(answer: Answer, lens?: Partial<LensArgument>): Promise<void> {
    const { chat } = this.current.require();
    const editor = editorUnderReview(chat);
    const document = lens?.parts
      ? vscode.workspace.textDocuments.find(({ uri }) => uri.toString() === lens.uri)
      : editor?.document;
    const subject = document && subjectOf(chat, document);
    if (!subject) return tellNothingWaits();
    // Saving gives what the user typed its own parts, which belong to the hunk.
    if (subject.previewId) await this.documents.saveProposals(subject.previewId);
    const line = editor?.selection.active.line ?? 0;
    const isMeant = (hunk: Hunk): boolean =>
      lens?.parts
        ? hunk.parts.some((part) => lens.parts?.includes(part))
        : line === firstLineOf(hunk, document) || (hunk.start <= line && line < hunk.end);
    const hunk = (await hunksOf(chat, document)).find(isMeant);
    if (hunk) await this.decisions[answer]({ kind: 'parts', parts: hunk.parts }, subject.previewId);
    // Nothing is decided unseen: the first press only goes to the hunk.
    else if (!lens?.parts) await this.move(1);
  }

  async revert(uri?: unknown): Promise<void> {
    const { chat } = this.current.require();
    const { state } = chat.log;
    const files = filesIn(chat, ALL);
    const shown = this.shownSubject(uri);
    if (shown && !shown.previewId && files.some(({ file }) => file === shown.file)) {
      await this.undo.revert({ kind: 'file', file: shown.file });
      return;
    }
    const requests = state.shownRequests
      .filter((requestId) => files.some(({ requestIds }) => requestIds.includes(requestId)))
      .map(
        (requestId): Choice => ({
          label: firstLine(chat.requestText(requestId)),
          description: 'request',
          scope: { kind: 'request', requestId },
        }),
      );
    const choices = [
      { label: 'The whole chat', scope: ALL },
      ...requests.reverse(),
      ...agentChoices(chat, files),
      ...fileChoices(chat, files),
    ];
    const scope = files.length
      ? (await vscode.window.showQuickPick(choices, { title: 'Revert which changes?' }))?.scope
      : ALL;
    if (scope) await this.undo.revert(scope);
  }

  async reopen(): Promise<void> {
    const { chat } = this.current.require();
    const items = previewViews(chat.log.state)
      .filter(({ open }) => !open)
      .map(({ id, sessionId, files }) => ({
        id,
        label: listOf(files.flatMap(({ label, verdict }) => (verdict === 'accepted' ? [] : label))),
        description: agentName(chat, sessionId),
      }));
    const picked = await pickOne(items.reverse(), 'Reopen which work?', 'This chat has no work that was not applied.');
    if (picked) await chat.review.reopen(picked.id);
  }

  /** To the next or previous hunk, going on into the next file that waits. */
  async move(step: 1 | -1): Promise<void> {
    const { chat } = this.current.require();
    // From any other editor, the way leads to the first change of all.
    const editor = [editorUnderReview(chat)].find((found) => found === vscode.window.activeTextEditor);
    const line = editor?.selection.active.line ?? 0;
    const inOrder = <Item>(items: Item[]): Item[] => (step > 0 ? items : items.toReversed());
    const further =
      editor &&
      inOrder(await hunksOf(chat, editor.document)).find(
        (hunk) => (firstLineOf(hunk, editor.document) - line) * step > 0,
      );
    if (editor && further) return goTo(editor, further);

    const waiting = inOrder(this.waiting());
    const shown = editor && subjectOf(chat, editor.document);
    const index = waiting.findIndex(({ file, previewId }) => file === shown?.file && previewId === shown.previewId);
    const next = waiting[(index + 1) % waiting.length];
    if (!next) return tellNothingWaits();
    if (next.previewId) await this.diffs.showPreview(next.previewId, next.file);
    else if (next.kind === 'deleted') await this.diffs.showChanges({ kind: 'file', file: next.file });
    else await vscode.commands.executeCommand('vscode.open', uriOf(next.file));
    const opened = editorUnderReview(chat);
    const [first] = opened ? inOrder(await hunksOf(chat, opened.document)) : [];
    if (opened && first) await goTo(opened, first);
  }

  private shownSubject(uri: unknown): Subject | undefined {
    const { chat } = this.current.require();
    const clicked =
      uri instanceof vscode.Uri && vscode.workspace.textDocuments.find((open) => `${open.uri}` === `${uri}`);
    const document = clicked || editorUnderReview(chat)?.document;
    return document && subjectOf(chat, document);
  }

  private waiting(): (FileView & Subject)[] {
    const { chat } = this.current.require();
    return [...openProposals(chat), ...filesIn(chat, ALL).filter(({ pending }) => pending)];
  }

  private async pickAndDecide(answer: Answer, choices: Choice[], waiting: (FileView & Subject)[]): Promise<void> {
    if (!waiting.length) return tellNothingWaits();
    const title = `${answer === 'accept' ? 'Accept' : 'Reject'} which changes?`;
    const picked = await vscode.window.showQuickPick(choices, { title, matchOnDescription: true });
    if (!picked) return;
    const { scope } = picked;
    const family = scope.kind === 'agent' && this.current.require().chat.log.state.family(scope.sessionId);
    const isMeant = ({ file, authors }: FileView): boolean =>
      family ? authors.some(({ sessionId }) => family.has(sessionId)) : scope.kind !== 'file' || file === scope.file;
    await this.decide(answer, scope, waiting.filter(isMeant));
  }

  private async decide(answer: Answer, scope: Scope, subjects: Subject[]): Promise<void> {
    if (!subjects.length) return tellNothingWaits();
    let reason: string | undefined;
    if (answer === 'reject' && subjects.some(({ previewId }) => previewId)) {
      reason = await vscode.window.showInputBox({
        title: 'Reject',
        prompt: 'Tell the agent why, or just press Enter.',
      });
      if (reason === undefined) return;
    }
    for (const previewId of new Set(subjects.map((subject) => subject.previewId))) {
      await (answer === 'accept'
        ? this.decisions.accept(scope, previewId)
        : this.decisions.reject(scope, previewId, reason));
    }
  }
}

function agentChoices(chat: Chat, files: FileView[]): Choice[] {
  const ids = new Set(files.flatMap(({ authors }) => authors.map(({ sessionId }) => sessionId)));
  return [...ids].map((sessionId) => ({
    label: agentName(chat, sessionId),
    description: chat.log.state.session(sessionId).title,
    scope: { kind: 'agent', sessionId },
  }));
}

function fileChoices(chat: Chat, files: FileView[]): Choice[] {
  return files.map((view) => ({
    label: view.label,
    description: `+${view.added} −${view.removed}, by ${authorNames(chat, view)}`,
    scope: { kind: 'file', file: view.file },
  }));
}

async function goTo(editor: vscode.TextEditor, hunk: Hunk): Promise<void> {
  const line = firstLineOf(hunk, editor.document);
  editor.selection = new vscode.Selection(line, 0, line, 0);
  editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  await vscode.commands.executeCommand('workbench.action.focusActiveEditorGroup');
}

function tellNothingWaits(): void {
  void vscode.window.showInformationMessage('No change is waiting for review.');
}
