// The manual's limits, each with a way just past it. The tests take the light ones, and the benchmark all.
import fs from 'node:fs';
import { expect } from 'vitest';
import { awkward } from '../engine/mcp/servers';
import { call, calls } from '../support/model-server';
import { markdown } from '../support/setup-files';
import { setUp } from '../support/tutti';

const MEGABYTE = 2 ** 20;
const HEAP_CAP = '--max-old-space-size=256';

const times = (amount, make) => Array.from({ length: amount }, (_, at) => make(at));
const keyed = (amount, make) => Object.fromEntries(times(amount, make));
const rare = (name, input) => call('use_tool', { name, input });
const bash = (command, more = {}) => call('bash', { command, ...more });
const BESIDE_ANOTHER = call('parallel_tasks', { tasks: [{ description: 'CHILD' }, { description: 'Rest' }] });

/** Takes no room on the disk. */
function sparse(project, name, bytes) {
  project.write(name, '');
  fs.truncateSync(project.at(name), bytes);
}

function manyFiles(project, folder, amount) {
  fs.mkdirSync(project.at(folder), { recursive: true });
  for (let at = 0; at < amount; at++) fs.writeFileSync(project.at(`${folder}/${at}.md`), '');
}

interface Limit {
  name: string;
  says: RegExp;
  /** Too slow to set up in every run of the tests. */
  isHeavy?: boolean;
  /** What the way to the limit takes by design. */
  waitsMs?: number;
  files?: Record<string, string>;
  config?: () => object;
  prepare?: (project) => void;
  /** Without these, one request, in which the lead makes the calls. */
  args?: string[];
  input?: string;
  calls?: object[];
  /** What a child calls, if its brief has the word CHILD. */
  childCalls?: object[];
  code?: number;
}

const OF_INPUT: Limit[] = [
  {
    name: 'a message of 1,000,000 characters',
    args: ['run'],
    input: 'x'.repeat(1_000_001),
    code: 1,
    says: /A message can have 1,000,000 characters\. Put the text in a file/,
  },
  {
    name: 'an imported chat of 200 MB',
    prepare: (project) => sparse(project, 'chat.jsonl', 200 * MEGABYTE + 1),
    args: ['chats', 'import', 'chat.jsonl'],
    code: 1,
    says: /larger than the 200 MB/,
  },
  {
    name: '200 files in @diff',
    files: { 'kept.txt': '' },
    prepare: (project) => manyFiles(project.commit(), 'new', 201),
    args: ['run', 'Review @diff'],
    says: /… and 1 more file/,
  },
];

const OF_SETUP: Limit[] = [
  {
    name: 'a setup file of 1 MB',
    files: { 'AGENTS.md': 'x'.repeat(MEGABYTE + 1) },
    says: /AGENTS\.md.*1 MB/s,
  },
  {
    name: 'front matter of 64,000 characters',
    files: { '.claude/agents/long.md': markdown(`name: long\ndescription: ${'x'.repeat(64_000)}`) },
    says: /long\.md.*Front matter can have 64,000 characters/s,
  },
  {
    name: 'setup folders 6 deep',
    files: { '.claude/commands/1/2/3/4/5/6/7/deep.md': 'Do it.' },
    says: /depth of 6\. Move its files up/,
  },
  {
    name: '50,000 setup files in one place',
    isHeavy: true,
    prepare: (project) => manyFiles(project, '.claude/commands', 50_001),
    says: /One place can hold 50,?000 files/,
  },
  {
    name: 'a rule of 64,000 characters',
    files: { 'AGENTS.md': 'x'.repeat(64_001) },
    says: /too long, so agents get its start/,
  },
  {
    name: '50 imports of a rule',
    files: { 'AGENTS.md': times(51, (at) => `@${at}.txt`).join('\n'), ...keyed(51, (at) => [`${at}.txt`, `${at}`]) },
    says: /@50\.txt is not imported\. A rule can import 50 text files/,
  },
  {
    name: 'imports 5 deep',
    files: { 'AGENTS.md': '@0.txt', ...keyed(6, (at) => [`${at}.txt`, `@${at + 1}.txt`]) },
    says: /@5\.txt is not imported.*5 deep/,
  },
  {
    name: '200 hooks in a file',
    files: {
      '.claude/settings.json': JSON.stringify({
        hooks: { Stop: [{ hooks: times(201, (at) => ({ type: 'command', command: `echo ${at}` })) }] },
      }),
    },
    says: /Only the first 200 hooks/,
  },
  {
    name: '200 MCP servers in a file',
    files: { '.mcp.json': JSON.stringify({ mcpServers: keyed(201, (at) => [`server${at}`, { command: 'true' }]) }) },
    says: /Only the first 200 servers/,
  },
].map((limit) => ({ ...limit, args: ['inspect'] }));

const OF_TOOLS: Limit[] = [
  {
    name: '200,000 characters of rules',
    files: keyed(4, (at) => [`.claude/rules/${at}.md`, `${at}`.repeat(50_001)]),
    says: /rules\/\d\.md do not fit here\. Read that file/,
  },
  {
    name: 'a file of 20 MB',
    prepare: (project) => sparse(project, 'large.log', 21 * MEGABYTE),
    calls: [call('read', { file_path: 'large.log' })],
    says: /past the limit of 20 MB \(maxFileMb\)/,
  },
  {
    name: 'a PDF of 20 MB',
    prepare(project) {
      project.write('large.pdf', '%PDF-1.4\n');
      fs.truncateSync(project.at('large.pdf'), 21 * MEGABYTE);
    },
    config: () => ({ maxFileMb: 30 }),
    calls: [call('read', { file_path: 'large.pdf' })],
    says: /large\.pdf.* 20 MB/,
  },
  {
    name: 'an hour for a command',
    calls: [bash('true', { timeout: 3_600_001 })],
    says: /timeout.*3,?600,?000/s,
  },
  {
    name: '20 jobs',
    // Each job is watched for a second as it starts.
    waitsMs: 20_000,
    isHeavy: true,
    calls: times(21, (at) => bash(`echo ready ${at}; sleep 300`, { background: true })),
    says: /20 jobs are running\. Stop one/,
  },
  {
    name: 'a memory of 4,000 characters',
    calls: [rare('memory', { action: 'save', entry: 'project/long', text: 'x'.repeat(4001) })],
    says: /text.*4,?000 characters/s,
  },
  {
    name: '20 channels',
    calls: times(21, (at) => rare('follow', { channel: `topic${at}` })),
    says: /at most 20 channels/,
  },
  {
    name: '200 tasks in a plan',
    config: () => ({ team: { maxTasks: 1000 } }),
    calls: [call('parallel_tasks', { tasks: times(201, (at) => ({ description: `Part ${at}` })) })],
    says: /a plan can have 200 tasks/,
  },
  {
    name: '20,000 files changed by a command',
    isHeavy: true,
    calls: [bash('mkdir made && cd made && seq 20001 | xargs touch')],
    says: /more than 20,000 files/,
  },
  {
    name: '256 MB changed by a command',
    isHeavy: true,
    calls: [bash('for name in $(seq 14); do truncate -s 19M "$name.bin"; done')],
    says: /more than 256 MB/,
  },
  {
    name: '250,000 files in a snapshot',
    isHeavy: true,
    prepare: (project) => manyFiles(project, 'data', 250_001),
    calls: [bash('touch made')],
    says: /more than 250,?000 files that git does not ignore/,
  },
  {
    name: '10 GB in a private copy',
    prepare: (project) => sparse(project, 'huge.bin', 11 * 1024 * MEGABYTE),
    calls: [BESIDE_ANOTHER],
    childCalls: [bash('touch made')],
    says: /more than 10 GB/,
  },
  {
    name: '50 MB of an ignored folder in a private copy',
    files: { '.gitignore': 'build/' },
    prepare: (project) => sparse(project.commit(), 'build/app.bin', 51 * MEGABYTE),
    calls: [BESIDE_ANOTHER],
    childCalls: [bash('touch build/app.bin')],
    says: /too large for this copy: build/,
  },
  {
    name: '1,000 pages in an MCP list',
    config: () => ({ mcpServers: { odd: awkward({ MANY: '2996' }).server } }),
    isHeavy: true,
    calls: [rare('mcp__odd__grow', {})],
    says: /more than 1,?000 pages/,
  },
  {
    name: 'an MCP message of 50 MB',
    config() {
      const flood = `process.stdout.write('x'.repeat(${51 * MEGABYTE})); process.stdin.resume();`;
      return { mcpServers: { loud: { command: process.execPath, args: ['-e', flood] } } };
    },
    calls: [rare('mcp__loud__any', {})],
    says: /a message of more than 50 MB/,
  },
];

export const LIMITS = [...OF_INPUT, ...OF_SETUP, ...OF_TOOLS];

/** Sets the case up, and gives a function that runs the built `tutti` into it and checks what it says. */
export async function approach(limit: Limit) {
  const { files, config, prepare, args = ['run', '--yes', 'LEAD'], input, code = 0, says } = limit;
  const turnsOf = (made) => (made ? [calls(...made)] : []);
  const script = { LEAD: turnsOf(limit.calls), CHILD: turnsOf(limit.childCalls) };
  const { cli, model, project } = await setUp({ files, config: config?.(), script });
  prepare?.(project);
  return async () => {
    const ended = await cli(args, { input, env: { NODE_OPTIONS: HEAP_CAP } });
    const told = model.requests.flatMap(({ userText, results }) => [userText, ...results.map(({ text }) => text)]);
    expect([ended.stdout, ended.stderr, ...told].join('\n')).toMatch(says);
    expect(ended.code).toBe(code);
  };
}
