import { applyEdits, findNodeAtLocation, type JSONPath, modify, type Node, parseTree } from 'jsonc-parser';
import * as z from 'zod';
import type { Replacement } from '../../protocol/changes';
import { newId } from '../../protocol/ids';
import { Problem } from '../problem';
import { clip, listOf } from '../wording';
import { splitLines } from './lines';
import { holds, replaceText } from './match';
import type { TextFile } from './text-file';

const Multiline = z.union([z.string(), z.array(z.string())]);

const Output = z.object({
  text: Multiline.optional(),
  data: z.record(z.string(), z.unknown()).optional(),
  ename: z.string().optional(),
  evalue: z.string().optional(),
});

const Notebook = z.object({
  nbformat_minor: z.number().optional(),
  cells: z.array(z.object({ cell_type: z.string(), source: Multiline, outputs: z.array(Output).optional() })),
});
type Notebook = z.infer<typeof Notebook>;

const MOST_OUTPUT_CHARACTERS = 1000;

function joined(text: z.infer<typeof Multiline>): string {
  return typeof text === 'string' ? text : text.join('');
}

export function parseNotebook(json: string): Notebook {
  try {
    return Notebook.parse(JSON.parse(json));
  } catch {
    throw new Problem('This is not a valid notebook: it must be JSON with a list of cells.');
  }
}

/** The cells' sources under numbered headings, with the start of any output that is text. */
export function showNotebook(json: string): string {
  const cells = parseNotebook(json).cells.map((cell, index) => {
    const outputs = (cell.outputs ?? []).map(showOutput).join('\n').trimEnd();
    const output = outputs ? `\n[output]\n${clip(outputs, MOST_OUTPUT_CHARACTERS)}` : '';
    return `[cell ${index + 1}: ${cell.cell_type}]\n${joined(cell.source)}${output}\n`;
  });
  return cells.join('');
}

function showOutput(output: z.infer<typeof Output>): string {
  if (output.ename) return `${output.ename}: ${output.evalue}`;
  const text = Multiline.safeParse(output.text ?? output.data?.['text/plain']).data;
  return text ? joined(text) : `(${Object.keys(output.data ?? {}).join(', ')})`;
}

/** Makes the replacement in the sources of the cells, and leaves every other byte of the JSON alone. */
export function replaceInCells(file: TextFile, replacement: Replacement): string {
  const sources = parseNotebook(file.text).cells.map((cell) => joined(cell.source));
  const exact = [...sources.keys()].filter((index) => sources[index]?.includes(replacement.find));
  const found = exact.length ? exact : [...sources.keys()].filter((at) => holds(sources[at] ?? '', replacement.find));
  if (!found.length) throw new Problem("old_string is not in any one cell's source. Read the notebook again.");
  if (found.length > 1 && !replacement.all) {
    const numbers = listOf(found.map((index) => String(index + 1)));
    throw new Problem(`old_string is in cells ${numbers}. Add neighbouring lines, or set replace_all.`);
  }
  return found.reduce(
    (json, index) => setSource(json, index, replaceText({ ...file, text: sources[index] ?? '' }, replacement)),
    file.text,
  );
}

export type CellEdit =
  | { action: 'delete' }
  | { action: 'replace'; source: string }
  | { action: 'insert'; source: string; type: 'code' | 'markdown' };

/** `number` counts from 1; an inserted cell gets that number. */
export function editCell(json: string, number: number, edit: CellEdit): string {
  const notebook = parseNotebook(json);
  const last = notebook.cells.length + (edit.action === 'insert' ? 1 : 0);
  if (number > last) throw new Problem(`There is no cell ${number}: the notebook has ${notebook.cells.length}.`);
  const index = number - 1;
  if (edit.action === 'replace') return setSource(json, index, edit.source);
  if (edit.action === 'delete') return withValue(json, ['cells', index], undefined);
  const cell = {
    cell_type: edit.type,
    ...(edit.type === 'code' && { execution_count: null, outputs: [] }),
    // Cells have ids from format 4.5 on, and must not have them before.
    ...((notebook.nbformat_minor ?? 0) >= 5 && { id: newId('cell') }),
    metadata: {},
    source: splitLines(edit.source),
  };
  return withValue(json, ['cells', index], cell, true);
}

function setSource(json: string, index: number, source: string): string {
  const path = ['cells', index, 'source'];
  const wasString = findNodeAtLocation(parseTree(json) as Node, path)?.type === 'string';
  return withValue(json, path, wasString ? source : splitLines(source));
}

function withValue(json: string, path: JSONPath, value: unknown, isArrayInsertion = false): string {
  const [, eol, indent] = /(\r?\n)([ \t]+)/.exec(json) ?? [];
  const formattingOptions = indent ? { eol, insertSpaces: indent[0] === ' ', tabSize: indent.length } : undefined;
  const edited = applyEdits(json, modify(json, path, value, { formattingOptions, isArrayInsertion }));
  parseNotebook(edited);
  return edited;
}
