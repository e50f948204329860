import { Rights, type RoleSettings, type Settings } from '../../protocol/settings';
import { matchesText } from '../permissions/patterns';
import { Problem } from '../problem';
import { agentName, standInFor } from '../setup/names';
import { listOf } from '../wording';
import { BUILT_IN_ROLES, type RoleRecord } from './built-in';
import { categoryNamed } from './categories';
import { recordsOf } from './from-files';

/** A role with the user's overrides. */
export type Role = RoleRecord & Pick<RoleSettings, 'model' | 'effort' | 'fallback'>;

export const DEFAULT_LEAD = 'commander';
export const ROLE_NAMES: readonly string[] = BUILT_IN_ROLES.map(({ name }) => name);

const MOST_NAMED = 40;

const resolved = new WeakMap<Settings, Role[]>();

/** Those that are enabled. */
export function roles(settings: Settings): Role[] {
  let all = resolved.get(settings);
  if (!all) {
    all = recordsOf(settings).flatMap((record) => {
      const overrides = settings.roles[record.name];
      if (!overrides && record.origin) return record;
      const { disabled, capabilities, ...own } = overrides ?? {};
      const category = categoryNamed(own.category ?? record.category, settings).name;
      const takesChatModel = record.takesChatModel && !own.model && !own.category;
      const model = own.category ? undefined : record.model;
      // Added to those of the agent's file, or a repository could wipe them with an empty list.
      const permissions = own.permissions ? [...(record.permissions ?? []), ...own.permissions] : record.permissions;
      const role = { ...record, model, ...own, category, takesChatModel, permissions };
      return disabled ? [] : { ...role, capabilities: { ...record.capabilities, ...capabilities } };
    });
    resolved.set(settings, all);
  }
  return all;
}

export function leads(settings: Settings): Role[] {
  return roles(settings).filter(({ mode }) => mode !== 'subagent');
}

export function specialists(settings: Settings): Role[] {
  return roles(settings).filter(({ mode }) => mode !== 'primary');
}

/** The roles that an agent may give tasks to, at its depth. The lead's is 0. */
export function delegatesOf(role: Role, depth: number, settings: Settings): Role[] {
  if (depth >= settings.team.maxDepth || !role.delegates.length) return [];
  const isAsShipped = !role.origin && !settings.roles[role.name]?.delegates;
  return specialists(settings).filter(({ name, rights, origin }) => {
    // A writer is of no use under a role that cannot write.
    if (isAsShipped && role.rights !== 'write' && rights !== 'read') return false;
    const names = [name, ...(origin?.aliases ?? [])];
    // A wildcard leaves out the agent itself, and the default lead.
    const mayBeGuessed = name !== role.name && name !== DEFAULT_LEAD;
    return role.delegates.some((pattern) =>
      pattern.includes('*')
        ? mayBeGuessed && matchesText(pattern, name)
        : names.includes(pattern) || standInFor(pattern) === name,
    );
  });
}

export function leadNamed(name: string, settings: Settings): Role {
  return pick(name, leads(settings), 'lead a chat');
}

/** By its name, by an alias, or by another tool's name for it. */
export function findRole(written: string, among: Role[]): Role | undefined {
  const name = agentName(written);
  return (
    among.find((role) => role.name === name) ??
    among.find((role) => role.origin?.aliases.includes(name)) ??
    among.find((role) => role.name === standInFor(name))
  );
}

export function pick(name: string, among: Role[], purpose: string): Role {
  const role = findRole(name, among);
  if (role) return role;
  throw new Problem(
    `No agent named "${name}" can ${purpose}. Choose from: ${listOf(
      among.map((r) => r.name),
      MOST_NAMED,
    )}.`,
  );
}

export function narrower(left: Rights, right: Rights): Rights {
  return Rights.options.indexOf(left) <= Rights.options.indexOf(right) ? left : right;
}
