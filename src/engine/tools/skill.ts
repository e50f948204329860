import * as z from 'zod';
import { defineTool } from '../agent/run';
import { Problem } from '../problem';
import { findNamed, slug } from '../setup/names';
import { keyOf, SKILL, showSkill, skillsOf } from '../setup/skills';

export const skill = defineTool({
  name: SKILL,
  description: "Load a skill's instructions.",
  schema: z.strictObject({ name: z.string().min(1).max(200), arguments: z.string().max(10_000).optional() }),
  // Its inline shell is judged command by command, and may wait for the user.
  effect: 'ask',
  rare: true,
  unlisted: true,
  seesLandedEdits: true,
  subject: (input) => slug(input.name),

  async run({ name, arguments: typed = '' }, { run, callId }) {
    const skills = skillsOf(run);
    const found = skills.find((one) => one.name === name) ?? findNamed(name, skills);
    if (!found) throw new Problem(`You have no skill "${name}". Give find_tools a need to search those you have.`);
    return { text: await showSkill(run, found, typed, callId), kept: keyOf(found) };
  },
});
