import * as z from 'zod';
import { defineTool } from '../agent/run';
import { draftEdit, placeOf, readExisting } from './file-access';

export const deleteFile = defineTool({
  name: 'delete',
  description: 'Delete a file.',
  schema: z.strictObject({ file_path: z.string().min(1) }),
  effect: 'edit',
  subject: (input) => input.file_path,
  paths: (input) => [{ path: input.file_path, use: 'unlink' }],

  async run(_input, context) {
    const place = placeOf(context);
    const output = await draftEdit(context, place, { before: await readExisting(context, place), after: null });
    return { ...output, text: `Deleted ${place.label}.` };
  },
});
