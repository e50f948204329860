import * as z from 'zod';
import { defineTool } from '../agent/run';
import { decodeText } from '../changes/text-file';
import { Problem } from '../problem';
import { draftEdit, hasClippedLine, placeOf, readExisting, sighting, sightingAfterEdit } from './file-access';

export const notebook = defineTool({
  name: 'notebook',
  description: 'Replace, insert or delete a whole .ipynb cell, counted from 1. edit works within a cell.',
  schema: z.strictObject({
    file_path: z.string().min(1),
    cell: z.int().min(1),
    action: z.enum(['replace', 'insert_code', 'insert_markdown', 'delete']),
    source: z.string().optional(),
  }),
  effect: 'edit',
  rare: true,
  subject: (input) => `${input.file_path}, cell ${input.cell}`,
  paths: (input) => [{ path: input.file_path, use: 'write' }],

  async run({ cell, action, source }, context) {
    const place = placeOf(context);
    const before = await readExisting(context, place);
    if (source === undefined && action !== 'delete') throw new Problem(`${action} needs a source.`);
    // A number means nothing in a notebook whose cells have changed since.
    const seen = context.seen(place.file);
    if (!seen?.whole || seen.blob !== sighting(context, place, before.bytes).blob) {
      throw new Problem(`Read all of ${place.label} first: you have not seen its cells as they now are.`);
    }
    const file = await decodeText(before.bytes, 'utf8');
    file.check(source ?? '');
    const { editCell, sourceOf } = await import('../changes/notebook');
    if (action === 'replace' && hasClippedLine(sourceOf(file.text, cell))) {
      throw new Problem(`Cell ${cell} has lines too long for read to show, and their ends would be lost. Use edit.`);
    }
    const type = action === 'insert_code' ? 'code' : 'markdown';
    const step = action === 'replace' || action === 'delete' ? action : 'insert';
    const bytes = file.encode(editCell(file.text, cell, { action: step, type, source: source ?? '' }));
    const saw = sightingAfterEdit(context, place, before.bytes, bytes);
    const output = await draftEdit(context, place, { before, after: { ...before, bytes } });
    const renumbered = step === 'replace' ? '' : ' The cells after it have new numbers.';
    return { ...output, text: `Changed cell ${cell} of ${place.label}.${renumbered}`, saw };
  },
});
