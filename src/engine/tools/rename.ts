import * as z from 'zod';
import { count } from '../../protocol/count';
import { defineTool, type Tool, type ToolOutput } from '../agent/run';
import { bareLines } from '../changes/lines';
import { rewriteFile } from '../changes/rewrite';
import { decodeText } from '../changes/text-file';
import { beforeStep } from '../hooks/around-calls';
import { INSTEAD, languageFor, positionOf } from '../language/asking';
import { permit } from '../permissions/permit';
import { Problem } from '../problem';
import { listOf } from '../wording';
import { draftEdit, readExisting } from './file-access';

const MOST_FILES = 1000;

const schema = z.strictObject({
  file_path: z.string().min(1),
  line: z.int().min(1),
  symbol: z.string().min(1).max(200),
  new_name: z.string().min(1).max(200),
});

export const rename: Tool<z.infer<typeof schema>> = defineTool({
  name: 'rename',
  description: "Rename the symbol on that line wherever it is used, through the editor's language server.",
  schema,
  effect: 'edit',
  rare: true,
  seesLandedEdits: true,
  subject: ({ symbol, new_name }) => `${symbol} → ${new_name}`,
  paths: ({ file_path }) => [{ path: file_path, use: 'read' }],

  async run(input, context) {
    const { run, callId } = context;
    const { line, symbol, new_name } = input;
    const changes = await languageFor(context).rename(await positionOf(context, line, symbol), new_name);
    if (!changes.length) throw new Problem(`No language server could rename it. ${INSTEAD}`);
    if (changes.length > MOST_FILES)
      throw new Problem(`That would change over ${MOST_FILES} files. Nothing was changed.`);
    // Only now is it known which files the call touches.
    const paths = changes.map(({ file }) => ({ path: file, use: 'write' as const }));
    const whole = { tool: { ...rename, paths: () => paths }, input };
    const { places } = await permit(run, callId, { ...whole, verdict: await beforeStep(run, callId, whole) });

    // All of it is worked out before any of it is drafted, since half a rename breaks the code.
    const edits = await Promise.all(
      places.map(async (place, index) => {
        const { before: seen = '', after: wanted = '' } = changes[index] ?? {};
        const before = await readExisting(context, place);
        const text = await decodeText(before.bytes, run.chat.encodingOf(place.file));
        if (bareLines(text.show(text.text)).join('\n') !== bareLines(seen).join('\n'))
          throw new Problem(
            `The editor's text of ${place.label} is not yet the file's. Nothing was changed; try again.`,
          );
        return { place, before, after: { ...before, bytes: rewriteFile(text, wanted) } };
      }),
    );
    const outputs: ToolOutput[] = [];
    for (const { place, before, after } of edits) outputs.push(await draftEdit(context, place, { before, after }));
    const labels = listOf(
      places.map(({ label }) => label),
      30,
    );
    return {
      text: `Renamed ${symbol} to ${new_name} in ${count(places.length, 'file')}: ${labels}.`,
      detail: outputs[0]?.detail,
      drafted: outputs.flatMap(({ drafted }) => drafted ?? []),
    };
  },
});
