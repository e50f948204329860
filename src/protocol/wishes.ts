import type { Approval } from './events';

/** What follows the name of the agent who asks. */
export const WISHES: Record<Approval['kind'], string> = {
  command: 'wants to run',
  read: 'wants to read',
  write: 'wants to change',
  checks: 'wants to check its plan with',
  tool: 'wants to call',
  task: 'wants to give a task to',
  web: 'wants to fetch',
  connect: 'wants to connect to',
  budget: 'has reached a budget',
  question: 'asks',
  memory: 'wants to change its memory',
};
