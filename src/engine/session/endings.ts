import type { Outcome } from '../../protocol/events';

/** What both hosts tell the user of a lead's run that ended early and has no failure to show. */
export const ENDINGS: Partial<Record<Outcome, string>> = {
  cancelled: 'Stopped.',
  loop: 'The agent kept repeating itself, and was ended.',
  blocked: 'The agent ended with open items that it cannot do alone.',
  step_limit: 'The agent reached its step limit.',
};
