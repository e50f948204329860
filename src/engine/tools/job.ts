import * as z from 'zod';
import { defineTool, type Run, type ToolOutput } from '../agent/run';
import { Problem } from '../problem';
import { detailOf } from '../shell/command';
import type { Job } from '../shell/jobs';
import { untilSettled } from '../stopping';

const DEFAULT_WAIT_MS = 60_000;
const LONGEST_WAIT_MS = 3_600_000;

export const job = defineTool({
  name: 'job',
  description:
    'For commands that bash started in the background: read what one has printed since you last looked, wait until ' +
    `it ends or prints the text "until" (timeout in ms, default ${DEFAULT_WAIT_MS}), stop it, or list them all.`,
  schema: z.strictObject({
    action: z.enum(['read', 'wait', 'stop', 'list']),
    name: z.string().optional(),
    until: z.string().min(1).max(1000).optional(),
    timeout: z.int().min(1).max(LONGEST_WAIT_MS).optional(),
  }),
  effect: 'read',
  keepsOrder: true,
  rare: true,
  subject: ({ action, name = '' }) => `${action} ${name}`.trim(),

  async run({ action, name, until, timeout = DEFAULT_WAIT_MS }, { run }) {
    const { jobs, log } = run.chat;
    if (action === 'list') {
      const rows = jobs
        .all()
        .map(({ name, asked, ending }) => `${name}: ${asked.command} (${ending?.text ?? 'running'})`);
      return { text: rows.join('\n') || 'No job has been started.' };
    }
    if (!name) throw new Problem(`Give the name of the job to ${action}.`);
    const chosen = jobs.named(name);
    if (action === 'read') return lookAt(chosen, run, async () => {});
    if (action === 'wait') {
      let hasPrinted = false;
      const output = await lookAt(chosen, run, async () => {
        hasPrinted = await waitFor(chosen, run, timeout, until);
      });
      const printed = until ? ` and has ${hasPrinted ? '' : 'not yet '}printed that text` : '';
      // The time makes each result differ, so that patience is not taken for a loop.
      const seconds = Math.round((Date.now() - chosen.startedAt) / 1000);
      return chosen.ending ? output : { ...output, text: `${output.text} It has run for ${seconds} s${printed}.` };
    }
    if (!log.state.family(run.sessionId).has(chosen.asked.sessionId))
      throw new Problem(`The job "${name}" belongs to another agent. You may read it, but not stop it.`);
    return { ...(await lookAt(chosen, run, () => chosen.stop())), failed: false };
  },
});

/** Does something with a job, then gives the agent what it has not yet read, and how the job stands. */
export async function lookAt(
  chosen: Job,
  { chat, sessionId }: Run,
  first: () => Promise<unknown>,
): Promise<ToolOutput> {
  chat.jobs.attended.add(chosen);
  try {
    await first();
    if (chosen.ending) await chosen.ended;
  } finally {
    chat.jobs.attended.delete(chosen);
  }
  const { name, ending, asked } = chosen;
  const text = [chosen.unread(sessionId).trimEnd(), ending?.text ?? `The job "${name}" is running.`];
  chosen.markRead(sessionId);
  return {
    text: text.filter(Boolean).join('\n'),
    failed: ending && ending.exitCode !== 0,
    detail: ending && detailOf(asked, ending),
  };
}

/** Waits until the job ends or prints `until`, the time is up or the run is stopped. Gives whether it printed that. */
export async function waitFor(chosen: Job, run: Run, milliseconds: number, until?: string): Promise<boolean> {
  let hasPrinted = false;
  let recent = until ? chosen.unread(run.sessionId) : '';
  const cleanUps: (() => void)[] = [];
  const isOver = new Promise<void>((resolve) => {
    const look = (printed: string): void => {
      recent += printed;
      hasPrinted ||= until !== undefined && recent.includes(until);
      if (chosen.ending || hasPrinted) resolve();
      recent = recent.slice(-(until?.length ?? 1));
    };
    const timer = setTimeout(resolve, milliseconds);
    cleanUps.push(chosen.watch(look), () => clearTimeout(timer));
    look('');
  });
  await untilSettled(isOver, run.signal);
  for (const cleanUp of cleanUps) cleanUp();
  return hasPrinted;
}
