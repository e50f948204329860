import * as z from 'zod';
import { defineTool } from '../agent/run';
import { Problem } from '../problem';
import { draftEdit, placeOf, readExisting, requireRoomFor } from './file-access';

export const move = defineTool({
  name: 'move',
  description: 'Move or rename a file.',
  schema: z.strictObject({ file_path: z.string().min(1), new_path: z.string().min(1) }),
  effect: 'edit',
  subject: (input) => `${input.file_path} → ${input.new_path}`,
  paths: (input) => [
    { path: input.file_path, use: 'unlink' },
    { path: input.new_path, use: 'unlink' },
  ],

  async run(_input, context) {
    const [from, to] = [placeOf(context, 0), placeOf(context, 1)];
    const content = await readExisting(context, from);
    if (await context.draft.info(to.file))
      throw new Problem(`${to.label} exists. Name a new file, or delete that one first.`);
    await requireRoomFor(context, to);
    await draftEdit(context, to, { before: null, after: content });
    await draftEdit(context, from, { before: content, after: null });
    const seen = context.seen(from.file);
    return {
      text: `Moved ${from.label} to ${to.label}.`,
      detail: { kind: 'edit', file: to.file, added: 0, removed: 0, diff: '' },
      drafted: [from, to].map(({ file }) => ({ file, sessionId: context.run.sessionId })),
      saw: seen && { ...seen, file: to.file },
    };
  },
});
