import * as z from 'zod';
import { defineTool } from '../agent/run';
import { replaceIn } from '../changes/replace';
import { Problem } from '../problem';
import { draftEdit, placeOf, readExisting, requireText, sightingAfterEdit } from './file-access';

export const edit = defineTool({
  name: 'edit',
  description:
    'Replace old_string, copied from the file without line numbers. It must match one place unless replace_all. ' +
    'Shows the changed lines, so there is no need to read again.',
  schema: z.strictObject({
    file_path: z.string().min(1),
    old_string: z.string().min(1, 'cannot be empty; use write to make a file'),
    new_string: z.string(),
    replace_all: z.boolean().optional(),
  }),
  effect: 'edit',
  subject: (input) => input.file_path,
  paths: (input) => [{ path: input.file_path, use: 'write' }],

  async run(input, context) {
    const place = placeOf(context);
    const before = await readExisting(context, place);
    requireText(context, place, before);
    const replacement = { find: input.old_string, replace: input.new_string, all: input.replace_all ?? false };
    const bytes = await replaceIn(place.file, before.bytes, context.run.chat.encodingOf(place.file), replacement);
    if (bytes.equals(before.bytes))
      throw new Problem(`That leaves ${place.label} as it is: it already has the new text.`);
    const saw = sightingAfterEdit(context, place, before.bytes, bytes);
    const output = await draftEdit(context, place, {
      before,
      after: { ...before, bytes },
      replacements: [replacement],
    });
    return { ...output, text: `Edited ${place.label}:\n${output.text}`, saw };
  },
});
