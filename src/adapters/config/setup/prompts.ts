// Commands and skills: text that is put before an agent when the user, or the agent, asks for it.

import path from 'node:path';
import { rulesOfClaude } from '../../../engine/permissions/claude-rules';
import { agentName } from '../../../engine/setup/names';
import { inlineCommands } from '../../../engine/setup/template';
import { type Rule, ruleText } from '../../../protocol/permissions';
import type { Prompted, SkillFile } from '../../../protocol/setup';
import { FrontMatter } from './front-matter';
import { modelWishOf, namedBy } from './names';
import { restrictionsOf, toolEntries } from './restrictions';
import type { Reader, Source } from './source';

/** Copilot's own modes, which it writes where others write an agent. */
const COPILOT_MODES = /^(agent|edit|ask)$/;

export const readCommand: Reader = (source) => {
  const { file, relative, text } = source;
  const front = new FrontMatter(file, text);
  if (!front.body) return { skipped: [{ path: file, cause: 'It has no text.' }] };
  const steps = relative.replace(/(\.prompt)?\.md$/i, '').split('/');
  const names = [steps.join(':'), steps.at(-1) ?? '', front.word('name')];
  return { commands: [{ text: front.body, ...promptedOf(source, front, names) }] };
};

export const readSkill: Reader = (source) => {
  const { file, relative, text, wholeText } = source;
  const front = new FrontMatter(file, text, wholeText);
  const prompted = promptedOf(source, front, [front.word('name'), relative.split('/').at(-2) ?? '']);
  const forAgents = !front.flag('disablemodelinvocation');
  const folder = path.dirname(/^skill\.md$/i.test(path.basename(source.real)) ? source.real : file);
  const skill: SkillFile = {
    folder,
    forAgents,
    forUser: front.flag('userinvocable') !== false,
    get text(): string {
      return front.body;
    },
    ...prompted,
  };
  return { skills: [skill] };
};

function promptedOf(source: Source, front: FrontMatter, names: string[]): Omit<Prompted, 'text'> {
  const named = namedBy(source, front, names);
  const isCopilot = source.from === 'copilot';
  const agent = agentName(front.word('agent') || (isCopilot ? front.word('mode') : ''));
  const isRestricted = ['tools', 'disallowedtools', 'permission', 'permissions'].some((key) => front.value(key) !== '');
  const onlyAsks = isCopilot && agent === 'ask';
  const restrictions = isRestricted || onlyAsks ? restrictionsOf(source, front, true, named.notes) : undefined;
  return {
    argumentHint: front.prose('argumenthint'),
    agent: agent && !(isCopilot && COPILOT_MODES.test(agent)) ? agent : undefined,
    isTask: front.flag('subtask') ?? front.word('context') === 'fork',
    restrictions: restrictions && onlyAsks ? { ...restrictions, rights: 'read' } : restrictions,
    allowed: allowedShell(source, front),
    ...named,
    ...modelWishOf(front, named.notes),
  };
}

/** `allowed-tools` spares the user a question, so a repository's waits for approval. */
function allowedShell({ file, root, shipped, trust }: Source, front: FrontMatter): Rule[] {
  const commands = front.has('allowedtools') ? inlineCommands(front.body) : [];
  const entries = commands.length
    ? toolEntries(front, 'allowedtools').filter((one) => /^bash(\(.*\))?$/i.test(one))
    : [];
  const rules = entries.flatMap((entry) => rulesOfClaude(entry, 'allow', root));
  if (!rules.length || !shipped) return rules;
  const content = [...rules.map(ruleText), ...commands].join('\n');
  return trust.admits({ file, part: 'allowed-tools', effect: 'runs commands without asking you', content })
    ? rules
    : [];
}
