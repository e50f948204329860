import type { HookEvent } from '../../protocol/hooks';
import type { Run, Seat, ToolOutput } from '../agent/run';
import { type ValidCall, validate } from '../agent/validate';
import { Refusal } from '../permissions/approvals';
import type { JudgedCall } from '../permissions/permit';
import { Problem } from '../problem';
import { defused } from '../wording';
import type { Answer } from './answer';
import {
  type ClaudeCall,
  claudeCall,
  claudeResponse,
  type HookedCall,
  rewritten,
  standIns,
  textOfResponse,
} from './claude-calls';
import { meetsCondition } from './condition';
import { type Firing, fire, hooksFor, joined } from './fire';

/** A call as the hooks before it left it. */
export interface Screened extends JudgedCall {
  /** For the model, after the result. */
  remarks?: string;
}

async function filesOf({ chat }: Seat, { tool, input }: HookedCall): Promise<string[]> {
  const places = (tool.paths?.(input) ?? []).map(({ path, use }) => chat.host.paths.resolve(path, use !== 'unlink'));
  // A path that cannot be resolved fails the call at its next stage.
  return (await Promise.all(places).catch(() => [])).map(({ file }) => file);
}

/** The files that an edit has left in place. */
async function writtenBy({ area }: Seat, { tool }: HookedCall, { drafted = [] }: ToolOutput): Promise<string[]> {
  const files = tool.effect === 'edit' ? [...new Set(drafted.map(({ file }) => file))] : [];
  const infos = await Promise.all(files.map((file) => area.info(file).catch(() => undefined)));
  return files.filter((_file, at) => infos[at]);
}

/** `written` is known after the call. Before it, every file that it names may be written. */
async function firingsOf(
  seat: Seat,
  event: HookEvent,
  call: HookedCall,
  more: (view: ClaudeCall) => object,
  written?: string[],
): Promise<Firing[]> {
  const files = await filesOf(seat, call);
  const views = [claudeCall(call, files), ...standIns(call, written ?? files)];
  const firings: Firing[] = [];
  for (const hook of hooksFor(seat, event)) {
    for (const view of views) {
      const name = view.names.find((one) => hook.matcher?.test(one) ?? true);
      if (!name) continue;
      if (hook.condition && !(await meetsCondition(seat, hook.condition, view.call).catch(() => true))) continue;
      firings.push({ hook, fields: { tool_name: name, tool_input: view.input, ...more(view) } });
    }
  }
  return firings;
}

/** Gives a `Refusal` if a hook blocks the call. */
export async function beforeCall(run: Run, callId: string, call: ValidCall | Problem): Promise<Screened | Problem> {
  if (run.halted) return new Refusal(`Not run. ${run.halted}`);
  if (call instanceof Problem || !hooksFor(run, 'PreToolUse').length) return call;
  const answers = await answersBefore(run, callId, call);
  const halt = joined(answers, 'halt');
  if (halt) run.halted = `A hook stopped the agent: ${halt}`;
  const verdict = verdictOf(answers);
  if (verdict instanceof Refusal) return verdict;

  const updated = standIns(call, ['']).length ? undefined : answers.findLast(({ input }) => input)?.input;
  const valid = updated ? validate(run, { name: call.tool.name, input: rewritten(call, updated) }) : call;
  if (valid instanceof Problem) return new Refusal(`A hook rewrote this call, wrongly. ${valid.message}`);
  const subject = valid.tool.subject(valid.input);
  const remarks = [
    subject !== call.tool.subject(call.input) && `A hook changed this call to: ${subject}`,
    joined(answers, 'context'),
  ];
  return { ...valid, verdict, remarks: remarks.filter(Boolean).join('\n') };
}

/** For what a call turns out to do, such as to run a check. Hooks can block that, which throws, but not rewrite it. */
export async function beforeStep(seat: Seat, callId: string, step: HookedCall): Promise<JudgedCall['verdict']> {
  const verdict = hooksFor(seat, 'PreToolUse').length ? verdictOf(await answersBefore(seat, callId, step)) : undefined;
  if (verdict instanceof Refusal) throw verdict;
  return verdict;
}

async function answersBefore(seat: Seat, callId: string, call: HookedCall): Promise<Answer[]> {
  return fire(seat, await firingsOf(seat, 'PreToolUse', call, () => ({ tool_use_id: callId })));
}

function verdictOf(answers: Answer[]): JudgedCall['verdict'] | Refusal {
  const [block, ask] = [joined(answers, 'block') || joined(answers, 'halt'), joined(answers, 'ask')];
  if (block) return new Refusal(`A hook blocked this call: ${block}`);
  if (ask) return { action: 'ask', reason: `A hook asks for your approval: ${ask}` };
  return answers.some(({ allows }) => allows) ? { action: 'allow' } : undefined;
}

/** The result as the hooks after the call leave it. For an edit, that is once it has landed. */
export async function afterCall(
  run: Run,
  callId: string,
  call: HookedCall & Pick<Screened, 'remarks'>,
  output: ToolOutput,
): Promise<ToolOutput> {
  const event = output.failed ? 'PostToolUseFailure' : 'PostToolUse';
  const added = [call.remarks];
  let { text } = output;
  const resultFor = ({ file }: ClaudeCall): object => ({
    ...(output.failed ? { error: text, is_interrupt: false } : { tool_response: claudeResponse(call, output, file) }),
    tool_use_id: callId,
  });
  const hasHooks = hooksFor(run, event).length > 0;
  const written = hasHooks ? await writtenBy(run, call, output) : [];
  const firings = hasHooks ? await firingsOf(run, event, call, resultFor, written) : [];
  if (firings.length) {
    const { effect } = call.tool;
    const bytesOf = async (file: string): Promise<Buffer> =>
      (await run.area.read(file).catch(() => null))?.bytes ?? Buffer.alloc(0);
    const bytes = async (): Promise<Buffer> => Buffer.concat(await Promise.all(written.map(bytesOf)));
    const before = await bytes();
    const answers = await fire(run, firings, effect === 'edit' || effect === 'command');
    const [block, halt] = [joined(answers, 'block'), joined(answers, 'halt')];
    const replacement = answers.findLast(({ response }) => response !== undefined);
    if (replacement) text = textOfResponse(replacement.response);
    if (halt) run.halted = `A hook stopped the agent: ${halt}`;
    if (!before.equals(await bytes()))
      added.push('A hook then changed the file. Read it before you edit those lines again.');
    added.push(block && `A hook objects: ${block}`, joined(answers, 'context'));
  }
  const remarks = added.filter(Boolean).join('\n');
  return { ...output, text: remarks ? `${text}\n<tutti>${defused(remarks)}</tutti>` : text };
}
