// OpenCode's map of tools to actions, such as `{"bash": {"*": "ask", "git *": "allow"}}`, as Tutti's rules.
import { familyOf } from '../../../engine/permissions/path-rules';
import { isBlanket } from '../../../engine/permissions/patterns';
import { Action, type Rule } from '../../../protocol/permissions';
import { flagOf, isMap, type Value } from './front-matter';

/** Who reads a map says what its names mean, and what becomes of a restriction that is not understood. */
export interface MapReader {
  toolsNamed(name: string): string[] | undefined;
  onUnknown(name: string): void;
  onBadAction(name: string, remark: string): void;
}

/** The last match wins, so a `*` at the end would silence the rest. Its author meant it for everything else. */
function blanketFirst(setting: Value): [string, Value][] {
  const entries = Object.entries(isMap(setting) ? setting : { '*': setting });
  return entries.sort(([left], [right]) => Number(isBlanket(right)) - Number(isBlanket(left)));
}

/** One action in place of the map is for every tool. */
export function rulesOfMap(map: Value, reader: MapReader): Rule[] {
  return blanketFirst(map).flatMap(([name, setting]) => {
    const tools = toolsOf(name, reader);
    return blanketFirst(setting).flatMap(([pattern, written]) => {
      const flag = flagOf(written);
      const known =
        flag === undefined ? Action.safeParse(String(written).trim().toLowerCase()).data : flag ? 'allow' : 'deny';
      const action = known ?? 'deny';
      if (!tools && action !== 'allow' && !(Array.isArray(written) && !written.length)) reader.onUnknown(name);
      if (tools && !known)
        reader.onBadAction(name, `The action for ${name} is not allow, ask or deny, so it is denied.`);
      return (tools ?? []).map((tool) => ({
        tool,
        action,
        ...(!isBlanket(pattern) && { pattern: patternOf(tool, pattern, action) }),
      }));
    });
  });
}

function toolsOf(name: string, reader: MapReader): string[] | undefined {
  if (name === '*' || name === 'external_directory') return [name];
  // As `read`, the usual `list: allow` would open every file that the lines before it have closed.
  if (name === 'list') return ['glob'];
  const tools = reader.toolsNamed(name);
  // A rule for `edit` holds for every tool that writes.
  return tools?.includes('edit') ? ['edit'] : tools;
}

/** In OpenCode a star also spans folders, `?` is any one character, and an address has its scheme. */
function patternOf(tool: string, written: string, action: Action): string {
  if (familyOf(tool) || tool === 'external_directory')
    return written.replace(/(?<!\*\*)\/\*(?=[^*])/g, '/**/*').replace(/^\*\//, '**/');
  const pattern = tool === 'web_fetch' ? written.replace(/^[\w*]+:\/\//, '') : written;
  return action === 'allow' ? pattern : pattern.replaceAll('?', '*');
}
