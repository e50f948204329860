import { setMaxListeners } from 'node:events';
import type { EditingMode } from '../protocol/changes';
import { LOG_VERSION } from '../protocol/events';
import { MAX_PROMPT_CHARACTERS } from '../protocol/panel';
import type { ChatStatus } from '../protocol/view';
import type { ChatParts, RunResult } from './agent/run';
import { Pending } from './changes/pending';
import { Review } from './changes/review';
import { Undo } from './changes/undo';
import { Writer } from './changes/writer';
import type { Host } from './host';
import { resolveModel } from './models/catalogue';
import { Approvals } from './permissions/approvals';
import { Problem } from './problem';
import { DEFAULT_LEAD, leadNamed } from './roles/roles';
import { ChatLog } from './session/log';
import { summarise } from './session/summary';
import { Stop } from './stopping';
import { startRun, startSession } from './team/spawn';
import { count } from './wording';
import { Workspace } from './work-area/workspace';

export interface ChatChoices {
  mode?: EditingMode;
  model?: string;
  lead?: string;
}

/** One conversation between the user and a lead, with the lead's team and all that they change. */
export class Chat {
  readonly log: ChatLog;
  readonly approvals: Approvals;
  readonly review: Review;
  readonly pending: Pending;
  readonly undo: Undo;
  private readonly writer: Writer;
  private readonly workspace: Workspace;
  private readonly parts: ChatParts;
  /** Choices made before the first request, when the chat is not on disk yet. */
  private firstChoices: ChatChoices = {};
  private active?: { controller: AbortController; result: Promise<RunResult> };

  constructor(
    readonly id: string,
    private readonly host: Host,
  ) {
    const store = host.ports.storage.open(id);
    const log: ChatLog = new ChatLog(id, store, () => store.saveSummary(summarise(log.state)));
    this.log = log;
    this.writer = new Writer(host, log);
    this.approvals = new Approvals(log, host.unattended);
    this.review = new Review(host, log, this.writer);
    this.pending = new Pending(host, log);
    this.undo = new Undo(host, log, this.writer);
    const { writer, review, approvals } = this;
    this.workspace = new Workspace({ host, log, writer, review, mode: () => this.choices().mode });
    this.parts = { host, log, review, approvals, encodingOf: (file) => host.ports.files.encodingOf(file) };
  }

  /** Whether this host is running the chat. */
  get busy(): boolean {
    return this.active !== undefined;
  }

  get isEmpty(): boolean {
    return this.log.events.length === 0;
  }

  choices(): Pick<ChatStatus, 'lead' | 'model' | 'mode'> {
    const { lead = DEFAULT_LEAD, model, mode } = this.isEmpty ? this.firstChoices : this.log.state.configured;
    if (model && mode) return { lead, model, mode };
    const settings = this.host.ports.settings();
    const usualModel = settings.roles[lead]?.model ?? settings.model ?? leadNamed(lead, settings).model;
    return { lead, model: model ?? usualModel, mode: mode ?? settings.editingMode };
  }

  /** A new lead or model takes over from the next run. */
  async configure({ lead, model, mode }: ChatChoices): Promise<void> {
    const choices: ChatChoices = {
      ...(mode && { mode }),
      ...(model && { model }),
      ...(lead && { lead: leadNamed(lead, this.host.ports.settings()).name }),
    };
    if (model) resolveModel(model, this.host.ports.providers);
    if (this.isEmpty) Object.assign(this.firstChoices, choices);
    else if (lead || model || mode) await this.log.hold(() => this.log.append({ type: 'chat.configured', ...choices }));
  }

  /** Resolves when the lead has finished. During a run, the lead reads the message at its next step. */
  async send(text: string): Promise<RunResult> {
    if (!text.trim()) throw new Problem('The message is empty. Say what you would like done.');
    if (text.length > MAX_PROMPT_CHARACTERS) {
      const limit = count(MAX_PROMPT_CHARACTERS, 'character');
      throw new Problem(`A message can have ${limit}. Put the text in a file, and name the file instead.`);
    }
    while (this.active) {
      const { controller, result } = this.active;
      if (!controller.signal.aborted && this.log.state.sessions.get(this.id)?.status === 'running') {
        this.log.post(this.id, 'user', text);
        return result;
      }
      await result.catch(() => {});
    }
    const controller = new AbortController();
    // Every agent, request and command of the tree listens to this one signal.
    setMaxListeners(0, controller.signal);
    const result = this.log
      .hold(() => this.lead(text, controller.signal))
      .finally(() => {
        this.active = undefined;
      });
    this.active = { controller, result };
    return result;
  }

  /** Ends every request, command and question of the tree. `interrupted` is for a host that is closing. */
  async stop(outcome: Stop['outcome'] = 'cancelled'): Promise<void> {
    this.active?.controller.abort(new Stop(outcome));
    await this.active?.result.catch(() => {});
  }

  /** Makes the lead forget a request and all that followed. Files stay as they are. */
  rewind(requestId: string): Promise<void> {
    if (this.busy) throw new Problem('Stop the chat before you rewind it.');
    return this.log.hold(() => {
      this.requestText(requestId);
      this.log.append({ type: 'chat.rewound', requestId });
      this.log.post(this.id, 'tutti', 'The user rewound this chat. Files may have changed since you last saw them.');
    });
  }

  requestText(requestId: string): string {
    const posted = this.log.events.find((event) => event.type === 'inbox.posted' && event.id === requestId);
    if (posted?.type !== 'inbox.posted' || !this.log.state.shownRequests.includes(requestId)) {
      throw new Problem(`This chat has no request ${requestId}.`);
    }
    return posted.text;
  }

  private async lead(text: string, signal: AbortSignal): Promise<RunResult> {
    const { log, host, id } = this;
    const choices = this.choices();
    const role = leadNamed(choices.lead, host.ports.settings());
    if (this.isEmpty) {
      log.append({ type: 'chat.created', version: LOG_VERSION, roots: host.ports.roots.map(({ path }) => path) });
      log.append({ type: 'chat.configured', ...choices });
    }
    if (!log.state.sessions.has(id)) startSession(this.parts, id, role.name);
    log.post(id, 'user', text);
    await this.writer.recover();
    await this.workspace.adoptBranches();
    const { model } = choices;
    const result = await startRun(this.parts, {
      sessionId: id,
      role,
      model,
      area: this.workspace,
      readOnly: role.readOnly,
      signal,
    });
    // The last command's changes belong to this run.
    await this.workspace.scanned;
    return result;
  }
}
