import fs from 'node:fs';
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { byteOrderMark } from '../../engine/changes/text-file';
import { Problem } from '../../engine/problem';
import { MEGABYTE } from '../../protocol/settings';

/** A JSON object as people write it, with comments and trailing commas. A missing or empty file is an empty object. */
export function readJsonObject(file: string): Record<string, unknown> {
  const stat = fs.existsSync(file) ? fs.statSync(file) : undefined;
  if (!stat) return {};
  if (!stat.isFile() || stat.size > MEGABYTE) throw new Problem(`${file} must be a file of at most 1 MB.`);
  const bytes = fs.readFileSync(file);
  const text = new TextDecoder(byteOrderMark(bytes)?.encoding.replace('utf', 'utf-')).decode(bytes);
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split('\n').length;
    const cause = printParseErrorCode(error.error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase();
    throw new Problem(`${file} is not valid JSON at line ${line}: ${cause}. Mend it and try again.`);
  }
  if (typeof value !== 'object' || Array.isArray(value))
    throw new Problem(`${file} must hold one JSON object, like {}.`);
  return value as Record<string, unknown>;
}
