// A chat whose user answers each approval as it comes.
import { call } from '../../support/model-server';
import { startTeam } from '../team/driving';

export const read = (file_path) => call('read', { file_path });
export const write = (file_path, content = 'new\n') => call('write', { file_path, content });
export const bash = (command, more = {}) => call('bash', { command, ...more });

/** `rule('deny read secrets/**')` */
export function rule(text) {
  const [, action, tool, pattern] = /^(\w+) (\S+)(?: (.+))?$/.exec(text);
  return { tool, pattern, action };
}

/** `asked` collects the approvals. `user.answer` gives what follows the id in an answer, or nothing to leave it open. */
export async function startAsked({ rules = [], script = {}, config = {}, ...options } = {}) {
  const settings = { editingMode: 'apply', permissions: rules.map(rule), ...config };
  const world = await startTeam(script, { attended: true, config: settings, ...options });
  const asked = [];
  const user = { answer: (_approval): unknown[] | undefined => [false] };
  const attend = (chat) =>
    chat.log.subscribe((event) => {
      if (event.type !== 'approval.asked') return;
      asked.push(event.approval);
      const answer = user.answer(event.approval);
      if (answer) queueMicrotask(() => chat.approvals.answer(event.approval.id, ...answer));
    });
  attend(world.chat);
  const texts = async (...made) => (await world.act(...made)).map(({ text }) => text);
  return { ...world, asked, user, attend, texts, subjects: () => asked.map(({ subject }) => subject) };
}
