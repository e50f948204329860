// The placeholders and the inline shell in the text of a command or a skill.

/** As !`command`, or as a fenced block that opens with an exclamation mark. */
const INLINE_SHELL = /(?<=^|[\s(:])!`([^`\n]{1,10000})`|^```!\n([\s\S]{0,10000}?)\n```/gm;
const PLACEHOLDER =
  /\$ARGUMENTS\[(\d)\]|\$ARGUMENTS|\$\{ARGUMENTS\}|\$(\d)(?![\w]|[.,]\d)|\$\{(\w+(?::[^}\n]{0,200})?)\}/g;

interface Filling {
  /** All that the user typed after the name. */
  typed: string;
  /** Such as `workspaceFolder`. */
  variables: ReadonlyMap<string, string>;
  /** Makes one word of a shell command. */
  quote(text: string): string;
  /** Gives what stands in place of an inline command. */
  run(command: string): Promise<string>;
}

/** Quotation marks hold words together. */
export function wordsOf(typed: string): string[] {
  return [...typed.matchAll(/"([^"]*)"|'([^']*)'(?!\S)|\S+/g)].map(([all, one, other]) => one ?? other ?? all);
}

export function inlineCommands(text: string): string[] {
  return [...text.matchAll(INLINE_SHELL)].map(([, short, block = '']) => short ?? block);
}

/** Each part is filled in once, so nothing that the user typed or a command printed is read as a placeholder. */
export async function fill(text: string, { typed, variables, quote, run }: Filling): Promise<string> {
  const words = wordsOf(typed);
  const inputs = [...new Set([...text.matchAll(/\$\{input:(\w+)/g)].map(([, name]) => name))];
  // Claude Code now counts from $0; before, it counted from $1 as OpenCode does.
  const first = /\$0(?![\w]|[.,]\d)/.test(text) ? 0 : 1;
  let isTypedUsed = false;

  const valuesOf = (index?: string, position?: string, variable?: string): string[] | undefined => {
    const input = inputs.indexOf(/^input:(\w+)/.exec(variable ?? '')?.[1]);
    if (variable !== undefined && input < 0)
      return variables.has(variable) ? [variables.get(variable) ?? ''] : undefined;
    let value: string[] = words;
    if (input >= 0) value = words.slice(input, input === inputs.length - 1 ? undefined : input + 1);
    else if (index) value = words.slice(Number(index), Number(index) + 1);
    else if (position) value = words.slice(Number(position) - first, Number(position) - first + 1);
    // What has no argument stays, since it may be a price, a script's own variable, or an input to ask for.
    if (!value.length && (position || input >= 0)) return undefined;
    isTypedUsed = true;
    return value;
  };
  const inProse = (part: string): string =>
    part.replace(PLACEHOLDER, (all, index, position, variable) => {
      const value = valuesOf(index, position, variable);
      return value === words ? typed : (value?.join(' ') ?? all);
    });
  const inShell = (command: string): string =>
    command.replace(PLACEHOLDER, (all, index, position, variable, at: number) => {
      const mark = openQuote(command.slice(0, at));
      // In single quotes, $1 is awk's or the like.
      const value = mark === "'" && position ? undefined : valuesOf(index, position, variable);
      if (!value) return all;
      return mark ? mark + quote(value.join(' ')) + mark : value.map(quote).join(' ');
    });

  let result = '';
  let end = 0;
  for (const { 0: all, 1: short, 2: block = '', index } of text.matchAll(INLINE_SHELL)) {
    result += inProse(text.slice(end, index)) + (await run(inShell(short ?? block)));
    end = index + all.length;
  }
  result += inProse(text.slice(end));
  return typed && !isTypedUsed ? `${result}\n\n${typed}` : result;
}

/** The quotation mark that is open at the end of this much of a command. */
function openQuote(start: string): string {
  return /["']/.exec(start.replace(/\\.|'[^']*'|"(?:\\.|[^"\\])*"|(["'].*)/gs, '$1'))?.[0] ?? '';
}
