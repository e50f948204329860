import { Rights, type RoleSettings, type Settings } from '../../protocol/settings';
import { Problem } from '../problem';
import { BUILT_IN_ROLES, type RoleRecord } from './built-in';
import { categoryNamed } from './categories';

/** A role with the user's overrides. */
export type Role = RoleRecord & Pick<RoleSettings, 'model' | 'effort' | 'fallback'>;

export const DEFAULT_LEAD = 'commander';
export const ROLE_NAMES: readonly string[] = BUILT_IN_ROLES.map(({ name }) => name);

const resolved = new WeakMap<Settings, Role[]>();

/** Those that are enabled. */
export function roles(settings: Settings): Role[] {
  let all = resolved.get(settings);
  if (!all) {
    all = BUILT_IN_ROLES.flatMap((record) => {
      const { disabled, capabilities, ...own } = settings.roles[record.name] ?? {};
      const category = categoryNamed(own.category ?? record.category, settings).name;
      return disabled ? [] : { ...record, ...own, category, capabilities: { ...record.capabilities, ...capabilities } };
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
  return depth < settings.team.maxDepth
    ? specialists(settings).filter(({ name }) => role.delegates.includes(name))
    : [];
}

export function leadNamed(name: string, settings: Settings): Role {
  return pick(name, leads(settings), 'lead a chat');
}

export function pick(name: string, among: Role[], purpose: string): Role {
  const role = among.find((candidate) => candidate.name === name.toLowerCase());
  if (role) return role;
  throw new Problem(`No agent named "${name}" can ${purpose}. Choose from: ${among.map((r) => r.name).join(', ')}.`);
}

export function narrower(left: Rights, right: Rights): Rights {
  return Rights.options.indexOf(left) <= Rights.options.indexOf(right) ? left : right;
}
