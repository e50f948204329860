import * as z from 'zod';
import type { SourceLine } from '../../protocol/language';
import { defineTool, type ToolContext } from '../agent/run';
import { INSTEAD, languageFor, positionOf } from '../language/asking';
import { listDiagnostics } from '../language/new-errors';
import { PathRules } from '../permissions/path-rules';
import { Problem } from '../problem';
import { clip } from '../wording';
import { placeOf, readExisting } from './file-access';

const MOST_ROWS = 100;
const WAIT_MS = 15_000;

export const language = defineTool({
  name: 'language',
  description:
    "Ask the editor's language servers. definition, references and hover need file_path, line and the symbol on that " +
    'line. symbols outlines file_path, or finds symbol in the workspace. diagnostics checks file_path, or lists the ' +
    "editor's known problems.",
  schema: z.strictObject({
    action: z.enum(['diagnostics', 'definition', 'references', 'hover', 'symbols']),
    file_path: z.string().min(1).optional(),
    line: z.int().min(1).optional(),
    symbol: z.string().min(1).max(200).optional(),
  }),
  effect: 'read',
  rare: true,
  seesLandedEdits: true,
  subject: ({ action, symbol, file_path }) => [action, symbol, file_path].filter(Boolean).join(' '),
  paths: ({ file_path }) => (file_path ? [{ path: file_path, use: 'read' }] : []),

  async run({ action, file_path, line, symbol }, context) {
    const servers = languageFor(context);
    if (file_path) await readExisting(context, placeOf(context));
    const file = file_path && placeOf(context).file;
    if (action === 'diagnostics') return { text: await diagnostics(context, file) };
    if (action === 'symbols') {
      if (!file && !symbol) throw new Problem('Give file_path or symbol.');
      return { text: listed(context, await (file ? servers.outline(file) : servers.findSymbol(symbol ?? ''))) };
    }
    const position = await positionOf(context, line, symbol);
    if (action !== 'hover') return { text: listed(context, await servers.locate(action, position)) };
    return { text: clip(await servers.hover(position), 4000) || listed(context, []) };
  },
});

async function diagnostics(context: ToolContext, file?: string): Promise<string> {
  const { paths } = context.run.chat.host;
  const answers = await languageFor(context).diagnose(file ? [file] : [], WAIT_MS);
  if (!file) {
    const known = readable(context, [...answers.values()].flat()).filter((found) => paths.rootOf(found.file));
    return `${listDiagnostics(known, paths, MOST_ROWS) || 'None is known.'}\n[Only files that the editor has open are checked.]`;
  }
  const found = answers.get(file);
  if (!found) throw new Problem(`No language server answered for this file, so it may still have errors. ${INSTEAD}`);
  return listDiagnostics(found, paths, MOST_ROWS) || 'The language server reports no error or warning in it.';
}

function readable<Item extends { file: string }>({ run, places }: ToolContext, items: Item[]): Item[] {
  const isShown = new PathRules(run, 'language').shows(places, 'contents');
  return items.filter(({ file }) => isShown(file));
}

function listed(context: ToolContext, all: SourceLine[]): string {
  const { paths } = context.run.chat.host;
  const found = readable(context, all);
  if (!found.length) throw new Problem(`Nothing came back: there is none, or no language server knows. ${INSTEAD}`);
  const rows = found
    .slice(0, MOST_ROWS)
    .map(({ file, line, text }) => `${paths.label(file)}:${line}: ${clip(text.trim(), 200)}`);
  return [...rows, ...(found.length > MOST_ROWS ? [`… and ${found.length - MOST_ROWS} more`] : [])].join('\n');
}
