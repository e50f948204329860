import fs from 'node:fs';
import path from 'node:path';
import { Language, Parser, type TreeCursor } from '@vscode/tree-sitter-wasm';
import type { Shell, SyntaxNode } from '../../engine/ports/shell';

const DEEPEST = 120;
const MOST_NODES = 20_000;
/** Recovering from errors can take time that grows with the square of the text. */
const LONGEST_PARSE_MS = 1000;

const parsers = new Map<Shell['dialect'], Promise<Parser>>();
let runtime: Promise<void> | undefined;

/** The build puts the WebAssembly files beside this one. */
async function load(dialect: Shell['dialect']): Promise<Parser> {
  runtime ??= Parser.init({ locateFile: (name: string) => path.join(__dirname, name) });
  await runtime;
  const language = await Language.load(fs.readFileSync(path.join(__dirname, `tree-sitter-${dialect}.wasm`)));
  return new Parser().setLanguage(language);
}

export async function parse(dialect: Shell['dialect'], text: string): Promise<SyntaxNode | undefined> {
  if (!parsers.has(dialect)) parsers.set(dialect, load(dialect));
  const parser = await parsers.get(dialect);
  const deadline = performance.now() + LONGEST_PARSE_MS;
  parser?.reset();
  const tree = parser?.parse(text, null, { progressCallback: () => performance.now() > deadline });
  if (!tree) return undefined;
  const cursor = tree.walk();
  try {
    const root = tree.rootNode.descendantCount <= MOST_NODES ? copyOf(cursor, 0) : undefined;
    return root && { ...root, hasError: tree.rootNode.hasError };
  } finally {
    cursor.delete();
    tree.delete();
  }
}

function copyOf(cursor: TreeCursor, depth: number): SyntaxNode | undefined {
  if (depth > DEEPEST) return undefined;
  const { nodeType: type, currentFieldName, startIndex: start, endIndex: end } = cursor;
  const children: SyntaxNode[] = [];
  for (let hasChild = cursor.gotoFirstChild(); hasChild; hasChild = cursor.gotoNextSibling()) {
    const child = copyOf(cursor, depth + 1);
    if (!child) return undefined;
    children.push(child);
  }
  if (children.length) cursor.gotoParent();
  return { type, field: currentFieldName ?? undefined, start, end, children };
}
