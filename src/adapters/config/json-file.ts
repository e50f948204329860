import fs from 'node:fs';
import {
  findNodeAtLocation,
  type JSONPath,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { BadLine } from '../../engine/problem';
import { lineAt, readText } from './text';

interface Written {
  file: string;
  text: string;
}

/** A missing file is an empty one. */
export function readIfThere(file: string): Written {
  return { file, text: fs.existsSync(file) ? readText(file, fs.statSync(file)) : '' };
}

export function readJsonObject(file: string): Record<string, unknown> {
  return jsonObjectOf(readIfThere(file));
}

/** A JSON object as people write it, with comments and trailing commas. An empty file is an empty object. */
export function jsonObjectOf({ file, text }: Written): Record<string, unknown> {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  const [error] = errors;
  if (error) {
    const cause = printParseErrorCode(error.error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase();
    throw new BadLine(file, lineAt(text, error.offset), `It is not valid JSON: ${cause}. Mend it and try again.`);
  }
  if (typeof value !== 'object' || Array.isArray(value))
    throw new BadLine(file, 1, 'It must hold one JSON object, like {}.');
  return value as Record<string, unknown>;
}

/** The line of the value at this path, or of the nearest one above it that exists. */
export function lineOfKey(text: string, keys: JSONPath): number {
  const tree = parseTree(text);
  const node = tree && findNodeAtLocation(tree, keys);
  return node || !keys.length ? lineAt(text, node?.offset ?? 0) : lineOfKey(text, keys.slice(0, -1));
}
