import type { Chip } from '../protocol/chips';
import type { Chat } from './chat';
import type { Chats } from './chats';
import { Problem } from './problem';

const REQUEST =
  '@researcher Write a commit message for the attached changes.\n' +
  "Follow the project's rules and the style of any earlier subjects; otherwise use a short imperative subject, " +
  'with a body only if the reason needs saying. Keep what my notes say, if there are any. ' +
  'Read nothing more unless the diff is unclear. Put the message between <commit> and </commit>.';

interface Commit {
  /** Its top folder. */
  repository?: string;
  /** Only what is staged will be committed. */
  staged: boolean;
  subjects: string[];
  /** What the user has written so far. */
  notes: string;
}

/**
 * Asks in a new chat, so that rules, budgets and routing hold as they do everywhere. The chat is deleted once it has
 * given the message. If it was stopped or has failed, there is no message, and the chat stays to say why.
 */
export async function writeCommitMessage(chats: Chats, chat: Chat, commit: Commit): Promise<string | undefined> {
  const { repository, staged, subjects, notes } = commit;
  const texts = Object.entries({ 'earlier subjects': subjects.join('\n'), 'my notes': notes.trim() });
  const { outcome, report } = await chat.send(REQUEST, [
    { kind: 'diff', repository, staged },
    ...texts.flatMap(([label, text]): Chip[] => (text ? [{ kind: 'text', label, text }] : [])),
  ]);
  await chat.finished();
  if (outcome !== 'completed') return undefined;
  const message = /<commit>(.*)<\/commit>/s.exec(report)?.[1]?.trim();
  if (!message) throw new Problem("The model gave no commit message. Its answer is in Tutti's history.");
  await chats.delete(chat.id);
  return message;
}
