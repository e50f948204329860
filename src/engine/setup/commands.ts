import type { Prompted, Setup, SkillFile } from '../../protocol/setup';
import type { CommandChoice } from '../../protocol/view';
import type { ChatParts, Seat } from '../agent/run';
import { isListed, MCP_PREFIX, serverOf } from '../mcp/names';
import { textOfPrompt } from '../mcp/prompts';
import { lineageOf } from '../permissions/rulebook';
import { wishedModel } from '../roles/from-files';
import { findRole, leads, narrower, pick, type Role, specialists } from '../roles/roles';
import { routeIn } from '../team/assignment';
import { toolNamesIn } from '../tools/catalogue';
import { clip, defused } from '../wording';
import { expand } from './expand';
import { requireTakenIn } from './imports';
import { findNamed } from './names';
import init from './prompts/init.md';
import { showSkill } from './skills';

const LONGEST_DESCRIPTION = 120;

const BLANK: Omit<Prompted, 'name'> = {
  ...{ file: 'built in', from: 'tutti', shipped: false, notes: [], aliases: [], isTask: false, allowed: [] },
  ...{ description: '', argumentHint: '', text: '' },
};
const INIT: Prompted = {
  ...BLANK,
  name: 'init',
  description: 'Write an AGENTS.md for this project.',
  argumentHint: '[what to stress]',
  text: init.trim(),
};
/** The chat carries it out itself. */
const COMPACT: CommandChoice = { name: 'compact', description: 'Summarise the chat so far.', argumentHint: '[focus]' };

export interface Invocation {
  command: Prompted | SkillFile;
  /** All that follows the name. */
  typed: string;
}

const known = new WeakMap<Setup, { commands: Prompted[]; choices: CommandChoice[] }>();

/** All that `/name` can mean. A command wins a name from a skill, and both from a built-in one. */
export function commandsOf(setup: Setup): { commands: Prompted[]; choices: CommandChoice[] } {
  let listed = known.get(setup);
  if (!listed) {
    const taken = new Set([COMPACT.name]);
    const all = [...setup.commands, ...setup.skills.filter(({ forUser }) => forUser), INIT];
    const commands = all.filter(({ name }) => !taken.has(name) && taken.add(name));
    const choices = [...commands, COMPACT].map(({ name, description, argumentHint }) => ({
      name,
      description: clip(description, LONGEST_DESCRIPTION),
      argumentHint: clip(argumentHint, LONGEST_DESCRIPTION),
    }));
    listed = { commands, choices };
    known.set(setup, listed);
  }
  return listed;
}

/** A message that starts with a path, or with a name that no command has, is an ordinary message. */
export function invocationIn(text: string, setup: Setup): Invocation | undefined {
  const [, name, typed = ''] = /^\s*\/([^\s/]+)(?:\s+(.*))?$/s.exec(text) ?? [];
  if (name && serverOf(name)) return { command: { ...BLANK, name }, typed: typed.trim() };
  const command = name && findNamed(name, commandsOf(setup).commands);
  return command ? { command, typed: typed.trim() } : undefined;
}

export async function expandCommand(seat: Seat, { command, typed }: Invocation): Promise<string> {
  if (serverOf(command.name)) return textOfPrompt(seat, command.name, typed);
  await requireTakenIn(seat, command);
  return 'folder' in command ? showSkill(seat, command, typed) : defused(await expand(seat, command, typed));
}

/** It cannot join a run that is under way. */
export function changesTheLead({ agent, model, category, restrictions }: Prompted): boolean {
  return Boolean(agent || model || category || restrictions);
}

/** The lead's seat as the command wants it, or that of the child that carries it out. Neither has more rights. */
export function seatFor(command: Prompted, lead: Seat): { seat: Seat; isTask: boolean } {
  const { chat } = lead;
  const settings = chat.host.ports.settings();
  const { agent, name } = command;
  const asLead = command.isTask ? undefined : agent ? findRole(agent, leads(settings)) : lead.role;
  const named = asLead ?? pick(agent ?? 'worker', specialists(settings), `carry out /${name}`);
  const role = restricted(named, command);

  const { model, category } = wishedModel(command, settings);
  const exact = model ? routeIn(chat, { ...role, model, takesChatModel: false }) : undefined;
  const keepsModel = !category && asLead && (named === lead.role || (!named.model && named.takesChatModel));
  const usual = keepsModel ? undefined : routeIn(chat, role, category);
  const route = exact?.step === 'choice' ? exact : usual;
  const rights = narrower(lead.rights, role.rights);
  const inherited = named === lead.role && !command.restrictions ? lead.inherited : lineageOf(lead);
  return { seat: { ...lead, ...route, role, rights, inherited }, isTask: !asLead };
}

export function asRequested({ log, host }: ChatParts, role: Role, messageId: string): Role {
  const posted = log.events.find((event) => event.type === 'inbox.posted' && event.id === messageId);
  const invoked = posted?.type === 'inbox.posted' && invocationIn(posted.text, host.ports.setup.current());
  return invoked ? restricted(role, invoked.command) : role;
}

function restricted(role: Role, { restrictions }: Prompted): Role {
  if (!restrictions) return role;
  const { tools, rights, delegates, permissions } = restrictions;
  const isMcp = (tool: string): boolean => tool.includes(MCP_PREFIX);
  const kept = [
    ...toolNamesIn(role.tools).filter((tool) =>
      isMcp(tool) ? tool.startsWith('!') || isListed(tools, tool) : tools.includes(tool),
    ),
    ...tools.filter((tool) => isMcp(tool) && (tool.startsWith('!') || isListed(role.tools, tool))),
  ];
  return {
    ...role,
    tools: kept,
    rights: narrower(role.rights, rights),
    delegates: delegates.length ? role.delegates : [],
    permissions: [...(role.permissions ?? []), ...permissions],
  };
}
