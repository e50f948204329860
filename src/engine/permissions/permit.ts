import type { Approval } from '../../protocol/events';
import { type Rule, ruleText } from '../../protocol/permissions';
import type { PathUse, Run, Seat, Tool } from '../agent/run';
import { clip } from '../wording';
import type { Place } from '../work-area/paths';
import { Refusal } from './approvals';
import { judgeParts, type Setting } from './command-rules';
import { analyseCommand } from './commands/analyse';
import { type Analysis, isHarmless } from './commands/analysis';
import { disturbsWriters, lossOf, waitForWriters } from './git-commands';
import { familyOf, PathRules } from './path-rules';
import { allows, isPlanFile, PLANS_FOLDER } from './rights';
import { ALLOWED, NO_RULE, Rulebook, refusalOf, strictest, type Verdict } from './rulebook';

const MOST_REASONS = 5;
/** Their rules are about a role or a host, which is known only once they run. */
const JUDGED_LATER = ['task', 'web_fetch'];
const LEAVE_THE_MACHINE = ['web_fetch', 'web_search'];

export const RESTRICTED =
  'The editor is in Restricted Mode: nothing can be changed, run or fetched until the user trusts this folder.';

type HookVerdict = { action: 'allow' } | { action: 'ask'; reason: string };

export interface JudgedCall {
  tool: Tool;
  input: unknown;
  /** Rules that deny or ask still come before an `allow`. */
  verdict?: HookVerdict;
}

interface Permit {
  places: Place[];
  /** A command was allowed on the understanding that it runs in the sandbox. */
  confined: boolean;
  /** A command is known to change nothing. */
  harmless?: boolean;
}

interface CommandRequest {
  command: string;
  /** Absolute. */
  cwd: string;
  callId?: string;
  outsideSandbox?: boolean;
  /** The user allowed this very command beforehand. Denials still hold. */
  isApproved?: boolean;
  hook?: HookVerdict;
}

type Asked = Pick<Approval, 'callId' | 'kind' | 'subject' | 'offersSandbox'>;

/** Resolves a call's paths and gets whatever approval it needs, or throws a `Refusal`. */
export async function permit(run: Run, callId: string, { tool, input, verdict: hook }: JudgedCall): Promise<Permit> {
  const { paths } = run.chat.host;
  if (!allows(run.rights, tool)) throw new Refusal(`You do not have the right to use ${tool.name}.`);
  const uses = tool.paths?.(input) ?? [];
  const subject = tool.subject(input);

  if (tool.effect === 'command' && !tool.asks) {
    const folder = await paths.resolve(uses[0]?.path ?? '.');
    const isApproved = run.approvedChecks?.has(subject.trim()) && folder.file === paths.roots[0].path;
    const outsideSandbox = tool.leavesSandbox?.(input);
    const request = { command: subject, cwd: folder.file, callId, outsideSandbox, isApproved, hook };
    return { places: [folder], ...(await permitCommand(run, request)) };
  }
  const places: Place[] = [];
  for (const use of uses) places.push(await permitPath(run, callId, tool.name, use));
  const isJudgedByName = !uses.length && !JUDGED_LATER.includes(tool.name);
  await settle(run, { callId, kind: 'tool', subject: `${tool.name} ${subject}`.trim() }, () =>
    withHook(isJudgedByName ? [judgeTool(run, tool, subject)] : [], hook),
  );
  return { places, confined: false };
}

function judgeTool(run: Run, { name, asks }: Tool, subject: string): Verdict {
  if (familyOf(name)) return new PathRules(run, name).ofWorkspace();
  const offer: Rule = { tool: name, action: 'allow' };
  return new Rulebook(run).forText(name, subject, { action: asks ? 'ask' : 'allow', reason: NO_RULE, offer });
}

/** Whether a call of this tool could be allowed at all. One that could not is not offered. */
export function mayUse(seat: Seat, { name, effect, asks }: Tool): boolean {
  const isBeyondReading = effect === 'command' || effect === 'edit' || asks || LEAVE_THE_MACHINE.includes(name);
  if (isBeyondReading && seat.chat.host.ports.trust.isRestricted()) return false;
  return allows(seat.rights, { effect, asks }) && !new Rulebook(seat).deniesOutright(name, familyOf(name)?.[0]);
}

/** A hook may ask where nothing else would. Its `allow` settles only the asking that comes from the lack of a rule. */
function withHook(verdicts: Verdict[], hook: HookVerdict | undefined): Verdict[] {
  if (hook?.action === 'ask') return [...verdicts, hook];
  return hook ? verdicts.filter(({ reason }) => reason !== NO_RULE) : verdicts;
}

async function permitPath(run: Run, callId: string, tool: string, use: PathUse): Promise<Place> {
  const judge = (): ReturnType<PathRules['judge']> => new PathRules(run, tool).judge(use);
  const { place, verdict } = await judge();
  const relative = place.root && run.chat.host.paths.inside(place.root.path, place.file);
  if (use.use !== 'read' && run.rights === 'plan' && !isPlanFile(relative)) {
    throw new Refusal(`You may change only plan files, as ${PLANS_FOLDER}/NAME.md. Put this change into the plan.`);
  }
  if (verdict.action === 'allow') return place;
  const asked: Asked = { callId, kind: use.use === 'read' ? 'read' : 'write', subject: place.label };
  await settle(run, asked, async () => [(await judge()).verdict]);
  return place;
}

/** The one way that a command gets to run, whether a tool call, a check or a prompt's inline shell asks for it. */
export async function permitCommand(seat: Seat, request: CommandRequest): Promise<Omit<Permit, 'places'>> {
  const { chat, area } = seat;
  const { command, cwd, callId } = request;
  const label = chat.host.paths.label(cwd);
  const where = [label !== '.' && label, area.isPrivate && 'a private copy'].filter(Boolean).join(', in ');
  let judged = await judgeCommand(seat, request);
  const asked: Asked = { callId, kind: 'command', subject: command, offersSandbox: chat.sandbox.isWorthOffering() };
  let isStale = false;
  const judge = async (): Promise<Verdict[]> => {
    if (isStale) judged = await judgeCommand(seat, request);
    isStale = true;
    return withHook(judged.verdicts, request.hook);
  };
  // The wait comes first, so that the question names what would be lost once the others have finished.
  do {
    if (strictest(judged.verdicts).action !== 'deny' && disturbsWriters(seat, judged.analysis)) {
      await waitForWriters(seat, callId);
      isStale = true;
    }
    await settle(seat, asked, judge, where && `It runs in ${where}.`);
  } while (disturbsWriters(seat, judged.analysis));
  return { confined: judged.confined, harmless: isHarmless(judged.analysis) };
}

export async function judgeCommand(
  seat: Seat,
  { command, cwd, outsideSandbox, isApproved }: CommandRequest,
): Promise<{ verdicts: Verdict[]; confined: boolean; analysis: Analysis }> {
  if (seat.chat.host.ports.trust.isRestricted()) throw new Refusal(RESTRICTED);
  const analysis = await analyseCommand(seat, command, cwd);
  const beyondReading = seat.rights !== 'write' && analysis.parts.find((part) => !isHarmless({ parts: [part] }));
  if (beyondReading) {
    const { text, unclear } = beyondReading;
    const limit = 'You may run only commands that are known to just read, such as ls, rg and git log';
    const cause = `${limit}, and \`${clip(text, 120)}\` is not one. ${unclear ?? ''}`;
    throw new Refusal(`${cause.trim()} If it matters, name it in your report.`);
  }
  const hasSandbox = await seat.chat.sandbox.works();
  const confined = hasSandbox && !outsideSandbox;
  let setting: Setting = 'free';
  if (hasSandbox) setting = confined ? 'confined' : 'escaping';
  const verdicts = [
    (await new PathRules(seat).judge({ path: cwd, use: 'read' }, confined)).verdict,
    ...(await judgeParts(seat, analysis, setting)),
  ];
  const isSettled = isApproved && setting !== 'escaping';
  // No rule, and no approval given beforehand, knew what there would be to lose now.
  const losses = await Promise.all(analysis.parts.map((part) => lossOf(seat, part)));
  const warnings = losses.flatMap((reason): Verdict[] => (reason ? [{ action: 'ask', reason }] : []));
  const open = isSettled ? verdicts.filter(({ action }) => action === 'deny') : verdicts;
  return { verdicts: [...warnings, ...open], confined, analysis };
}

/** A `task` rule is about the role that is called. */
export function judgeTask(seat: Seat, role: string): Verdict {
  return new Rulebook(seat).forText('task', role, {
    ...ALLOWED,
    offer: { tool: 'task', pattern: role, action: 'allow' },
  });
}

/** Goes on, asks, or throws a `Refusal`. While the question waits it is judged again whenever the user allows more. */
export async function settle(
  { chat, sessionId, signal }: Seat,
  asked: Asked,
  judge: () => Verdict[] | Promise<Verdict[]>,
  remark = '',
): Promise<void> {
  const verdicts = await judge();
  const worst = strictest(verdicts);
  if (worst.action === 'deny') throw refusalOf(worst);
  if (worst.action === 'allow') return;

  const open = verdicts.filter(({ action }) => action === 'ask');
  const reasons = [...new Set(open.map(({ reason }) => reason))].slice(0, MOST_REASONS);
  // Rules that would leave it asking all the same are no help.
  const offers = open.every(({ offer }) => offer) ? open.flatMap(({ offer }) => offer ?? []) : [];
  const rules = [...new Map(offers.map((rule) => [ruleText(rule), rule])).values()];
  const question = { ...asked, sessionId, reason: [...reasons, remark].join(' ').trim(), rules };
  await chat.approvals.ask(question, signal, async () => strictest(await judge()).action === 'allow');
}
