import { newId } from '../../protocol/ids';
import { runAgent } from '../agent/loop';
import type { ChatParts, Run, RunResult, Task, TaskResult } from '../agent/run';
import { type Role, specialistNamed } from '../roles/roles';
import { toolsOf } from '../tools/catalogue';
import { PrivateCopy } from '../work-area/private-copy';
import type { WorkArea } from '../work-area/work-area';
import { receiptOf } from './receipt';

interface Start {
  sessionId: string;
  role: Role;
  model: string;
  area: WorkArea;
  readOnly: boolean;
  signal: AbortSignal;
}

/** The one way that an agent starts to run, whether it is the lead or a child. */
export function startRun(chat: ChatParts, start: Start): Promise<RunResult> {
  const run: Run = { ...start, chat, tools: toolsOf(start.role, start.readOnly), delegate: (task) => spawn(run, task) };
  return runAgent(run);
}

export function startSession(chat: ChatParts, sessionId: string, agent: string, parent?: Task['parent']): void {
  chat.log.append({ type: 'session.started', sessionId, agent, parent });
  // The date stays out of the system prompt, so that the prompt is the same, and cached, from day to day.
  chat.log.post(sessionId, 'tutti', `Today is ${new Date().toDateString()}.`);
}

async function spawn(parent: Run, task: Task): Promise<TaskResult> {
  const { chat, signal } = parent;
  const { log, host } = chat;
  const role = specialistNamed(task.agent, host.ports.settings());

  const sessionId = newId(role.name);
  const readOnly = parent.readOnly || role.readOnly;
  const copy = task.besideWriters && !readOnly ? new PrivateCopy(parent.area, chat.encodingOf) : undefined;
  startSession(chat, sessionId, role.name, task.parent);
  if (copy) log.post(sessionId, 'tutti', 'You edit a private copy, merged when you finish. Commands cannot run in it.');
  log.post(sessionId, 'parent', task.brief);

  const firstChange = log.state.journal.changes.length;
  const result = await startRun(chat, {
    sessionId,
    role,
    model: role.model,
    area: copy ?? parent.area,
    readOnly,
    signal,
  });

  await host.commands.settled();
  const edits = copy?.takeEdits() ?? [];
  const landed = log.state.journal.changes.slice(firstChange).filter((change) => change.sessionId === sessionId);
  const changed = new Set([...landed, ...edits].map(({ label }) => label));
  return {
    ...result,
    sessionId,
    edits,
    receipt: receiptOf(log.state.session(sessionId), result.outcome, [...changed]),
  };
}
