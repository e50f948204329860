import * as vscode from 'vscode';
import type { Chat } from '../engine/chat';
import { Problem } from '../engine/problem';
import type { Job } from '../engine/shell/jobs';

/** The view is brought up to date this often, so that a job that prints without end cannot flood the window. */
const REFRESH_MS = 200;
const MOST_CHARACTERS_AT_ONCE = 100_000;

let channel: vscode.OutputChannel | undefined;
let stopFollowing: (() => void) | undefined;

/** Shows a job's output in the Output view, as it comes. */
export function showJob(job: Job): void {
  stopFollowing?.();
  channel ??= vscode.window.createOutputChannel('Tutti Job');
  const view = channel;
  let shown = 0;
  let timer: NodeJS.Timeout | undefined;
  const refresh = (): void => {
    timer = undefined;
    view.append(job.output.text(Math.max(shown, job.output.length - MOST_CHARACTERS_AT_ONCE)));
    shown = job.output.length;
    if (job.ending) view.appendLine(`\n${job.ending.text}`);
  };
  view.replace(`$ ${job.asked.command}\n`);
  refresh();
  const unwatch = job.watch(() => {
    timer ??= setTimeout(refresh, REFRESH_MS);
  });
  stopFollowing = (): void => {
    unwatch();
    clearTimeout(timer);
  };
  view.show(true);
}

export async function pickJob({ jobs }: Chat, title: string): Promise<Job | undefined> {
  const items = jobs.all().map((job) => ({
    job,
    label: job.name,
    description: job.ending?.text ?? 'running',
    detail: job.asked.command,
  }));
  if (!items.length) throw new Problem('This chat has no background job.');
  return (await vscode.window.showQuickPick(items.reverse(), { title }))?.job;
}
