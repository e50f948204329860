import type { Call } from '../../protocol/replies';
import type { Run } from '../agent/run';
import { Problem } from '../problem';

/** For a command that had started when the host died. It may have acted, so only its agent can choose to repeat it. */
export function unknownOutcome({ chat, sessionId, area }: Run, { id }: Call): Problem | undefined {
  const step = chat.log.state.unfinished.steps.get(sessionId);
  if (!step?.started.has(id) || step.asking.has(id)) return undefined;
  const changes = area.isPrivate
    ? 'What it changed in your copy may be lost.'
    : 'What it changed may not be on record, and then cannot be reverted.';
  return new Problem(
    'The outcome is unknown: Tutti was interrupted during this call, and did not run it again. ' +
      `${changes} Check what it did before you repeat it.`,
  );
}
