import type { Action, Rule } from '../../../protocol/permissions';
import { emptySetup, type Setup } from '../../../protocol/setup';
import type { Part } from './source';

/** Lists are joined. Of things with one name, the first is kept; a rule's name is only a label. */
export function merged(parts: Part[]): Setup {
  const setup = emptySetup();
  for (const kind of Object.keys(setup) as (keyof Setup)[]) {
    const list: object[] = setup[kind];
    const holders = new Map<string, string>();
    for (const item of parts.filter((part) => part[kind]).flatMap((part): object[] => part[kind] ?? [])) {
      const { name, file = '' } = item as { name?: string; file?: string };
      const holder = name === undefined || kind === 'rules' ? undefined : holders.get(name);
      if (holder) setup.skipped.push({ path: file, cause: `The name "${name}" is taken by ${holder}.` });
      else list.push(item);
      if (name !== undefined && !holder) holders.set(name, file);
    }
  }
  // The last match wins here. In Claude Code the strictest does, whichever file it is in, and in OpenCode the nearest.
  const all = (wanted: Action): Rule[] => setup.permissions.filter(({ action }) => action === wanted);
  const ordered = parts.flatMap(({ orderedRules }) => (orderedRules ? [orderedRules] : [])).reverse();
  setup.permissions = [...all('allow'), ...ordered.flat(), ...all('ask'), ...all('deny')];
  setup.agentRules.reverse();
  return setup;
}
