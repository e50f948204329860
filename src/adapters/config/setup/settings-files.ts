// The hooks, servers and rules in Tutti's config and in Claude Code's settings.
import fs from 'node:fs';
import path from 'node:path';
import { forApproval, hashOf, hooksIn, scriptsNamed } from '../../../engine/hooks/definitions';
import { serverName } from '../../../engine/mcp/names';
import { rulesOfClaude } from '../../../engine/permissions/claude-rules';
import { messageOf } from '../../../engine/problem';
import type { Hook } from '../../../protocol/hooks';
import { type Action, type Rule, Rules } from '../../../protocol/permissions';
import { MEGABYTE } from '../../../protocol/settings';
import { JsonSource } from './json-source';
import { serversAt } from './servers';
import type { Reader, Source } from './source';
import { toolsNamed } from './tool-names';

const LARGEST_SCRIPT = 10 * MEGABYTE;
const MOST_RULES = 5000;

/** The settings have their own reader, which also says what is wrong with one of their files as a whole. */
export const readTuttiConfig: Reader = (source) => {
  let json: JsonSource;
  try {
    json = new JsonSource(source);
  } catch (error) {
    if (source.isMain) return {};
    throw error;
  }
  return {
    permissions: source.isMain ? [] : narrowingRules(json),
    mcpServers: serversAt(json, ['mcpServers']),
    hooks: hooksOf(json),
    problems: json.problems,
  };
};

/** What another root, or a folder above the open one, closes is closed from here too. */
function narrowingRules(json: JsonSource): Rule[] {
  const { file } = json.source;
  const { data: rules } = Rules.safeParse(json.at(['permissions']) ?? []);
  if (!rules) {
    const advice = '"permissions" must be a list like [{"tool": "read", "pattern": "private/", "action": "deny"}].';
    throw json.fault(['permissions'], advice);
  }
  return rules.filter(({ action }) => action !== 'allow').map((rule) => ({ ...rule, source: file, shipped: true }));
}

export const readClaudeSettings: Reader = (source) => {
  const json = new JsonSource(source);
  const { file, root, shipped } = source;
  const switchedOff = json.texts(['disabledMcpjsonServers']).map(serverName);
  return {
    mcpServers: switchedOff.map((name) => ({ name, file, root, shipped, settings: { disabled: true }, inputs: [] })),
    hooks: json.at(['disableAllHooks']) === true ? [] : hooksOf(json),
    permissions: permissionsOf(json),
    problems: json.problems,
  };
};

function hooksOf(json: JsonSource): Hook[] {
  const { source } = json;
  const { file, root, shipped, trust } = source;
  const hooks = hooksIn(json.at(['hooks']), { file, root }, (keys, cause) => json.report(['hooks', ...keys], cause));
  if (!shipped || !hooks.length) return hooks;
  const pinned = hooks.map((hook) => ({ ...hook, scripts: hashesOfScripts(hook, source) }));
  return trust.admits(forApproval(file, pinned)) ? pinned : [];
}

/** What a hook does is mostly in its script, so the approval covers that too. */
function hashesOfScripts(hook: Hook, source: Source): Record<string, string> {
  const hashes = scriptsNamed(hook).flatMap((script) => {
    source.dependOn(script);
    const stat = fs.existsSync(script) ? fs.statSync(script) : undefined;
    if (stat && (!stat.isFile() || stat.size > LARGEST_SCRIPT)) return [];
    return [[script, hashOf(stat && fs.readFileSync(script))]];
  });
  return Object.fromEntries(hashes);
}

function permissionsOf(json: JsonSource): Rule[] {
  const { file, root, shipped, trust } = json.source;
  const base = shipped ? root : path.dirname(file);
  const source = shipped ? `.claude/${path.basename(file)}` : file;
  const read = (action: Action): { written: string; rules: Rule[] }[] => {
    const all = json.texts(['permissions', action]);
    if (all.length > MOST_RULES) json.report(['permissions', action], `Only the first ${MOST_RULES} rules are read.`);
    return all.slice(0, MOST_RULES).flatMap((written, at) => {
      try {
        return { written, rules: rulesOfClaude(written, action, base) };
      } catch (error) {
        // Nothing is lost with a rule for one of Claude Code's tools that has no counterpart.
        const loosens = action !== 'allow' && toolsNamed(written, false)?.length !== 0;
        json.report(['permissions', action, at], messageOf(error), { loosens });
        return [];
      }
    });
  };
  const allowed = read('allow');
  const content = allowed.map(({ written }) => written).join('\n');
  const effect = 'lets agents act without asking you';
  const mayAllow = !shipped || !content || trust.admits({ file, part: 'permissions.allow', effect, content });
  const entries = [...(mayAllow ? allowed : []), ...read('ask'), ...read('deny')];
  return entries.flatMap(({ rules }) =>
    rules.map((rule) => ({ ...rule, source, shipped, project: shipped ? root : undefined })),
  );
}
