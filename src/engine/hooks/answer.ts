import * as z from 'zod';
import type { HookEvent } from '../../protocol/hooks';
import { withoutMiddle } from '../context/truncate';
import { defused } from '../wording';

const LONGEST_TEXT = 10_000;

/** For these, what a hook prints is for the model, unless it is JSON. */
const PRINTS_CONTEXT: readonly HookEvent[] = ['UserPromptSubmit', 'SessionStart'];

const Printed = z.object({
  continue: z.boolean().nullish(),
  stopReason: z.string().nullish(),
  systemMessage: z.string().nullish(),
  decision: z.string().nullish(),
  reason: z.string().nullish(),
  hookSpecificOutput: z
    .object({
      permissionDecision: z.enum(['allow', 'ask', 'deny', 'defer']).nullish(),
      permissionDecisionReason: z.string().nullish(),
      updatedInput: z.record(z.string(), z.unknown()).nullish(),
      additionalContext: z.string().nullish(),
      updatedToolOutput: z.unknown().optional(),
      updatedMCPToolOutput: z.unknown().optional(),
    })
    .nullish(),
});

export interface Ended {
  exitCode: number | null;
  stdout: string;
  stderr: string;
}

/** What one hook said. */
export interface Answer {
  /** Why what was about to happen must not. */
  block?: string;
  /** Why the agent must stop altogether. */
  halt?: string;
  /** Why the user must be asked. */
  ask?: string;
  allows?: boolean;
  input?: Record<string, unknown>;
  response?: unknown;
  /** For the model. */
  context?: string;
  /** For the user. */
  message?: string;
  /** How the hook itself went wrong, in words that follow its name. */
  fault?: string;
}

function bounded(text: string | null | undefined): string | undefined {
  return defused(withoutMiddle(text?.trim() ?? '', LONGEST_TEXT)) || undefined;
}

/** Exit code 2 blocks, and any other but 0 is a fault that stops nothing. JSON on the output says more. */
export function answerOf(event: HookEvent, { exitCode, stdout, stderr }: Ended): Answer {
  const printed = stdout.trim();
  const said = printedAnswer(event, printed);
  if (exitCode === 2)
    return { ...said, fault: undefined, block: said?.block ?? bounded(stderr) ?? 'It gave no reason.' };
  if (said) return said;
  if (exitCode === 0) return PRINTS_CONTEXT.includes(event) ? { context: bounded(printed) } : {};
  const how = exitCode === null ? 'was ended by a signal' : `ended with exit code ${exitCode}`;
  return { fault: `${how}${stderr.trim() ? `: ${withoutMiddle(stderr.trim(), 500)}` : '.'}` };
}

function printedAnswer(event: HookEvent, printed: string): Answer | undefined {
  if (!printed.startsWith('{') || !printed.endsWith('}')) return undefined;
  let json: z.infer<typeof Printed>;
  try {
    json = Printed.parse(JSON.parse(printed));
  } catch (error) {
    const where = error instanceof z.ZodError ? ` at "${error.issues[0]?.path.join('.')}"` : '';
    const fault = `printed JSON that cannot be read${where}.`;
    return { fault, ask: event === 'PreToolUse' ? `It ${fault}` : undefined };
  }
  const own = json.hookSpecificOutput ?? {};
  const decision = own.permissionDecision ?? json.decision;
  const reason = bounded(own.permissionDecisionReason ?? json.reason) ?? 'It gave no reason.';
  return {
    block: decision === 'deny' || decision === 'block' ? reason : undefined,
    halt: json.continue === false ? (bounded(json.stopReason) ?? 'It gave no reason.') : undefined,
    ask: decision === 'ask' ? reason : undefined,
    allows: decision === 'allow' || decision === 'approve',
    input: own.updatedInput ?? undefined,
    response: own.updatedToolOutput ?? own.updatedMCPToolOutput ?? undefined,
    context: bounded(own.additionalContext),
    message: bounded(json.systemMessage),
  };
}
