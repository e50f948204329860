import { findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';
import * as z from 'zod';
import type { Replacement } from '../../protocol/changes';
import { newId } from '../../protocol/ids';
import { Problem } from '../problem';
import { clip, listOf } from '../wording';
import { indentOf } from './indentation';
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
  const cells = cellsNode(file.text).children ?? [];
  const patches = found.map((index) =>
    sourcePatch(file.text, cells[index] as Node, replaceText({ ...file, text: sources[index] ?? '' }, replacement)),
  );
  return patched(file.text, patches);
}

export function sourceOf(json: string, number: number): string {
  return joined(parseNotebook(json).cells[number - 1]?.source ?? '');
}

type CellEdit =
  | { action: 'delete' }
  | { action: 'replace'; source: string }
  | { action: 'insert'; source: string; type: 'code' | 'markdown' };

/** `number` counts from 1; an inserted cell gets that number. */
export function editCell(json: string, number: number, edit: CellEdit): string {
  const notebook = parseNotebook(json);
  const last = notebook.cells.length + (edit.action === 'insert' ? 1 : 0);
  if (number > last) throw new Problem(`There is no cell ${number}: the notebook has ${notebook.cells.length}.`);
  const list = cellsNode(json);
  const [previous, present, next] = [-2, -1, 0].map((offset) => list.children?.[number + offset]);
  if (edit.action === 'replace') return patched(json, [sourcePatch(json, present as Node, edit.source)]);
  const whole = { start: list.offset, end: endOf(list) };
  if (edit.action === 'delete') {
    const gone = present as Node;
    if (next) return patched(json, [{ start: gone.offset, end: next.offset, text: '' }]);
    return patched(json, [
      previous ? { start: endOf(previous), end: endOf(gone), text: '' } : { ...whole, text: '[]' },
    ]);
  }
  const cell = {
    cell_type: edit.type,
    ...(edit.type === 'code' && { execution_count: null, outputs: [] }),
    // Cells have ids from format 4.5 on, and must not have them before.
    ...((notebook.nbformat_minor ?? 0) >= 5 && { id: newId('cell') }),
    metadata: {},
    source: splitLines(edit.source),
  };
  const neighbour = present ?? previous;
  if (!neighbour) return patched(json, [{ ...whole, text: laidOut(json, list, [cell]) }]);
  const [text, gap] = [laidOut(json, neighbour, cell), lineBreakAt(json, neighbour)];
  const at = present ? present.offset : endOf(neighbour);
  return patched(json, [{ start: at, end: at, text: present ? `${text},${gap}` : `,${gap}${text}` }]);
}

interface Patch {
  start: number;
  end: number;
  text: string;
}

function cellsNode(json: string): Node {
  return findNodeAtLocation(parseTree(json) as Node, ['cells']) as Node;
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function sourcePatch(json: string, cell: Node, source: string): Patch {
  const node = findNodeAtLocation(cell, ['source']) as Node;
  const text = laidOut(json, node, node.type === 'string' ? source : splitLines(source));
  return { start: node.offset, end: endOf(node), text };
}

/** The line ending and indentation that the notebook starts with; none if it is all on one line. */
function layoutOf(json: string): { ending: string; step: string } {
  const [, ending = '', step = ''] = /^\s*\{[ \t]*(\r?\n)([ \t]+)/.exec(json) ?? [];
  return { ending, step };
}

/** What starts a new line at the depth of the node's own. */
function lineBreakAt(json: string, node: Node): string {
  const { ending } = layoutOf(json);
  return ending && ending + indentOf(json.slice(json.lastIndexOf('\n', node.offset) + 1, node.offset));
}

function laidOut(json: string, place: Node, value: unknown): string {
  return JSON.stringify(value, null, layoutOf(json).step).replaceAll('\n', lineBreakAt(json, place));
}

/** The patches must be in order. The result is checked before it can be saved. */
function patched(json: string, patches: Patch[]): string {
  const pieces = patches.map(({ start, text }, index) => json.slice(patches[index - 1]?.end ?? 0, start) + text);
  const edited = pieces.join('') + json.slice(patches.at(-1)?.end ?? 0);
  parseNotebook(edited);
  return edited;
}
