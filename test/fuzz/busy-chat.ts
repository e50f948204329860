import { bash, edit } from '../engine/changes/driving';
import { task } from '../engine/team/driving';
import { call, calls } from '../support/model-server';
import { startChat } from '../support/tutti';

/** A finished chat whose log has most kinds of event. */
export async function busyChat() {
  const plan = { tasks: [{ id: 'x', description: 'NODE' }] };
  const world = await startChat({
    files: { 'a.txt': 'one\ntwo\n', 'b.txt': 'three\n' },
    script: {
      LEAD: [
        { thinking: 'Hm.', ...calls(call('read', { file_path: 'a.txt' }), edit('a.txt', 'one', '1')) },
        { status: 429, headers: { 'retry-after-ms': '1' } },
        calls(task('coder', 'CHILD'), bash('echo made > c.txt')),
        calls(call('parallel_tasks', plan)),
      ],
      CHILD: [calls(edit('a.txt', 'two', '2'))],
      NODE: [calls(edit('b.txt', 'three', '3'))],
    },
  });
  await world.chat.send('LEAD');
  await world.chat.undo.revert({ kind: 'file', file: world.project.at('b.txt') });
  world.model.script = () => ({});
  return world;
}

/** Every value in this data, at any depth, with the object that holds it. */
export function leavesOf(holder) {
  return Object.entries(holder).flatMap(([key, value]) => [
    { holder, key, value },
    ...(value && typeof value === 'object' ? leavesOf(value) : []),
  ]);
}
