import type { SessionStatus, SessionView } from '../../src/protocol/view';
import type { Chat } from '../state/chat';

/** How the state of an agent or a task is shown. One without an icon spins. */
export interface State {
  icon?: string;
  text: string;
  tone?: 'good' | 'bad' | 'attention';
}

const STATES: Record<SessionStatus | 'waiting', State> = {
  pending: { icon: 'watch', text: 'queued' },
  running: { text: 'running' },
  waiting: { icon: 'bell', text: 'waiting for you', tone: 'attention' },
  completed: { icon: 'pass', text: 'done', tone: 'good' },
  error: { icon: 'error', text: 'failed', tone: 'bad' },
  cancelled: { icon: 'circle-slash', text: 'stopped' },
  interrupted: { icon: 'debug-disconnect', text: 'interrupted', tone: 'attention' },
  step_limit: { icon: 'warning', text: 'out of steps', tone: 'attention' },
  budget: { icon: 'warning', text: 'out of budget', tone: 'attention' },
  loop: { icon: 'warning', text: 'stuck in a loop', tone: 'attention' },
  blocked: { icon: 'question', text: 'blocked', tone: 'attention' },
};

export function isAtWork({ status }: SessionView): boolean {
  return status === 'running' || status === 'pending';
}

export function stateOf(chat: Chat, { id, status }: SessionView): State {
  return STATES[status === 'running' && chat.waitsForUser(id) ? 'waiting' : status];
}
