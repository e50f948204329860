import type { Change, Verdict } from '../../protocol/changes';
import type { ChatEvent } from '../../protocol/events';
import { Problem } from '../problem';
import { partsOf } from './parts';

/** Changes that have not reached the workspace. Within a file, each starts where the one before it ends. */
export interface Preview {
  id: string;
  sessionId: string;
  changes: Change[];
  /** By part. A part that has none is open. */
  decisions: Map<string, { verdict: Verdict; reason?: string }>;
}

/** A chat's previews, derived from the log. */
export class Previews {
  readonly all = new Map<string, Preview>();

  apply(event: ChatEvent): void {
    switch (event.type) {
      case 'preview.opened':
        this.all.set(event.id, {
          id: event.id,
          sessionId: event.sessionId,
          changes: [...event.changes],
          decisions: new Map(),
        });
        break;
      case 'preview.revised':
        this.all.get(event.id)?.changes.push(event.change);
        break;
      case 'preview.decided':
        for (const part of event.parts) this.all.get(event.id)?.decisions.set(part, event);
        break;
      case 'preview.reopened': {
        const decisions = this.all.get(event.id)?.decisions;
        for (const [part, { verdict }] of decisions ?? []) if (verdict !== 'accepted') decisions?.delete(part);
        break;
      }
    }
  }

  named(id: string): Preview {
    const preview = this.all.get(id);
    if (!preview) throw new Problem(`This chat has no preview ${id}.`);
    return preview;
  }

  open(): Preview[] {
    return [...this.all.values()].filter(isOpen);
  }
}

export function openParts(preview: Preview, changes: readonly Change[] = preview.changes): string[] {
  return changes.flatMap(partsOf).filter((part) => !preview.decisions.has(part));
}

export function isOpen(preview: Preview): boolean {
  return openParts(preview).length > 0;
}

export function isReopenable(preview: Preview): boolean {
  return [...preview.decisions.values()].some(({ verdict }) => verdict !== 'accepted');
}

/** What has become of some of a preview's changes, taken together. */
export function verdictOf(preview: Preview, changes: readonly Change[]): Verdict | 'open' | 'partly' {
  const verdicts = new Set(changes.flatMap(partsOf).map((part) => preview.decisions.get(part)?.verdict ?? 'open'));
  if (verdicts.has('open')) return 'open';
  if (verdicts.size > 1 && verdicts.has('accepted')) return 'partly';
  return [...verdicts][0] ?? 'open';
}
