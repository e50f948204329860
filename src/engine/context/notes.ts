import type { Run } from '../agent/run';
import { NOTES_CHANNEL, type Note } from '../session/notes';
import { defused } from '../wording';
import { boundOutput } from './truncate';

export function showNotes(notes: readonly Note[]): string {
  const lines = notes.map(({ text }) => `- ${defused(text).replaceAll('\n', '\n  ')}`);
  return ["Working notes, in the agents' own words:", ...lines].join('\n');
}

/** Sends an agent the notes that it has inherited, or that have come up from its tasks, since its last step. */
export function shareNotes(run: Run): void {
  const { log } = run.chat;
  const notes = log.state.notes.newTo(run.sessionId);
  if (!notes.length) return;
  const text = boundOutput(showNotes(notes), run);
  log.send({ from: 'tutti', to: [run.sessionId], channel: NOTES_CHANNEL, intent: 'note', text });
}
