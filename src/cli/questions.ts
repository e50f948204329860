import { OtherBranch } from '../engine/changes/branches';
import { unifiedDiff } from '../engine/changes/excerpts';
import { diffLines } from '../engine/changes/line-diff';
import { byFile } from '../engine/changes/parts';
import { shownLines } from '../engine/changes/shown-lines';
import type { Chat } from '../engine/chat';
import type { FileContent, Files } from '../engine/ports';
import { messageOf } from '../engine/problem';
import type { Approval, EventOf } from '../protocol/events';
import type { Keyboard } from './keyboard';
import { tell, tellDiff } from './output';

const MOST_DIFF_LINES = 400;
const ALL = { kind: 'all' } as const;

export async function tellChange(
  {
    file,
    label,
    before,
    after,
  }: { file: string; label: string; before: FileContent | null; after: FileContent | null },
  files: Files,
): Promise<void> {
  const [from, to] = [
    await shownLines(before, files.encodingOf(file)),
    await shownLines(after, files.encodingOf(file)),
  ];
  tell(`${label}${before ? '' : ' (new)'}${after ? '' : ' (deleted)'}`, 'bold');
  tellDiff(unifiedDiff(from, to, diffLines(from, to), MOST_DIFF_LINES) || '(no lines of text differ)');
}

/** Puts a chat's approvals and previews to the user, one at a time. Gives a function that ends this. */
export function askInTerminal(chat: Chat, files: Files, keyboard: Keyboard): () => void {
  let turn: Promise<void> = Promise.resolve();
  let run = new AbortController();

  /** Gives the choice's first letter, with any reason after a "no"; nothing if no answer can come. */
  const choose = async (prompt: string, words: string[]): Promise<{ choice: string; reason: string } | undefined> => {
    for (;;) {
      const line = await keyboard.answer(prompt, run.signal);
      if (line === undefined) return undefined;
      const [, word = '', reason = ''] = /^\s*([a-z]*)[\s,:]*(.*)$/i.exec(line) ?? [];
      const choice = words.find((option) => [option, option[0]].includes(word.toLowerCase()));
      if (choice && (choice === 'no' || !reason)) return { choice, reason };
    }
  };

  const approve = async ({ id, sessionId, kind, subject, reason }: Approval): Promise<void> => {
    if (!chat.log.state.approvals.has(id)) return;
    tell(`${chat.log.state.session(sessionId).agent} wants to ${kind === 'command' ? 'run' : kind}:`, 'bold');
    tell(subject, 'cyan');
    const answer = await choose(`${reason} [y]es, or [n]o and a reason: `, ['yes', 'no']);
    if (!run.signal.aborted) await chat.approvals.answer(id, answer?.choice === 'yes', answer?.reason);
  };

  const review = async ({ id, changes }: EventOf<'preview.opened'>): Promise<void> => {
    if (!chat.log.state.previews.open().some((preview) => preview.id === id)) return;
    for (const file of byFile(changes).keys())
      await tellChange({ file, ...(await chat.review.proposal(id, file)) }, files);
    const answer = await choose('Accept? [y]es, [n]o and a reason, or [a]ll from now on: ', ['yes', 'no', 'all']);
    if (run.signal.aborted) return;
    if (!answer || answer.choice === 'no') return chat.review.reject(id, ALL, answer?.reason);
    if (answer.choice === 'all') await chat.configure({ mode: 'apply' });
    try {
      await chat.review.accept(id, ALL);
    } catch (error) {
      const again =
        error instanceof OtherBranch &&
        (await choose(`${error.message} Apply them here? [y]es or [n]o: `, ['yes', 'no']));
      if (again && again.choice === 'yes') await chat.review.accept(id, ALL, { onOtherBranch: true });
      else await chat.review.reject(id, ALL, messageOf(error));
    }
  };

  const enqueue = (question: () => Promise<void>): void => {
    turn = turn.then(question).catch((error) => tell(messageOf(error), 'red'));
  };
  return chat.log.subscribe((event) => {
    if (event.type === 'approval.asked') enqueue(() => approve(event.approval));
    else if (event.type === 'preview.opened') enqueue(() => review(event));
    else if (event.type === 'run.started' && event.sessionId === chat.id) run = new AbortController();
    else if (event.type === 'run.ended' && event.sessionId === chat.id) run.abort();
  });
}
