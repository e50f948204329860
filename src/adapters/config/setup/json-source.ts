import type { JSONPath } from 'jsonc-parser';
import { BadLine } from '../../../engine/problem';
import { isObject } from '../../../protocol/json';
import type { SetupProblem } from '../../../protocol/setup';
import { jsonObjectOf, lineOfKey } from '../json-file';
import type { Source } from './source';

/** Finding a line parses the file again. */
const MOST_PROBLEMS = 50;

/** A JSON file of which some parts may be of use although others are not. */
export class JsonSource {
  readonly problems: SetupProblem[] = [];

  constructor(
    readonly source: Source,
    private readonly json: unknown = jsonObjectOf(source),
  ) {}

  at(keys: JSONPath): unknown {
    return keys.reduce((value, key) => (isObject(value) ? value[key] : undefined), this.json);
  }

  texts(keys: JSONPath): string[] {
    return [this.at(keys) ?? []].flat().map(String);
  }

  /** The same path, with its last key in the letter case that the file has. */
  spelt(keys: JSONPath): JSONPath {
    const above = keys.slice(0, -1);
    const holder = this.at(above);
    const key = isObject(holder) && Object.keys(holder).find((one) => one.toLowerCase() === keys.at(-1));
    return key && this.at(keys) === undefined ? [...above, key] : keys;
  }

  /** For what makes the whole file of no use. */
  fault(keys: JSONPath, cause: string): BadLine {
    return new BadLine(this.source.file, lineOfKey(this.source.text, keys), cause);
  }

  report(keys: JSONPath, cause: string, more: Pick<SetupProblem, 'loosens'> = {}): void {
    const { file, text } = this.source;
    if (this.problems.length < MOST_PROBLEMS)
      this.problems.push({ path: file, line: lineOfKey(text, keys), cause, ...more });
  }
}
