// A model that works at random, over a provider that often fails.
import { call, calls } from '../support/model-server';
import { dice } from './dice';

export const FILES = ['a.txt', 'b.txt', 'deep/c.txt'];
export const LINES = 12;

const PROVIDER_FAULTS = {
  429: () => ({ status: 429, headers: { 'retry-after-ms': '5' } }),
  529: () => ({ status: 529 }),
  dropped: (turn) => ({ ...turn, fault: 'drop' }),
  ended: (turn) => ({ ...turn, fault: 'end' }),
  overloaded: (turn) => ({ ...turn, fault: 'overloaded' }),
  stalled: (turn) => ({ ...turn, fault: 'stall' }),
  'length limit': (turn) => ({ ...turn, stop: 'max_tokens' }),
};

/** What a reply that broke off would have written. It must never reach a file. */
export const FROM_CUT_REPLY = 'cut';

function actions({ below, pick }, name, sleep) {
  const anchor = `line ${below(LINES)}.`;
  const edit = () => call('edit', { file_path: pick(FILES), old_string: anchor, new_string: `${anchor}\nby ${name}` });
  const brief = (part) => `AGENT ${name}/${part};`;
  const task = (part, more = {}) => call('task', { agent: 'coder', description: brief(part), ...more });
  const node = (id, more = {}) => ({ id, description: brief(id), ...more });
  const mcp = (tool) => call('use_tool', { name: `mcp__awkward__${tool}`, input: {} });
  return {
    anyone: {
      read: () => [call('read', { file_path: pick(FILES) }), call('grep', { pattern: 'by' })],
      edit: () => [edit()],
      edits: () => [edit(), edit(), call('write', { file_path: `new/${below(3)}.txt`, content: `by ${name}\n` })],
      'blind write': () => [call('write', { file_path: 'unread.txt', content: `by ${name}\n` })],
      command: () => [edit(), call('bash', { command: `echo "by ${name}" > made${below(3)}.txt` })],
      'hanging command': () => [call('bash', { command: `${sleep} & ${sleep}`, timeout: 50 })],
      malformed: () => [
        { name: 'edit', json: '{"file_path": "a.txt", "old_' },
        call('edit', { file_path: 7 }),
        call('nope'),
      ],
      oversized: () => [call('bash', { command: `echo ${'x'.repeat(110_000)}` })],
      'dying server': () => [mcp(pick(['die', 'leak']))],
    },
    lead: {
      task: () => [task('t')],
      tasks: () => [task('l'), task('r')],
      background: () => [task('b', { background: true })],
      plan: () => [
        call('parallel_tasks', {
          tasks: [node('x'), node('y', { verify: pick(['true', 'false']) }), node('z', { depends_on: ['x', 'y'] })],
        }),
      ],
    },
  };
}

/** `met` counts what was thrown at the engine, by kind. */
export function wildModel(seed, sleep, met) {
  const steps = new Map();
  return ({ userText }) => {
    const agent = /AGENT (\S+);/.exec(userText)?.[1];
    const step = steps.get(agent) ?? 0;
    steps.set(agent, step + 1);
    const isLead = agent === 'lead';
    if (step >= (isLead ? 8 : 3)) return { text: 'Finished.' };

    const thrown = dice(seed, agent, step);
    const fault = thrown.oneIn(4) && thrown.pick(Object.keys(PROVIDER_FAULTS));
    const { anyone, lead } = actions(thrown, fault ? FROM_CUT_REPLY : `${agent}${step}`, sleep);
    const [kind, make] = thrown.pick(Object.entries(isLead && thrown.oneIn(3) ? lead : anyone));
    met(fault || kind);
    const turn = { thinking: 'Hm.', text: 'Next.', ...calls(...make()) };
    return fault ? PROVIDER_FAULTS[fault](turn) : turn;
  };
}
