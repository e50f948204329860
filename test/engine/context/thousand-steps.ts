// One request of 1,000 steps on a window of 32,000 tokens, for its test and its benchmark.
import { call, calls } from '../../support/model-server';
import { times, words } from './driving';

export const STEPS = 1000;
export const CONSTRAINT = 'Whatever happens, never rename a public function.';
export const FILES = {
  ...Object.fromEntries(times(20, (index) => [`${index}.txt`, words(300 + 40 * index, index)])),
  'count.txt': 'at 0\n',
};

/** Three reads, then an edit, each with thinking and a few words. */
export function stepAt(step) {
  if (step > STEPS) return { text: 'Finished.' };
  const made =
    step % 4
      ? call('read', { file_path: `${step % 20}.txt` })
      : call('edit', { file_path: 'count.txt', old_string: `at ${step - 4}`, new_string: `at ${step}` });
  return { thinking: `Step ${step}.`, text: words(80, step), ...calls(made) };
}
