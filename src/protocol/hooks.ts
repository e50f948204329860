import * as z from 'zod';
import type { Rule } from './permissions';

export const HookEvent = z.enum([
  'PreToolUse',
  'PostToolUse',
  'PostToolUseFailure',
  'UserPromptSubmit',
  'SessionStart',
  'PreCompact',
  'Stop',
  'SubagentStart',
  'SubagentStop',
]);
export type HookEvent = z.infer<typeof HookEvent>;

export const HookCommand = z.strictObject({
  type: z.literal('command').optional().describe('The only kind of hook that Tutti runs.'),
  command: z.string().trim().min(1).max(100_000).describe('A shell command. It gets the event as JSON on its input.'),
  args: z.array(z.string()).optional().describe('With these, "command" is a program, and nothing is expanded.'),
  timeout: z.number().positive().optional().describe('Its time limit in seconds (600).'),
  if: z.string().optional().describe('Runs it only for calls that a rule such as "Bash(git *)" covers.'),
  async: z.boolean().optional().describe('Nothing waits for it, and its answer is ignored.'),
});

/** Claude Code's own form. */
export const HookSettings = z.partialRecord(
  HookEvent,
  z.array(
    z.strictObject({
      matcher: z.string().optional().describe('Names such as "Edit|Write", or a regular expression.'),
      hooks: z.array(HookCommand).describe('What runs when the matcher fits.'),
    }),
  ),
);

export interface Hook {
  event: HookEvent;
  /** None matches everything. */
  matcher?: RegExp;
  /** For a tool's events: the call must also match one of these. */
  condition?: Rule[];
  command: string;
  timeoutMs: number;
  isAsync: boolean;
  file: string;
  /** The folder that it runs in. */
  root: string;
  /** For a repository's hook: the scripts that it names, each with its hash as the user approved it. */
  scripts?: Record<string, string>;
}
