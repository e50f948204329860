import * as z from 'zod';
import { defineTool } from '../agent/run';
import { showNotes } from '../context/notes';
import { Problem } from '../problem';
import { firstLine } from '../wording';

const MOST_OWN_NOTES = 50;

export const notes = defineTool({
  name: 'notes',
  description:
    'Add a working note to your task, or with no text list the notes. A note outlasts compaction, is given to the ' +
    'tasks that you start, and goes to your parent if you succeed.',
  schema: z.strictObject({ text: z.string().trim().min(1).max(2000).optional() }),
  effect: 'read',
  rare: true,
  subject: ({ text = '' }) => firstLine(text),

  async run({ text }, { run: { chat, sessionId } }) {
    const all = chat.log.state.notes;
    if (!text) {
      const visible = all.visibleTo(sessionId);
      return { text: visible.length ? showNotes(visible) : 'There are no notes.' };
    }
    if (all.of(sessionId).filter(({ author }) => author === sessionId).length >= MOST_OWN_NOTES)
      throw new Problem(`This task has its ${MOST_OWN_NOTES} notes. Put the rest in your answer.`);
    chat.log.append({ type: 'note.written', sessionId, text });
    return { text: 'Noted.' };
  },
});
