import fs from 'node:fs';
import path from 'node:path';
import { scratchFolder } from '../../support/project';
import { startChat } from '../../support/tutti';

/** The entry of an event that runs one command. */
export const on = (matcher, command, more = {}) => ({ matcher, hooks: [{ type: 'command', command, ...more }] });
export const prints = (json) => `echo '${JSON.stringify(json)}'`;
export const says = (own) => prints({ hookSpecificOutput: own });
export const objects = (reason) => `echo '${reason}' >&2; exit 2`;

/** A command that keeps what hooks are given, and a way to read that. */
export function listener() {
  const file = path.join(scratchFolder(), 'heard');
  const lines = () => (fs.existsSync(file) ? fs.readFileSync(file, 'utf8').trim().split('\n') : []);
  return { listen: `cat >> ${file}`, heard: () => lines().map((line) => JSON.parse(line)) };
}

/** A chat in which these are the user's own hooks. `notices` are what the user is told. */
export async function withHooks(hooks, { config = {}, ...options } = {}) {
  const world = await startChat({ config: { editingMode: 'apply', hooks, ...config }, ...options });
  const notices = [];
  world.chat.log.subscribe((event) => event.type === 'notice' && notices.push(event.message));
  return { ...world, notices };
}

/** Answers every question of a chat, and gives the list of them. */
export function answering(chat, allowed) {
  const questions = [];
  chat.log.subscribe((event) => {
    if (event.type !== 'approval.asked') return;
    questions.push(event.approval);
    queueMicrotask(() => chat.approvals.answer(event.approval.id, allowed));
  });
  return questions;
}
