import { slug } from '../../../engine/setup/names';
import { type Rule, ruleText } from '../../../protocol/permissions';
import type { AgentFile } from '../../../protocol/setup';
import { FrontMatter } from './front-matter';
import { modelWishOf, namedBy } from './names';
import { restrictionsOf } from './restrictions';
import type { Reader, Source } from './source';

const NOT_READ = ['hooks', 'mcpservers', 'handoffs'];

export const readAgent: Reader = (source) => {
  const { file, relative, from, text, wholeText } = source;
  const front = new FrontMatter(file, text, wholeText);
  if (front.flag('disable') || front.flag('disabled')) return { skipped: [{ path: file, cause: 'It is disabled.' }] };
  if (!front.has('description') && !front.body) return { skipped: [{ path: file, cause: 'It has no text.' }] };

  const stem = relative.replace(/^.*\/|(\.agent|\.chatmode)?\.md$/gi, '');
  const written = front.word('name');
  // For OpenCode and Copilot, `name` is a title and the file's name is what gets typed.
  const named = namedBy(source, front, from === 'opencode' || from === 'copilot' ? [stem, written] : [written, stem]);
  const { notes } = named;
  const mode = modeOf(source, front);
  const restrictions = restrictionsOf(source, front, mode !== 'subagent', notes);
  const steps = Number(['maxsteps', 'steps', 'maxturns'].map((key) => front.word(key)).find(Boolean));
  for (const key of NOT_READ) if (front.has(key)) notes.push(`The field "${key}" has no effect.`);
  // Objects that begin with a spread each get a shape of their own in V8, which is slow with hundreds of them.
  const agent: AgentFile = {
    mode,
    maxSteps: Number.isInteger(steps) && steps > 0 ? steps : undefined,
    skills: front.list('skills').map(slug),
    get prompt(): string {
      return front.body || named.description;
    },
    ...named,
    ...modelWishOf(front, notes),
    ...restrictions,
  };
  if (agent.permissions.length) agent.permissions = trustedRules(agent, source);
  return { agents: [agent] };
};

function modeOf({ from }: Source, front: FrontMatter): AgentFile['mode'] {
  const mode = front.word('mode').toLowerCase();
  if (mode === 'primary' || mode === 'subagent' || mode === 'all') return mode;
  if (from !== 'opencode' && from !== 'copilot') return 'subagent';
  if (front.flag('userinvocable') === false || front.flag('userinvokable') === false) return 'subagent';
  return front.flag('disablemodelinvocation') || front.flag('infer') === false ? 'primary' : 'all';
}

/** A child is held to its parent's rules as well, so only a lead's own can widen anything. */
function trustedRules(agent: AgentFile, { file, trust, shipped: isShipped }: Source): Rule[] {
  const shipped = isShipped && agent.mode !== 'subagent';
  const widens = shipped && agent.permissions.some(({ action }) => action === 'allow');
  const effect = `lets the agent ${agent.name} act without asking you`;
  const content = agent.permissions.map(ruleText).join('\n');
  const mayAllow = !widens || trust.admits({ file, part: 'permission', effect, content });
  const rules = agent.permissions.filter(({ action }) => mayAllow || action !== 'allow');
  return rules.map((rule) => ({ ...rule, source: `the agent ${agent.name}`, shipped }));
}
