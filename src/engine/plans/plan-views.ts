import path from 'node:path';
import type { Change } from '../../protocol/changes';
import type { NodeView, PlanView } from '../../protocol/view';
import { partsOf } from '../changes/parts';
import { isOpen, type Preview } from '../changes/previews';
import type { ChatState } from '../session/state';
import { firstLine } from '../wording';
import type { Plan } from './plans';

export function planView(state: ChatState, plan: Plan): PlanView {
  const families = new Map(
    [...plan.progress].map(([id, { children }]) => [id, children.flatMap((child) => [...state.family(child)])]),
  );
  const authors = new Set([...families.values()].flat());
  const isOwn = ({ sessionId }: Change): boolean => authors.has(sessionId ?? '');
  const preview = [...state.previews.all.values()].findLast(
    (each) =>
      each.sessionId === plan.sessionId &&
      each.changes.some(isOwn) &&
      (isOpen(each) || state.shelf.get(plan.id) === each.id),
  );
  const nodes = plan.nodes.map(({ id, description, dependsOn, agent }): NodeView => {
    const { state: nodeState = 'blocked', children = [], result } = plan.progress.get(id) ?? {};
    const sessions = (families.get(id) ?? []).flatMap((sessionId) => state.sessions.get(sessionId) ?? []);
    const child = state.sessions.get(children.at(-1) ?? '');
    const cost = sessions.some((session) => session.cost === null)
      ? null
      : sessions.reduce((sum, each) => sum + (each.cost ?? 0), 0);
    const edited = child?.task.deeds.flatMap((deed) => (deed.kind === 'edit' ? path.basename(deed.file) : []));
    const files = child?.isAtWork ? [...new Set(edited)] : (child?.task.changed ?? []);
    return {
      id,
      title: firstLine(description),
      dependsOn,
      state: nodeState,
      childId: child?.id,
      agent: child?.agent ?? agent,
      cost,
      files,
      problem: nodeState === 'failed' && !child ? result : undefined,
    };
  });
  return {
    id: plan.id,
    running: plan.running,
    nodes,
    verify: plan.verify,
    verification: verificationOf(plan, preview),
    previewId: preview?.id,
  };
}

/** Verified only while each checked file is, or is proposed to be, exactly as it was checked. */
function verificationOf({ checked, written, running }: Plan, preview: Preview | undefined): PlanView['verification'] {
  if (!checked) return 'none';
  if (!checked.passed) return 'failed';
  const isAsChecked = ([file, blob]: [string, string | null]): boolean => {
    const proposed = preview?.changes.filter((change) => change.file === file) ?? [];
    const isUndecided = proposed.length > 0 && proposed.flatMap(partsOf).every((part) => !preview?.decisions.has(part));
    const hasSameBase = !written.has(file) || written.get(file) === (proposed[0]?.before?.blob ?? null);
    if (isUndecided) return hasSameBase && (proposed.at(-1)?.after?.blob ?? null) === blob;
    return written.has(file) ? written.get(file) === blob : checked.inWorkspace || running;
  };
  return Object.entries(checked.files).every(isAsChecked) ? 'passed' : 'stale';
}
