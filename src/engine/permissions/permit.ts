import type { PathUse, Run } from '../agent/run';
import type { ValidCall } from '../agent/validate';
import type { Place } from '../work-area/paths';
import { Refusal } from './approvals';
import { allows, isPlanFile, PLANS_FOLDER } from './rights';
import { controlsTools, holdsSecrets } from './sensitive';

/** Resolves a call's paths and gets whatever approval it needs, or throws a `Refusal`. */
export async function permit(run: Run, callId: string, { tool, input }: ValidCall): Promise<Place[]> {
  const { chat, sessionId, signal } = run;
  if (!allows(run.rights, tool.effect)) throw new Refusal(`You do not have the right to use ${tool.name}.`);

  const places: Place[] = [];
  for (const { path, use } of tool.paths?.(input) ?? []) {
    const place = await chat.host.paths.resolve(path, use !== 'unlink');
    if (use !== 'read' && run.rights === 'plan' && !holdsPlan(run, place)) {
      throw new Refusal(`You may change only plan files, as ${PLANS_FOLDER}/NAME.md. Put this change into the plan.`);
    }
    const reason = reasonToAsk(run, place, use);
    const kind = use === 'read' ? 'read' : 'write';
    if (reason && tool.effect !== 'command') {
      await chat.approvals.ask({ sessionId, callId, kind, subject: place.label, reason }, signal);
    }
    places.push(place);
  }
  const command = tool.effect === 'command' ? tool.subject(input) : undefined;
  const isApprovedCheck =
    run.approvedChecks?.has(command?.trim() ?? '') && places[0]?.file === chat.host.paths.roots[0].path;
  if (command !== undefined && !isApprovedCheck) {
    const [folder] = places;
    const where = [folder && folder.label !== '.' && folder.label, run.area.isPrivate && 'a private copy'].filter(
      Boolean,
    );
    const reason = `A command needs approval${where.length ? `; this one runs in ${where.join(', in ')}` : ''}.`;
    await chat.approvals.ask({ sessionId, callId, kind: 'command', subject: command, reason }, signal);
  }
  return places;
}

function holdsPlan({ chat }: Run, { root, file }: Place): boolean {
  return root !== undefined && isPlanFile(chat.host.paths.inside(root.path, file));
}

function reasonToAsk(run: Run, place: Place, use: PathUse['use']): string | undefined {
  const { chat } = run;
  const isSavedOutput = chat.host.paths.inside(chat.log.store.blobs.pathOf(''), place.file) !== undefined;
  if (use === 'read' && isSavedOutput) return undefined;
  if (!place.root) return 'This path is outside the workspace.';
  if (holdsSecrets(place.label)) return 'This file may hold secrets.';
  if (use !== 'read' && controlsTools(place.label) && !holdsPlan(run, place))
    return 'This file configures git, Tutti or the editor.';
  return undefined;
}
