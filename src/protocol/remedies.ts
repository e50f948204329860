import type { Remedy } from './events';

/** What each one's button says. */
export const REMEDIES: Record<Remedy, string> = {
  connect: 'Connect a provider',
  setKey: 'Set API key',
  selectModel: 'Select model',
  retry: 'Try again',
  carryOn: 'Carry on',
  resume: 'Resume',
  openSettings: 'Open settings',
  newChat: 'New chat',
  cleanUp: 'Clean up storage',
};
