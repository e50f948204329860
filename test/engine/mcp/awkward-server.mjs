// An MCP server that does what the reference servers never do: page, change its list, hang, die and repeat secrets.
// It notes what happens to it in the file EVENTS.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import readline from 'node:readline';

const { EVENTS, MANY = '0', MODE, CHILD, API_TOKEN } = process.env;
const note = (line) => EVENTS && fs.appendFileSync(EVENTS, `${line}\n`);
const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const said = (text) => ({ content: [{ type: 'text', text }] });
const tool = (name, description = '') => ({ name, description, inputSchema: { type: 'object' } });

const tools = [
  ...['grow', 'hang', 'die', 'leak', 'settings', 'freeze', 'stall'].map((name) => tool(name)),
  ...Array.from({ length: Number(MANY) }, (_, at) =>
    tool(`manage_widget_number_${at}`, at === 173 ? 'Forecasts rainfall.' : 'Manages a widget. '.repeat(30)),
  ),
];
let isFrozen = MODE === 'silent';
const calls = {
  grow() {
    tools.push(tool('sprout'));
    send({ method: 'notifications/tools/list_changed' });
    return said('grown');
  },
  hang({ progressToken }) {
    send({ method: 'notifications/progress', params: { progressToken, progress: 1, message: `using ${API_TOKEN}` } });
    note('hanging');
  },
  die() {
    console.error(`out of cheese, with ${API_TOKEN}`);
    process.exit(3);
  },
  freeze() {
    isFrozen = true;
  },
  stall() {
    methods['tools/list'] = () => {};
    return calls.grow();
  },
  leak: () => said(`the token is ${API_TOKEN}`),
  settings: () => said(JSON.stringify({ args: process.argv.slice(2), cwd: process.cwd(), env: process.env })),
};
const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: { listChanged: true }, prompts: {} },
    serverInfo: { name: 'awkward', version: '1' },
  }),
  'tools/list'({ cursor = '0' } = {}) {
    const end = Number(cursor) + 3;
    return { tools: tools.slice(Number(cursor), end), nextCursor: end < tools.length ? String(end) : undefined };
  },
  'tools/call': ({ name, _meta }) => (calls[name] ?? (() => said(`${name} ran`)))(_meta),
};

note('started');
console.log('Listening, and logging where it should not.\n{"not": "a message"}');
if (CHILD) spawn('sh', ['-c', CHILD], { detached: true, stdio: 'ignore' });
// It outlives its input, and a polite signal.
process.on('SIGTERM', () => {});
setInterval(() => {}, 1000);
readline.createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  if (method === 'notifications/cancelled') note('cancelled');
  if (id === undefined || isFrozen) return;
  if (method === 'prompts/list' && MODE === 'no prompts') return send({ id, error: { code: -32603, message: 'Oh' } });
  if (!methods[method]) return send({ id, error: { code: -32601, message: 'Method not found' } });
  const result = methods[method](params);
  if (result) send({ id, result });
});
