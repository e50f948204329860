import type { PathUse, Run } from '../agent/run';
import type { ValidCall } from '../agent/validate';
import type { Place } from '../work-area/paths';
import { Refusal } from './approvals';
import { controlsTools, holdsSecrets } from './sensitive';

/** Resolves a call's paths and gets whatever approval it needs, or throws a `Refusal`. */
export async function permit(run: Run, callId: string, { tool, input }: ValidCall): Promise<Place[]> {
  const { chat, sessionId, signal } = run;
  if (run.readOnly && (tool.effect === 'edit' || tool.effect === 'command')) throw new Refusal('You may only read.');

  const places: Place[] = [];
  for (const { path, use } of tool.paths?.(input) ?? []) {
    const place = await chat.host.paths.resolve(path, use !== 'unlink');
    const reason = reasonToAsk(run, place, use);
    const kind = use === 'read' ? 'read' : 'write';
    if (reason && tool.effect !== 'command') {
      await chat.approvals.ask({ sessionId, callId, kind, subject: place.label, reason }, signal);
    }
    places.push(place);
  }
  // A private copy refuses commands itself, and the user need not be asked first.
  if (tool.effect === 'command' && !run.area.isPrivate) {
    const [folder] = places;
    const reason = `A command needs approval${folder && folder.label !== '.' ? `; this one runs in ${folder.label}` : ''}.`;
    await chat.approvals.ask({ sessionId, callId, kind: 'command', subject: tool.subject(input), reason }, signal);
  }
  return places;
}

function reasonToAsk({ chat }: Run, { file, label, root }: Place, use: PathUse['use']): string | undefined {
  const isSavedOutput = chat.host.paths.inside(chat.log.store.blobs.pathOf(''), file) !== undefined;
  if (use === 'read' && isSavedOutput) return undefined;
  if (!root) return 'This path is outside the workspace.';
  if (holdsSecrets(label)) return 'This file may hold secrets.';
  if (use !== 'read' && controlsTools(label)) return 'This file configures git, Tutti or the editor.';
  return undefined;
}
