import type { JSONPath } from 'jsonc-parser';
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

  report(keys: JSONPath, cause: string, more: Pick<SetupProblem, 'loosens'> = {}): void {
    const { file, text } = this.source;
    if (this.problems.length < MOST_PROBLEMS)
      this.problems.push({ path: file, line: lineOfKey(text, keys), cause, ...more });
  }
}
