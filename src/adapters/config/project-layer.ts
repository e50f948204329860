import type { Trust } from '../../engine/ports/setup';
import { Rules } from '../../protocol/permissions';
import { USER_ONLY_ROLE_SETTINGS, USER_ONLY_SETTINGS } from '../../protocol/settings';

export type Layer = Record<string, unknown>;

const EFFECTS: Record<string, string> = {
  permissions: 'lets agents act without asking you',
  editingMode: 'decides whether you see edits before they are made',
  providers: 'decides where your keys and your code are sent',
  web: 'decides what agents may reach on the network',
  sandbox: 'decides how commands are confined',
};

function rolesIn(layer: Layer): [string, Layer][] {
  return Object.entries((layer.roles ?? {}) as Record<string, Layer>);
}

/** Takes out of a project's checked settings whatever needs the user's approval and does not have it. */
export function dropUntrusted(project: Layer, file: string, trust: Trust): void {
  const guard = (holder: Layer, keys: readonly string[], prefix: string): void => {
    for (const key of keys.filter((name) => name in holder)) {
      const rules = key === 'permissions' ? Rules.parse(holder[key]) : undefined;
      const narrowing = rules?.filter(({ action }) => action !== 'allow');
      if (rules && narrowing?.length === rules.length) continue;
      const effect = EFFECTS[key] ?? 'changes what agents may do or spend';
      if (trust.admits({ file, part: prefix + key, effect, content: JSON.stringify(holder[key], null, 2) })) continue;
      if (narrowing) holder[key] = narrowing;
      else delete holder[key];
    }
  };
  guard(project, USER_ONLY_SETTINGS, '');
  for (const [name, role] of rolesIn(project)) {
    // To switch a role on is to overrule the user, who switched it off.
    guard(role, [...USER_ONLY_ROLE_SETTINGS, ...(role.disabled === false ? ['disabled'] : [])], `roles.${name}.`);
  }
}

/** Notes on each of a checked layer's rules where it was written. */
export function withSources(layer: Layer, source: string, project?: string): Layer {
  const origin = { source, shipped: project !== undefined, project };
  const marked = (holder: Layer): Layer =>
    holder.permissions
      ? { ...holder, permissions: Rules.parse(holder.permissions).map((rule) => ({ ...rule, ...origin })) }
      : holder;
  return { ...marked(layer), roles: Object.fromEntries(rolesIn(layer).map(([name, role]) => [name, marked(role)])) };
}
