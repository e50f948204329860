import type { Change, Scope } from '../../protocol/changes';
import type { ChatState } from '../session/state';
import { partsOf } from './parts';

/** The parts of these changes that a scope means, among those that are `eligible`. */
export function partsIn(
  state: ChatState,
  changes: readonly Change[],
  scope: Scope,
  eligible: (part: string) => boolean,
): Set<string> {
  const named = scope.kind === 'parts' ? new Set(scope.parts) : undefined;
  const parts = changes.filter(changeFilter(state, scope)).flatMap(partsOf);
  return new Set(parts.filter((part) => eligible(part) && (named?.has(part) ?? true)));
}

export function changesWith(changes: readonly Change[], parts: ReadonlySet<string>): Change[] {
  return changes.filter((change) => partsOf(change).some((part) => parts.has(part)));
}

function changeFilter(state: ChatState, scope: Scope): (change: Change) => boolean {
  switch (scope.kind) {
    case 'all':
    case 'parts':
      return () => true;
    case 'file':
      return (change) => change.file === scope.file;
    case 'request':
      return (change) => change.requestId === scope.requestId;
    case 'since': {
      const first = state.requests.indexOf(scope.requestId);
      const requests = new Set(first < 0 ? [] : state.requests.slice(first));
      return (change) => requests.has(change.requestId);
    }
    case 'agent': {
      const family = state.family(scope.sessionId);
      return (change) => change.sessionId !== null && family.has(change.sessionId);
    }
  }
}
