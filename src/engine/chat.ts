import type { EditingMode } from '../protocol/changes';
import { type Chip, type Draft, MOST_CHIPS } from '../protocol/chips';
import { count } from '../protocol/count';
import { LOG_VERSION } from '../protocol/events';
import { draftOf } from '../protocol/mentions';
import type { Effort } from '../protocol/models';
import { MAX_PROMPT_CHARACTERS } from '../protocol/panel';
import type { ChatStatus } from '../protocol/view';
import { runAgent } from './agent/loop';
import type { ChatParts, RunResult } from './agent/run';
import { attach, hasAnythingToAttach } from './attach/attach';
import { Pending } from './changes/pending';
import { Review } from './changes/review';
import { Undo } from './changes/undo';
import { Writer } from './changes/writer';
import { type Offers, offersOf } from './chat-offers';
import type { Host } from './host';
import { Lead } from './lead';
import { Approvals } from './permissions/approvals';
import { PathRules } from './permissions/path-rules';
import { type MergedCopy, openMergedCopy } from './plans/merged-copy';
import { cancelNode, checkAgain, retryNode } from './plans/steering';
import { Problem } from './problem';
import { Queue } from './queue';
import { moveOn } from './resume/moving-on';
import { DEFAULT_LEAD, leadNamed, leads } from './roles/roles';
import { ChatLog } from './session/log';
import { summarise } from './session/summary';
import { asRequested } from './setup/commands';
import { warnOfIdleRules } from './setup/idle-rules';
import { Jobs } from './shell/jobs';
import { Sandbox } from './shell/sandbox';
import { Stop } from './stopping';
import { Budgets } from './team/budgets';
import { startSession } from './team/spawn';
import { Tree } from './team/tree';
import { Workspace } from './work-area/workspace';

export interface ChatChoices {
  mode?: EditingMode;
  model?: string;
  effort?: Effort;
  lead?: string;
  sandbox?: boolean;
}

/** One conversation between the user and a lead, with the lead's team and all that they change. */
export class Chat {
  readonly log: ChatLog;
  readonly approvals: Approvals;
  readonly review: Review;
  readonly pending: Pending;
  readonly undo: Undo;
  readonly jobs: Jobs;
  readonly queue: Queue;
  private readonly writer: Writer;
  private readonly workspace: Workspace;
  private readonly parts: ChatParts;
  private readonly lead: Lead;
  /** Choices made before the first request, when the chat is not on disk yet. */
  private firstChoices: ChatChoices = {};

  constructor(
    readonly id: string,
    private readonly host: Host,
  ) {
    const store = host.ports.storage.open(id, (problem) => this.parts.tree.abortAll(problem));
    const log: ChatLog = new ChatLog(id, store, () => store.saveSummary(summarise(log.state)));
    const writer = new Writer(host, log);
    const review = new Review(host, log, writer);
    const approvals = new Approvals(log, host.unattended, host.ports.savedRules);
    const budgets = new Budgets(log, approvals, () => host.ports.settings());
    const tree = new Tree(log, (ended) => this.lead.wakeIfThereIsMail(ended));
    const encodingOf = (file: string): string => host.ports.files.encodingOf(file);
    this.log = log;
    this.writer = writer;
    this.review = review;
    this.approvals = approvals;
    this.pending = new Pending(host, log);
    this.undo = new Undo(host, log, writer);
    this.workspace = new Workspace({ host, log, writer, review, mode: () => this.choices().mode });
    const jobs = new Jobs(log);
    const sandbox = new Sandbox(host.ports, log, () => this.chosen.sandbox);
    this.jobs = jobs;
    this.queue = new Queue(log, this);
    this.parts = {
      host,
      log,
      review,
      approvals,
      budgets,
      tree,
      jobs,
      sandbox,
      workspace: this.workspace,
      encodingOf,
      asRequested: (role, messageId) => asRequested(this.parts, role, messageId),
      run: runAgent,
    };
    this.lead = new Lead(this.parts, this.workspace, () => this.choices());
  }

  /** Whether this host has any of the chat's agents at work. */
  get busy(): boolean {
    return this.parts.tree.busy;
  }

  get isEmpty(): boolean {
    return this.log.events.length === 0;
  }

  /** Whether Stop has anything to end. */
  get isActive(): boolean {
    return this.busy || this.jobs.running().length > 0;
  }

  private get chosen(): ChatChoices {
    return this.isEmpty ? this.firstChoices : this.log.state.configured;
  }

  /** The model is empty until a provider is connected, and the effort is missing until the user picks one. */
  choices(): Pick<ChatStatus, 'lead' | 'model' | 'effort' | 'mode'> {
    const { chosen } = this;
    if (chosen.lead && chosen.model && chosen.mode)
      return { lead: chosen.lead, model: chosen.model, effort: chosen.effort, mode: chosen.mode };
    const settings = this.host.ports.settings();
    const lead = chosen.lead ?? leads(settings)[0]?.name ?? DEFAULT_LEAD;
    return {
      lead,
      model: chosen.model ?? this.usualModelOf(lead),
      effort: chosen.effort,
      mode: chosen.mode ?? settings.editingMode,
    };
  }

  offers(): Offers {
    return offersOf(this.parts, this.choices());
  }

  /** What the lead may read. Unlike its seat, this needs no model. */
  pathRules(): PathRules {
    const role = leadNamed(this.choices().lead, this.host.ports.settings());
    return new PathRules({ chat: this.parts, role, area: this.workspace, signal: this.parts.tree.signal }, 'read');
  }

  /** A new lead or model takes over from the next run. A new lead brings its own model, unless the user picked one. */
  async configure({ lead: name, model: picked, effort, mode, sandbox }: ChatChoices): Promise<void> {
    const lead = name && leadNamed(name, this.host.ports.settings()).name;
    const present = lead && !this.isEmpty ? this.choices() : undefined;
    const model =
      picked ??
      (lead && present && present.model === this.usualModelOf(present.lead) ? this.usualModelOf(lead) : undefined);
    const choices: ChatChoices = {
      ...(mode && { mode }),
      ...(model && { model }),
      ...(effort && { effort }),
      ...(lead && { lead }),
    };
    if (sandbox !== undefined) choices.sandbox = sandbox;
    if (model) this.host.models.provider(model);
    if (this.isEmpty) Object.assign(this.firstChoices, choices);
    else if (Object.keys(choices).length)
      await this.log.hold(() => this.log.append({ type: 'chat.configured', ...choices }));
    if (sandbox) await this.approvals.releaseCovered();
  }

  /** Resolves when the lead, or the specialist that the text addresses, has answered. Background tasks may go on. */
  async send(text: string, chips: readonly Chip[] = [], { isSetupFresh = false } = {}): Promise<RunResult> {
    checkMessage(text, chips);
    const { log, host, id } = this;
    const { tree } = this.parts;
    if (tree.signal.aborted) await tree.idle();
    if (!isSetupFresh) host.ports.setup.refresh();
    if (!this.choices().model) throw host.models.noModel();
    const [isCompact, focus = ''] = /^\s*\/compact(?:\s+(.*))?$/is.exec(text) ?? [];
    if (isCompact && this.isEmpty) throw new Problem('There is nothing to compact yet.');
    return log.hold(async () => {
      if (!tree.busy) moveOn(this.parts);
      if (isCompact) return this.lead.compact(focus.trim());
      const choices = this.choices();
      const { name } = leadNamed(choices.lead, host.ports.settings());
      if (this.isEmpty) {
        log.append({ type: 'chat.created', version: LOG_VERSION, roots: host.ports.roots.map(({ path }) => path) });
      }
      if (!log.state.configured.mode) log.append({ type: 'chat.configured', ...this.firstChoices, ...choices });
      if (!log.state.sessions.has(id)) startSession(this.parts, id, name);
      warnOfIdleRules(this.parts);
      const preparing = tree.busy ? undefined : this.writer.recover().then(() => this.workspace.adoptBranches());
      const [result] = await Promise.all([this.lead.request(text, chips), preparing]);
      return result;
    });
  }

  /** Carries on a run that was interrupted, and resolves when the whole tree is done. */
  resume(): Promise<RunResult> {
    const { log, host } = this;
    host.ports.setup.refresh();
    return log.hold(async () => {
      await this.writer.recover();
      if (this.busy || !log.state.wasInterrupted) throw new Problem('This chat has no interrupted run to resume.');
      // Without a key, every task that was under way would fail.
      const obstacle = host.models.provider(this.choices().model).obstacle();
      if (obstacle) throw new Problem(obstacle.message, obstacle.remedy);
      await Promise.all([this.lead.resume(), this.workspace.adoptBranches()]);
      return this.finished();
    });
  }

  /** Sends a message once the work under way is done. */
  async sendLater(text: string, chips: Chip[] = []): Promise<void> {
    checkMessage(text, chips);
    await (this.busy ? this.queue.add({ text, chips }) : this.send(text, chips));
  }

  /** Resolves when the whole tree is done, with how the lead ended last. */
  async finished(): Promise<RunResult> {
    await this.parts.tree.idle();
    const stopped = this.parts.tree.stoppedWith;
    return stopped ? { ...this.lead.lastResult, outcome: stopped, failure: undefined } : this.lead.lastResult;
  }

  /** Ends every request, command, job and question of the tree. `interrupted` is for a host that is closing. */
  async stop(outcome: Stop['outcome'] = 'cancelled'): Promise<void> {
    await Promise.all([this.parts.tree.stopAll(outcome), this.jobs.stop()]);
  }

  /** Stops one child, and all beneath it. Its parent is told, and goes on. */
  stopAgent(sessionId: string): Promise<void> {
    return sessionId === this.id
      ? this.stop()
      : this.parts.tree.stop(sessionId, new Stop('cancelled', 'The user stopped it.'));
  }

  /** A child at work reads this at its next step. */
  async steer(sessionId: string, text: string, chips: readonly Chip[] = []): Promise<void> {
    checkMessage(text, chips);
    const { tree } = this.parts;
    const attached = hasAnythingToAttach(text, chips)
      ? await this.log.hold(() => attach(this.lead.seat(tree.signal), text, chips))
      : undefined;
    const { status, agent, parentId } = this.log.state.session(sessionId);
    if (!parentId || status !== 'running' || !tree.has(sessionId)) {
      throw new Problem(`The ${agent} is no longer at work. Tell the lead instead.`);
    }
    this.log.send({ from: 'user', to: [sessionId], intent: 'brief', text, attached });
  }

  /** Hands the planner's plan to the foreman. */
  async startPlan(): Promise<RunResult> {
    const { planFile } = this.offers();
    if (!planFile) throw new Problem('There is no plan to start. Pick the planner as the lead, and ask it for one.');
    if (this.busy) throw new Problem('Wait for the planner to finish, or stop it.');
    await this.configure({ lead: 'foreman' });
    return this.send(`Carry out the plan in ${planFile.label}, as that file now stands.`);
  }

  cancelNode(planId: string, nodeId: string): Promise<void> {
    return cancelNode(this.parts, planId, nodeId);
  }

  async retryNode(planId: string, nodeId: string): Promise<void> {
    if (!(await retryNode(this.parts, planId, nodeId))) await this.send(`Retry the task "${nodeId}" of ${planId}.`);
  }

  openMergedCopy(previewId: string): Promise<MergedCopy> {
    return openMergedCopy(this.parts, this.workspace, previewId);
  }

  async checkAgain(planId: string): Promise<void> {
    const { tree } = this.parts;
    if (this.busy) throw new Problem('Wait for the agents to finish: the check runs on your files.');
    await tree.grow(planId, tree.signal, (signal) => checkAgain(this.lead.seat(signal), planId));
  }

  /** Makes the lead forget a request and all that followed. Files stay as they are. */
  rewind(requestId: string): Promise<void> {
    if (this.busy) throw new Problem('Stop the chat before you rewind it.');
    return this.log.hold(() => {
      this.requestText(requestId);
      moveOn(this.parts);
      this.log.append({ type: 'chat.rewound', requestId });
      this.log.note(this.id, 'The user rewound this chat. Files may have changed since you last saw them.');
    });
  }

  requestText(requestId: string): string {
    return this.requestDraft(requestId).text;
  }

  /** A request as it was in the composer. */
  requestDraft(requestId: string): Draft {
    const posted = this.log.events.find((event) => event.type === 'inbox.posted' && event.id === requestId);
    if (posted?.type !== 'inbox.posted' || !this.log.state.shownRequests.includes(requestId)) {
      throw new Problem(`This chat has no request ${requestId}.`);
    }
    return draftOf(posted);
  }

  private usualModelOf(lead: string): string {
    const settings = this.host.ports.settings();
    const role = leads(settings).find(({ name }) => name === lead) ?? leadNamed(DEFAULT_LEAD, settings);
    return this.host.models.firstRoute(role)?.model ?? '';
  }
}

function checkMessage(text: string, chips: readonly Chip[]): void {
  if (chips.length > MOST_CHIPS)
    throw new Problem(`A message can have ${count(MOST_CHIPS, 'attachment')}. Remove some.`);
  if (!text.trim()) throw new Problem('The message is empty. Say what you would like done.');
  if (text.length > MAX_PROMPT_CHARACTERS) {
    const limit = count(MAX_PROMPT_CHARACTERS, 'character');
    throw new Problem(`A message can have ${limit}. Put the text in a file, and name the file instead.`);
  }
}
