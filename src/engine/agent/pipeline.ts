import type { Sighting } from '../../protocol/chips';
import type { EventOf } from '../../protocol/events';
import type { Call } from '../../protocol/replies';
import type { Landing } from '../changes/landing';
import { boundOutput } from '../context/truncate';
import { afterCall, beforeCall, type Screened } from '../hooks/around-calls';
import { Refusal } from '../permissions/approvals';
import { permit } from '../permissions/permit';
import { messageOf, Problem } from '../problem';
import { unknownOutcome } from '../resume/calls';
import { Keeper } from '../resume/keeper';
import { draftOf } from '../resume/unfinished';
import { Unsaved } from '../session/unsaved';
import { wasInterrupted } from '../stopping';
import { clip } from '../wording';
import { PrivateCopy } from '../work-area/private-copy';
import { sideBySide } from './grouping';
import { landEdits } from './land-edits';
import type { Run, ToolOutput } from './run';
import { type ValidCall, validate } from './validate';

type Status = EventOf<'tool.finished'>['status'];

interface Step {
  call: Call;
  valid: ValidCall | Problem;
}

/** A call that has run, and whose result waits until its edits have landed. */
interface Waiting {
  callId: string;
  valid?: Screened;
  output: ToolOutput;
}

const LONGEST_SUBJECT = 2000;

/** Takes each call of a reply through validate → hooks → permission → run → bound → record. */
export async function runCalls(run: Run, calls: Call[]): Promise<void> {
  const steps: Step[] = calls.map((call) => ({ call, valid: validate(run, call) }));
  const batch = new Batch(run, steps);
  const { started } = run.chat.log.state.unfinished.steps.get(run.sessionId) ?? {};
  while (steps.length) {
    // After an interruption: one of these calls had begun, so all that came before it has landed.
    const landedEarlier = steps.some(({ call }) => started?.has(call.id));
    const remaining = steps.map(({ valid }) => valid);
    const group = steps.splice(0, await sideBySide(run, remaining));
    const valid = group.flatMap((step) => (step.valid instanceof Problem ? [] : step.valid));
    // Commands and other agents must see the edits that came before them.
    const needsEdits = valid.some(
      ({ tool }) => tool.effect === 'command' || tool.effect === 'delegate' || tool.seesLandedEdits,
    );
    if (needsEdits && !landedEarlier) await batch.land();
    const writers = valid.reduce((sum, { tool, input }) => sum + (tool.writers?.(input, run) ?? 0), 0);
    const results = await Promise.allSettled(group.map((step) => batch.take(step, writers > 1)));
    for (const result of results) if (result.status === 'rejected') throw result.reason;
  }
  await batch.land();
}

/** Gives calls that must not run a result all the same. */
export function refuseCalls(run: Run, calls: Call[], text: string): void {
  const { chat, sessionId } = run;
  const { open } = chat.log.state.unfinished.steps.get(sessionId) ?? {};
  for (const { id: callId, name } of calls.filter(({ id }) => open?.has(id) ?? true)) {
    chat.log.append({ type: 'tool.started', sessionId, callId, name, subject: '' });
    chat.log.append({ type: 'tool.finished', sessionId, callId, status: 'failed', text });
  }
}

/** The calls of one reply. Their edits gather in a draft and land together, and their results wait for that. */
class Batch {
  private readonly draft: PrivateCopy;
  private readonly waiting: Waiting[] = [];
  private readonly seen = new Map<string, Sighting>();
  private editsFailed = false;

  private readonly keeper: Keeper;
  /** After an interruption, the calls that have run already and must not run again. */
  private readonly done = new Set<string>();

  constructor(
    private readonly run: Run,
    steps: Step[],
  ) {
    const { log, host } = run.chat;
    this.keeper = new Keeper(log, draftOf(run.sessionId));
    this.draft = new PrivateCopy(run.area, host, this.keeper);
    const earlier = log.state.unfinished.steps.get(run.sessionId);
    for (const { call, valid } of steps) {
      const output = earlier?.drafted.get(call.id);
      if (output || earlier?.open.has(call.id) === false) this.done.add(call.id);
      if (output?.saw) this.seen.set(output.saw.file, output.saw);
      if (output) this.waiting.push({ callId: call.id, valid: valid instanceof Problem ? undefined : valid, output });
    }
  }

  async take({ call, valid: asked }: Step, besideWriters: boolean): Promise<void> {
    const { run, draft } = this;
    const { chat, sessionId, signal } = run;
    const callId = call.id;
    if (this.done.has(callId)) return;
    const isCommand = !(asked instanceof Problem) && asked.tool.effect === 'command';
    const screened = (isCommand && unknownOutcome(run, call)) || (await beforeCall(run, callId, asked));
    if (wasInterrupted(signal)) throw signal.reason;
    const shown = screened instanceof Problem ? asked : screened;
    const name = shown instanceof Problem ? call.name : shown.tool.name;
    const subject = shown instanceof Problem ? '' : clip(shown.tool.subject(shown.input), LONGEST_SUBJECT);
    chat.log.append({ type: 'tool.started', sessionId, callId, name, subject });

    let output: ToolOutput;
    let permitted: Screened | undefined;
    try {
      signal.throwIfAborted();
      if (screened instanceof Problem) throw screened;
      const valid = { ...screened, tool: (await screened.tool.present?.(run, callId)) ?? screened.tool };
      if (this.editsFailed && valid.tool.effect === 'command') {
        throw new Refusal('Not run, since an edit before it in this reply was not applied.');
      }
      const allowed = await permit(run, callId, valid);
      permitted = valid;
      const seen = (file: string): Sighting | undefined =>
        this.seen.get(file) ?? chat.log.state.session(sessionId).seen.get(file);
      const { tool, input } = valid;
      const work = (): Promise<ToolOutput> => tool.run(input, { run, callId, draft, ...allowed, seen, besideWriters });
      output = await (tool.effect === 'delegate' || tool.effect === 'ask' ? work() : chat.budgets.work(run, work));
    } catch (error) {
      if (error instanceof Unsaved) chat.tree.abortAll(error);
      const status = error instanceof Refusal ? 'refused' : 'failed';
      return this.finish(callId, permitted, { text: messageOf(signal.aborted ? signal.reason : error) }, status);
    }
    if (output.saw) this.seen.set(output.saw.file, output.saw);
    if (!output.drafted) return this.finish(callId, permitted, output, output.failed ? 'failed' : 'done');
    const waiting = { callId, valid: permitted, output };
    this.waiting.push(waiting);
    try {
      this.recordDraft(waiting, output.drafted);
    } catch (error) {
      // Past the quota the edit cannot land either, and its result will say so.
      if (error instanceof Unsaved || !(error instanceof Problem)) throw error;
    }
  }

  async land(): Promise<void> {
    const edits = this.draft.takeEdits();
    let landings: Landing[] = [];
    let remarks = '';
    try {
      if (edits.length) ({ landings, remarks } = await landEdits(this.run, edits));
    } catch (error) {
      if (wasInterrupted(this.run.signal)) throw error;
      landings = edits.map((edit) => ({ ...edit, result: 'failed', note: messageOf(error) }));
    }
    this.seen.clear();
    this.editsFailed ||= landings.some(({ result }) => result === 'failed' || result === 'rejected');
    const waiting = this.waiting.splice(0);
    for (const call of waiting) await this.recordLanded(call, landings, call === waiting.at(-1) ? remarks : '');
  }

  /** Puts a call's result and edits on record until they have landed. */
  private recordDraft(call: Waiting, edited: NonNullable<ToolOutput['drafted']>): void {
    const { chat, sessionId } = this.run;
    const { text, detail, failed, saw } = call.output;
    const drafted = edited.map(({ file, sessionId }) => ({ file, sessionId }));
    const files = new Set(drafted.map(({ file }) => file));
    chat.log.append({
      type: 'tool.drafted',
      sessionId,
      callId: call.callId,
      output: { text, detail, failed, saw, drafted },
      files: [...files],
      edits: this.keeper.stored(this.draft.edits().filter(({ file }) => files.has(file))),
    });
  }

  private recordLanded({ callId, valid, output }: Waiting, all: Landing[], remarks: string): Promise<void> {
    const { drafted, detail } = output;
    const keys = new Set(drafted?.map(({ sessionId, file }) => `${sessionId} ${file}`));
    const own = all.filter(({ sessionId, file }) => keys.has(`${sessionId} ${file}`));
    const status = output.failed ? 'failed' : 'done';
    if (own.every(({ result }) => result === 'landed')) {
      return this.finish(
        callId,
        valid,
        { ...output, text: remarks ? `${output.text}\n${remarks}` : output.text },
        status,
      );
    }

    const notes = [...new Set(own.flatMap(({ note }) => note ?? [])), remarks].filter(Boolean).join('\n');
    const there = own.filter(({ result }) => result === 'landed' || result === 'altered');
    const refusedOrFailed = own.some(({ result }) => result === 'failed') ? 'failed' : 'refused';
    // An edit's own text shows lines that are not in the file. A child's report still holds.
    const text = detail?.kind === 'edit' ? notes : `${output.text}\n${notes}`;
    return this.finish(callId, valid, { text, detail, drafted: there }, there.length ? 'done' : refusedOrFailed);
  }

  /** Hooks see only the results of calls that ran. */
  private async finish(callId: string, ran: Screened | undefined, output: ToolOutput, status: Status): Promise<void> {
    // A call that a closing host cut short gets no result, so that a resume takes it up.
    if (status !== 'done' && wasInterrupted(this.run.signal)) throw this.run.signal.reason;
    const failed = status === 'failed';
    const result = ran && status !== 'refused' ? await afterCall(this.run, callId, ran, { ...output, failed }) : output;
    this.record(callId, result, status);
  }

  private record(callId: string, { text, detail, saw, attachment, kept }: ToolOutput, status: Status): void {
    const { chat, sessionId, signal } = this.run;
    chat.log.append({
      type: 'tool.finished',
      sessionId,
      callId,
      status: status !== 'done' && signal.aborted ? 'stopped' : status,
      text: boundOutput(text, this.run),
      detail,
      saw,
      attachment,
      kept,
    });
  }
}
