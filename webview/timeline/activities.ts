import type { Activity, TraceStep } from '../../src/protocol/trace';

/** In the order of the legend. */
export const LEGEND: { activity: Activity; text: string }[] = [
  { activity: 'model', text: 'Model' },
  { activity: 'tool', text: 'Tools' },
  { activity: 'approval', text: 'Approval' },
  { activity: 'queue', text: 'Queue' },
  { activity: 'agents', text: 'Other agents' },
];

export const ICONS: Record<TraceStep['kind'], string> = {
  model: 'sparkle',
  tool: 'tools',
  approval: 'shield',
  queue: 'watch',
  agents: 'organization',
  message: 'mail',
  event: 'circle-small-filled',
};
