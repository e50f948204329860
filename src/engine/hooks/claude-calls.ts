// A tool call as Claude Code would show it to a hook, and a hook's changes to it as Tutti's tool takes them.
import path from 'node:path';
import type { Tool, ToolOutput } from '../agent/run';
import type { ValidCall } from '../agent/validate';
import { MCP_PREFIX } from '../mcp/names';
import { specOf } from '../tools/specs';
import { firstLine } from '../wording';

type Json = Record<string, unknown>;

/** As much of a call as hooks look at. */
export interface HookedCall {
  tool: Pick<Tool, 'name' | 'effect' | 'subject' | 'paths' | 'asks'>;
  input: unknown;
}

export interface ClaudeCall {
  /** A hook is given the first of these that its matcher takes. */
  names: string[];
  input: Json;
  /** What a hook's `if` is held against. */
  call: HookedCall;
  /** For the part of a call that is about one of its files. */
  file?: string;
}

/** Any other tool keeps its own name and arguments. */
const TOOLS: Record<string, { names: string[]; keys?: Record<string, string> }> = {
  bash: { names: ['Bash'], keys: { background: 'run_in_background' } },
  read: { names: ['Read'] },
  glob: { names: ['Glob'] },
  grep: { names: ['Grep'], keys: { include: 'glob' } },
  edit: { names: ['Edit'] },
  write: { names: ['Write'] },
  notebook: { names: ['NotebookEdit'], keys: { file_path: 'notebook_path', source: 'new_source' } },
  web_fetch: { names: ['WebFetch'] },
  web_search: { names: ['WebSearch'] },
  task: {
    names: ['Agent', 'Task'],
    keys: { description: 'prompt', agent: 'subagent_type', background: 'run_in_background' },
  },
  todo: { names: ['TodoWrite'], keys: { items: 'todos' } },
  question: { names: ['AskUserQuestion'] },
  skill: { names: ['Skill'], keys: { name: 'skill' } },
};

function renamed(input: Json, keys: Record<string, string>): Json {
  const entries = Object.entries(input).map(([key, value]) => [Object.hasOwn(keys, key) ? keys[key] : key, value]);
  return Object.fromEntries(entries);
}

function namesOf(tool: string): string[] {
  return [...(TOOLS[tool]?.names ?? []), tool];
}

/** `files` are the call's paths, resolved: hooks expect absolute ones. */
export function claudeCall(call: HookedCall, files: string[]): ClaudeCall {
  const { tool, input } = call;
  const own = { ...(input as Json) };
  const pathKey = ['file_path', 'path'].find((key) => key in own);
  if (pathKey && files[0] && path.isAbsolute(files[0])) own[pathKey] = files[0];
  const extra = tool.name === 'task' ? { description: firstLine(String(own.description)) } : {};
  return { names: namesOf(tool.name), input: { ...renamed(own, TOOLS[tool.name]?.keys ?? {}), ...extra }, call };
}

/** Claude Code has no tool that moves or deletes, so a hook that guards files against `Edit|Write` must see those too. */
export function standIns({ tool, input }: HookedCall, files: string[]): ClaudeCall[] {
  if (tool.effect !== 'edit' || TOOLS[tool.name]) return [];
  return files.map((file) => ({
    names: ['Write', 'Edit'],
    input: { file_path: file, content: '' },
    call: { tool: { ...tool, paths: () => [{ path: file, use: 'unlink' }] }, input },
    file,
  }));
}

/** A task that no call of `task` has named in full, such as a plan's, as that call. */
export function taskCall(agent: string, description: string): HookedCall {
  const tool = { name: 'task', effect: 'delegate', subject: () => firstLine(description) } as const;
  return { tool, input: { description, agent } };
}

/** Arguments that only Claude Code's tool has fall away, and those that only Tutti's has stay. */
export function rewritten({ tool, input }: ValidCall, updated: Json): Json {
  if (tool.name.startsWith(MCP_PREFIX)) return updated;
  const keys = Object.entries(TOOLS[tool.name]?.keys ?? {});
  const known = Object.keys((specOf(tool).schema.properties ?? {}) as Json);
  const theirs = (key: string): string => keys.find(([ours]) => ours === key)?.[1] ?? key;
  const changes = known.filter((key) => theirs(key) in updated).map((key) => [key, updated[theirs(key)]]);
  return { ...(input as Json), ...Object.fromEntries(changes) };
}

export function claudeResponse({ tool }: HookedCall, { text, detail }: ToolOutput, file?: string): unknown {
  if (tool.name.startsWith(MCP_PREFIX)) return [{ type: 'text', text }];
  if (detail?.kind === 'command') return { stdout: text, stderr: '', interrupted: false, exit_code: detail.exitCode };
  return { success: true, filePath: file ?? (detail && 'file' in detail ? detail.file : undefined), output: text };
}

/** The text of a response that a hook has put in place of the tool's own. */
export function textOfResponse(response: unknown): string {
  if (typeof response !== 'object' || !response) return String(response ?? '');
  if (Array.isArray(response)) return response.map(textOfResponse).join('\n');
  const { text, output, content, stdout, stderr } = response as Json;
  const parts = [text, output, content, stdout, stderr].filter((part) => part !== undefined);
  return parts.length ? parts.map(textOfResponse).filter(Boolean).join('\n') : JSON.stringify(response);
}
