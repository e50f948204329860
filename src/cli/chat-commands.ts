import type { RunResult } from '../engine/agent/run';
import type { Chat } from '../engine/chat';
import type { Chats } from '../engine/chats';
import { Problem } from '../engine/problem';
import { agentName } from '../engine/session/names';
import { invocationIn } from '../engine/setup/commands';
import { firstLine, listOf } from '../engine/wording';
import { EditingMode } from '../protocol/changes';
import { Effort } from '../protocol/models';
import { familyOf, spendingInFull } from '../protocol/spending';
import { agentRows } from './agent-tree';
import { showContext, showMemories } from './context';
import { manageChats } from './history';
import type { Keyboard } from './keyboard';
import { listChanges, listSessions } from './listings';
import { manageServers } from './mcp';
import { print, printTable, tell } from './output';
import { manageGrants } from './permissions';
import { reviewTrust } from './trust';

/** One run of the interactive `tutti`, as its slash commands see it. */
export interface Sitting {
  chats: Chats;
  chat: Chat;
  keyboard: Keyboard;
  startNew(): Promise<void>;
  /** Work that goes on while the user types. Its end is reported. */
  follow(work: Promise<RunResult>): void;
  leave(): void;
}

interface ChatCommand {
  takes?: string;
  does: string;
  run(sitting: Sitting, rest: string): unknown;
}

const CHAT_COMMANDS: Record<string, ChatCommand> = {
  agents: {
    does: "Show this chat's agents.",
    run: ({ chat }) =>
      print(agentRows(chat, [...chat.log.state.sessions.values()]).join('\n') || 'No agent has worked yet.'),
  },
  stop: {
    takes: '[AGENT|JOB]',
    does: 'Stop one agent, one job, or everything.',
    run({ chat }, rest): Promise<void> {
      if (!rest) return chat.stop();
      const job = chat.jobs.all().find(({ name }) => name === rest);
      return job ? job.stop() : chat.stopAgent(agentAtStartOf(chat, rest).id);
    },
  },
  jobs: {
    takes: '[JOB]',
    does: "List the background commands, or show one's output.",
    run({ chat: { jobs } }, name): void {
      const rows = jobs.all().map((job) => [job.name, job.ending ? 'ended' : 'running', firstLine(job.asked.command)]);
      if (name) print(jobs.named(name).output.text());
      else printTable(rows.length ? rows : [['No job has been started.']]);
    },
  },
  steer: {
    takes: 'AGENT TEXT',
    does: 'Tell one agent something, for its next step.',
    async run({ chat }, rest): Promise<void> {
      const { id, name } = agentAtStartOf(chat, rest);
      await chat.steer(id, rest.slice(name.length).replace(/^[\s,:]+/, ''));
    },
  },
  lead: {
    takes: '[NAME]',
    does: 'Pick the lead, or list who can lead.',
    async run({ chat }, lead): Promise<void> {
      if (lead) await chat.configure({ lead });
      else printTable(chat.offers().leads.map(({ name, summary }) => [name, summary]));
      tellChoices(chat);
    },
  },
  model: {
    takes: '[PROVIDER/ID]',
    does: "Pick the lead's model.",
    async run({ chat }, model): Promise<void> {
      await chat.configure({ model });
      tellChoices(chat);
    },
  },
  effort: {
    takes: 'LEVEL',
    does: 'Pick how hard the lead thinks.',
    async run({ chat }, rest): Promise<void> {
      const { data: effort } = Effort.safeParse(rest.toLowerCase());
      if (!effort) throw new Problem(`Write /effort with one of: ${Effort.options.join(', ')}.`);
      await chat.configure({ effort });
      tellChoices(chat);
    },
  },
  cost: {
    does: 'Show what each agent has used, with its children.',
    run({ chat }): void {
      const all = [...chat.log.state.sessions.values()];
      const rows = all.map(({ id, model }) => [agentName(chat, id), model, spendingInFull(familyOf(all, id))]);
      printTable(rows.length ? rows : [['No agent has worked yet.']]);
    },
  },
  mode: {
    takes: 'preview|apply',
    does: 'See each change before it is made, or let changes land at once.',
    async run({ chat }, rest): Promise<void> {
      const { data: mode } = EditingMode.safeParse(rest.toLowerCase());
      if (!mode) throw new Problem('Write /mode preview or /mode apply.');
      await chat.configure({ mode });
      tellChoices(chat);
    },
  },
  sandbox: {
    takes: '[on|off]',
    does: 'Confine commands, which then run without asking.',
    async run({ chat }, rest): Promise<void> {
      if (!/^(on|off|)$/i.test(rest)) throw new Problem('Write /sandbox on or /sandbox off.');
      if (rest) await chat.configure({ sandbox: rest.toLowerCase() === 'on' });
      tell(`The sandbox is ${chat.offers().sandbox}.`, 'dim');
    },
  },
  permissions: {
    takes: '[remove NUMBER]',
    does: 'List the rules that you made with "always", or remove one.',
    run: ({ chat }, rest) => manageGrants(chat, rest),
  },
  trust: {
    does: 'Review and approve what this project ships.',
    run: ({ chats, keyboard }) => reviewTrust(chats.host, keyboard),
  },
  start: {
    does: "Hand the planner's plan to the foreman.",
    run: ({ chat, follow }) => follow(chat.startPlan()),
  },
  resume: {
    does: 'Carry on this chat from where it was interrupted.',
    run: ({ chat, follow }) => follow(chat.resume()),
  },
  changes: { does: "List this chat's changes.", run: ({ chat }) => listChanges(chat, false) },
  sessions: { does: "List this folder's sessions.", run: ({ chats }) => listSessions(chats, false) },
  chats: {
    takes: '[VERB …]',
    does: 'List chats; or search, rename, delete, export or import. The ID "." is this one.',
    async run(sitting, rest): Promise<void> {
      const { chats, chat } = sitting;
      await manageChats(chats, rest, false, chat);
      if (!chat.isEmpty && !chats.has(chat.id)) await sitting.startNew();
    },
  },
  compact: {
    takes: '[FOCUS]',
    does: 'Summarise the chat so far, to make room in the context window.',
    run: ({ chat, follow }, focus) => follow(chat.send(`/compact ${focus}`)),
  },
  context: { does: 'Show how full the context window is.', run: ({ chat }) => showContext(chat) },
  memory: { does: 'List long-term memory.', run: ({ chats }) => showMemories(chats.host.ports) },
  mcp: {
    takes: '[VERB SERVER]',
    does: 'List the MCP servers; or login, logout or restart one.',
    run: ({ chats }, rest) => manageServers(chats.host, rest),
  },
  new: { does: 'Start a new chat.', run: (sitting) => sitting.startNew() },
  help: {
    does: 'Show this list.',
    run({ chat }): void {
      const own = chat.offers().commands.filter(({ name }) => !Object.hasOwn(CHAT_COMMANDS, name));
      printTable([
        ...Object.entries(CHAT_COMMANDS).map(([name, { takes = '', does }]) => [`/${name} ${takes}`, does]),
        ...own.map(({ name, argumentHint, description }) => [`/${name} ${firstLine(argumentHint, 20)}`, description]),
      ]);
      const names = chat.offers().specialists.map(({ name }) => `@${name}`);
      print(`To ask a specialist yourself, start with one of: ${listOf(names, 40)}.`);
      print('End a line with \\ to go on in the next. Ctrl+C stops the agents.');
    },
  },
  quit: { does: 'Leave. Agents at work are interrupted.', run: (sitting) => sitting.leave() },
};

export function tellChoices(chat: Chat): void {
  const { lead, model, mode } = chat.choices();
  const { effort } = chat.offers();
  const on = model ? `on ${model}${effort ? ` at ${effort} effort` : ''}` : 'with no model yet (see tutti connect)';
  tell(`The ${lead} leads, ${on}, in ${mode} mode.`, 'dim');
}

/** Carries out a line of the chat: a command, or else a message. A path such as /etc/hosts is no command. */
export async function takeLine(sitting: Sitting, line: string): Promise<void> {
  const [, word, rest = ''] = /^\/([\w:-]+)(?:\s+(.*))?$/s.exec(line) ?? [];
  const name = word?.toLowerCase() ?? '';
  const command = Object.hasOwn(CHAT_COMMANDS, name) ? CHAT_COMMANDS[name] : undefined;
  if (command && rest && !command.takes) throw new Problem(`/${name} takes nothing after it.`);
  if (command) await command.run(sitting, rest);
  else if (word && !rest && !isOwnCommand(sitting, line))
    throw new Problem(`There is no command /${word}. /help lists them.`);
  else if (line) sitting.follow(sitting.chat.send(line));
}

function isOwnCommand({ chats }: Sitting, line: string): boolean {
  const { setup } = chats.host.ports;
  setup.refresh();
  return invocationIn(line, setup.current()) !== undefined;
}

/** By its name in the tree, such as "coder 2". */
function agentAtStartOf(chat: Chat, text: string): { id: string; name: string } {
  const atWork = chat.log.state.running().map(({ id }) => ({ id, name: agentName(chat, id) }));
  const words = `${text.toLowerCase().replace(/[\s,:]/g, ' ')} `;
  const agent = atWork.find(({ name }) => words.startsWith(`${name} `));
  if (agent) return agent;
  const names = listOf(atWork.map(({ name }) => name));
  throw new Problem(names ? `Name an agent that is at work: ${names}.` : 'No agent is at work.');
}
