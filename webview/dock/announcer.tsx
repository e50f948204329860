import type { VNode } from 'preact';
import { count } from '../../src/protocol/count';
import type { Chat } from '../state/chat';
import { useChat } from '../state/context';

const LONGEST_ANSWER = 500;

/** Tells a screen reader, politely, when the work starts, needs the user and ends. Streaming text is never read out. */
export function Announcer(): VNode {
  return (
    <div class="spoken" role="status">
      {announcement(useChat())}
    </div>
  );
}

function announcement(chat: Chat): string {
  const { approvals, previews, busy } = chat.status.value;
  const waiting = approvals.length + previews.filter(({ open }) => open).length;
  if (waiting) return `Tutti needs ${count(waiting, 'decision')} from you.`;
  if (busy) return 'Tutti is working.';
  const last = chat.transcriptOf(chat.id).value.findLast((row) => row.value.kind !== 'closing')?.value;
  if (last?.kind === 'notice') return last.text;
  if (last?.kind !== 'text') return 'Tutti is ready.';
  // The model's words are named as such, so that they cannot pass for a question of Tutti's own.
  const answer = last.text.replace(/```[\s\S]*?(```|$)/g, '(code)').replace(/[*`#]/g, '');
  return `The ${chat.nameOf(chat.id)} answered: ${answer.slice(0, LONGEST_ANSWER)}`;
}
