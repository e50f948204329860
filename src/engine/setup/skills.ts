import type { SkillFile } from '../../protocol/setup';
import type { Run, Seat } from '../agent/run';
import { Rulebook } from '../permissions/rulebook';
import { messageOf } from '../problem';
import { clip, defused } from '../wording';
import { expand } from './expand';
import { LONGEST_RULE } from './imports';
import { findNamed } from './names';

export const SKILL = 'skill';

/** A skill, or a rule that waits until an agent wants it. */
type Loadable = Pick<SkillFile, 'name' | 'description' | 'file' | 'text' | 'allowed'> &
  Partial<Pick<SkillFile, 'aliases' | 'folder'>>;

/** Those that this agent's rules do not deny it. */
export function skillsOf(seat: Seat): Loadable[] {
  const { skills, rules } = seat.chat.host.ports.setup.current();
  const all: Loadable[] = [
    ...skills.filter(({ forAgents }) => forAgents),
    ...rules.filter(({ scope }) => scope === 'described').map((rule) => ({ ...rule, folder: undefined, allowed: [] })),
  ];
  return new Rulebook(seat).undenied(SKILL, all);
}

export function keyOf({ name }: Loadable): string {
  return `${SKILL}:${name}`;
}

export async function showSkill(seat: Seat, skill: Loadable, typed: string, callId?: string): Promise<string> {
  const where = skill.folder ? ` Its own files are in ${seat.chat.host.paths.label(skill.folder)}.` : '';
  const text = defused(clip(await expand(seat, skill, typed, callId), LONGEST_RULE));
  return `The skill ${skill.name}. Follow it where it applies.${where}\n${text}`;
}

/** Gives an agent the skills that its file names, or that its task was matched by. */
export async function shareOwnSkills(run: Run): Promise<void> {
  const { log } = run.chat;
  for (const name of run.role.skills ?? []) {
    const skill = findNamed(name, skillsOf(run));
    if (!skill || log.state.session(run.sessionId).keptText(keyOf(skill))) continue;
    const text = await showSkill(run, skill, '').catch((error) => `The skill ${name} failed: ${messageOf(error)}`);
    log.note(run.sessionId, text, keyOf(skill));
  }
}
