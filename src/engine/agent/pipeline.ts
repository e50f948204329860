import type { EventOf, Sighting } from '../../protocol/events';
import type { Call } from '../../protocol/replies';
import type { Landing } from '../changes/landing';
import { boundOutput } from '../context/truncate';
import { landWithEditor } from '../language/landing';
import { Refusal } from '../permissions/approvals';
import { permit } from '../permissions/permit';
import { messageOf, Problem } from '../problem';
import { Unsaved } from '../session/unsaved';
import { clip } from '../wording';
import { PrivateCopy } from '../work-area/private-copy';
import type { Run, ToolOutput } from './run';
import { type ValidCall, validate } from './validate';

type Status = EventOf<'tool.finished'>['status'];

interface Step {
  call: Call;
  valid: ValidCall | Problem;
}

const LONGEST_SUBJECT = 2000;

/** Takes each call of a reply through validate → permission → run → bound → record. */
export async function runCalls(run: Run, calls: Call[]): Promise<void> {
  const batch = new Batch(run);
  for (const group of groupsOf(calls.map((call) => ({ call, valid: validate(run, call) })))) {
    const valid = group.flatMap((step) => (step.valid instanceof Problem ? [] : step.valid));
    // Commands and other agents must see the edits that came before them.
    if (valid.some(({ tool }) => tool.effect === 'command' || tool.effect === 'delegate' || tool.seesLandedEdits))
      await batch.land();
    const writers = valid.reduce((sum, { tool, input }) => sum + (tool.writers?.(input, run) ?? 0), 0);
    const results = await Promise.allSettled(group.map((step) => batch.take(step, writers > 1)));
    for (const result of results) if (result.status === 'rejected') throw result.reason;
  }
  await batch.land();
}

/** Gives calls that must not run a result all the same. */
export function refuseCalls(run: Run, calls: Call[], text: string): void {
  const { chat, sessionId } = run;
  for (const { id: callId, name } of calls) {
    chat.log.append({ type: 'tool.started', sessionId, callId, name, subject: '' });
    chat.log.append({ type: 'tool.finished', sessionId, callId, status: 'failed', text });
  }
}

/** Neighbouring calls that change nothing themselves run side by side; any other runs alone. */
function groupsOf(steps: Step[]): Step[][] {
  const isParallel = ({ valid }: Step): boolean =>
    valid instanceof Problem || (valid.tool.effect !== 'edit' && valid.tool.effect !== 'command');
  const groups: Step[][] = [];
  for (const step of steps) {
    const last = groups.at(-1);
    if (last?.[0] && isParallel(last[0]) && isParallel(step)) last.push(step);
    else groups.push([step]);
  }
  return groups;
}

/** The calls of one reply. Their edits gather in a draft and land together, and their results wait for that. */
class Batch {
  private readonly draft: PrivateCopy;
  private readonly waiting: { callId: string; output: ToolOutput }[] = [];
  private readonly seen = new Map<string, Sighting>();
  private editsFailed = false;

  constructor(private readonly run: Run) {
    this.draft = new PrivateCopy(run.area, run.chat.host);
  }

  async take({ call, valid }: Step, besideWriters: boolean): Promise<void> {
    const { run, draft } = this;
    const { chat, sessionId, signal } = run;
    const callId = call.id;
    const name = valid instanceof Problem ? call.name : valid.tool.name;
    const subject = valid instanceof Problem ? '' : clip(valid.tool.subject(valid.input), LONGEST_SUBJECT);
    chat.log.append({ type: 'tool.started', sessionId, callId, name, subject });

    let output: ToolOutput;
    try {
      signal.throwIfAborted();
      if (valid instanceof Problem) throw valid;
      if (this.editsFailed && valid.tool.effect === 'command') {
        throw new Refusal('Not run, since an edit before it in this reply was not applied.');
      }
      const places = await permit(run, callId, valid);
      const seen = (file: string): Sighting | undefined =>
        this.seen.get(file) ?? chat.log.state.session(sessionId).seen.get(file);
      const { tool, input } = valid;
      const work = (): Promise<ToolOutput> => tool.run(input, { run, callId, draft, places, seen, besideWriters });
      output = await (tool.effect === 'delegate' || tool.effect === 'ask' ? work() : chat.budgets.work(run, work));
    } catch (error) {
      if (error instanceof Unsaved) chat.tree.abortAll(error);
      const status = error instanceof Refusal ? 'refused' : 'failed';
      return this.record(callId, { text: messageOf(signal.aborted ? signal.reason : error) }, status);
    }
    if (output.saw) this.seen.set(output.saw.file, output.saw);
    if (output.drafted) this.waiting.push({ callId, output });
    else this.record(callId, output, output.failed ? 'failed' : 'done');
  }

  async land(): Promise<void> {
    const edits = this.draft.takeEdits();
    let landings: Landing[] = [];
    let remarks = '';
    try {
      if (edits.length) ({ landings, remarks } = await landWithEditor(this.run, edits));
    } catch (error) {
      landings = edits.map((edit) => ({ ...edit, result: 'failed', note: messageOf(error) }));
    }
    this.seen.clear();
    this.editsFailed ||= landings.some(({ result }) => result === 'failed' || result === 'rejected');
    const waiting = this.waiting.splice(0);
    for (const call of waiting)
      this.recordLanded(call.callId, call.output, landings, call === waiting.at(-1) ? remarks : '');
  }

  private recordLanded(callId: string, output: ToolOutput, all: Landing[], remarks: string): void {
    const { drafted, detail } = output;
    const keys = new Set(drafted?.map(({ sessionId, file }) => `${sessionId} ${file}`));
    const own = all.filter(({ sessionId, file }) => keys.has(`${sessionId} ${file}`));
    const status = output.failed ? 'failed' : 'done';
    if (own.every(({ result }) => result === 'landed')) {
      this.record(callId, { ...output, text: remarks ? `${output.text}\n${remarks}` : output.text }, status);
      return;
    }

    const notes = [...new Set(own.flatMap(({ note }) => note ?? [])), remarks].filter(Boolean).join('\n');
    const isThere = own.some(({ result }) => result === 'landed' || result === 'altered');
    const refusedOrFailed = own.some(({ result }) => result === 'failed') ? 'failed' : 'refused';
    // An edit's own text shows lines that are not in the file. A child's report still holds.
    const text = detail?.kind === 'edit' ? notes : `${output.text}\n${notes}`;
    this.record(callId, { text, detail }, isThere ? 'done' : refusedOrFailed);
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
