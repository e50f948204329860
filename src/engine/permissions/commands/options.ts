/** A program's arguments, sorted as getopt would. */
export class Arguments {
  readonly operands: string[] = [];
  /** How many operands came before `--`, if there is one. */
  readonly separator?: number;
  /** Every option is one of those listed. An abbreviation is not. */
  readonly areListed: boolean = true;
  private readonly options: { name: string; value?: string }[] = [];

  /**
   * `listed` names options with spaces between: `-abc` is three letters, a last `=` says that a value follows, `-#`
   * admits a number as an option, and `*` any option. With `leading`, the first operand ends the options.
   */
  constructor(words: readonly string[], listed: string, leading = false) {
    const takesValue = optionsOf(listed);
    const rest = words.values();
    for (const word of rest) {
      if (word === '--') {
        this.separator = this.operands.length;
        this.operands.push(...rest);
      } else if (!/^-./s.test(word)) this.operands.push(word, ...(leading ? rest : []));
      else if (/^-\d+$/.test(word) && takesValue.has('-#')) this.options.push({ name: '-#' });
      else if (word.startsWith('--')) {
        const [, name = word, attached] = /^([^=]*)=(.*)/s.exec(word) ?? [];
        this.options.push({ name, value: attached ?? (takesValue.get(name) ? rest.next().value : undefined) });
      } else {
        for (let at = 1; at < word.length; at++) {
          const name = `-${word[at]}`;
          const value = takesValue.get(name) ? word.slice(at + 1) || rest.next().value : undefined;
          this.options.push({ name, value });
          if (value !== undefined) break;
        }
      }
    }
    this.areListed = takesValue.has('*') || this.options.every(({ name }) => takesValue.has(name));
  }

  has(names: string): boolean {
    const wanted = optionsOf(names);
    return this.options.some(({ name }) => wanted.has(name));
  }

  /** Also in any abbreviation, which is how to look for an option that does harm. */
  mayHave(names: string): boolean {
    const wanted = [...optionsOf(names).keys()];
    return this.options.some(({ name }) => wanted.some((one) => one.startsWith(name)));
  }

  values(names: string): string[] {
    const wanted = optionsOf(names);
    return this.options.flatMap(({ name, value }) => (wanted.has(name) && value !== undefined ? value : []));
  }
}

const parsed = new Map<string, Map<string, boolean>>();

function optionsOf(listed: string): Map<string, boolean> {
  const options =
    parsed.get(listed) ??
    new Map(
      listed.split(/\s+/).flatMap((entry) => {
        const name = entry.replace(/=$/, '');
        const names = /^-[^-]/.test(name) ? [...name.slice(1)].map((letter) => `-${letter}`) : [name];
        return names.map((one) => [one, name !== entry] as const);
      }),
    );
  parsed.set(listed, options);
  return options;
}
