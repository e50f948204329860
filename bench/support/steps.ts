// A run that goes round the common tools, for timing any host.
import { expect } from 'vitest';
import { call, calls } from '../../test/support/model-server';
import { median } from './figures';
import { fileName } from './tree';

function cycle(index, project) {
  const [file_path, name] = [fileName(index), `value${index}x7 `];
  return [
    ['read', call('read', { file_path }), (text) => text.includes(name)],
    ['glob', call('glob', { pattern: `**/module${index}.js` }), (text) => text.includes(file_path)],
    ['grep', call('grep', { pattern: name }), (text) => text.includes(file_path)],
    [
      'edit',
      call('edit', { file_path, old_string: name, new_string: 'edited ' }),
      () => project.read(file_path).includes('edited '),
    ],
    [
      'write',
      call('write', { file_path: `new${index}.txt`, content: 'new\n' }),
      () => project.exists(`new${index}.txt`),
    ],
    [
      'edit of plain text',
      call('edit', { file_path: `new${index}.txt`, old_string: 'new', new_string: 'newer' }),
      () => project.read(`new${index}.txt`) === 'newer\n',
    ],
    ['harmless command', call('bash', { command: `ls new${index}.txt` }), (text) => text.includes(`new${index}.txt`)],
    [
      'writing command',
      call('bash', { command: `cp new${index}.txt copy${index}.txt` }),
      () => project.exists(`copy${index}.txt`),
    ],
  ].map(([tool, made, worked]) => ({ tool, turn: calls(made), worked }));
}

/** For a project from `fillProject`. `gaps` checks every step, and gives each tool's median time from reply to request. */
export function toolSteps(project, cycles = 10) {
  const steps = Array.from({ length: cycles }, (_, index) => cycle(index, project)).flat();
  return {
    turns: steps.map(({ turn }) => turn),
    gaps(requests) {
      const byTool = new Map();
      for (const [index, { tool, worked }] of steps.entries()) {
        const [{ text, failed }] = requests[index + 1].results;
        expect(!failed && worked(text), `${tool}: ${text}`).toBe(true);
        byTool.set(tool, [...(byTool.get(tool) ?? []), requests[index + 1].arrivedAt - requests[index].answeredAt]);
      }
      return [...byTool].map(([tool, gaps]) => [tool, median(gaps)]);
    },
  };
}
