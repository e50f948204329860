import { stripVTControlCharacters } from 'node:util';
import { FAILSAFE_SCHEMA, load, YAMLException } from 'js-yaml';
import { BadLine } from '../../../engine/problem';
import { lineAt } from '../text';

const LONGEST_FRONT_MATTER = 64_000;

/** Blank lines, a comment or a code fence may stand before it. */
const OPENING = /^\s*(?:<!--.*?-->\s*)?(?:`{3,}\w*[ \t]*\n)?---[ \t]*\n/s;
const CLOSING = /^(?:-{3,}|\.\.\.)[ \t]*$/m;
const KEY = /^["']?([A-Za-z_$][\w.$-]*)["']?[ \t]*:(?!\/\/)/;
/** These can follow a description whatever their letter case. Other capitalised words there are prose. */
const SURE_KEY =
  /^(name|description|(dis)?(allowed)?tools|permission(s|mode)?|mode|model|globs|paths|applyto|alwaysapply|agents?)$/;
/** Most values are plain or like this, and a thousand files load much faster without YAML's parser. */
const SIMPLY_QUOTED = /^("[^"\\\n]*"|'[^'\n]*')$/;
/** A restriction must not be lost to a stray indent or an equals sign. */
const STRAY_KEY = /^[ \t]*((?:(?:dis)?allowed[-_]?)?tools|permission(?:s|[-_]?mode)?|readonly)[ \t]*[:=]/i;
/** A value that has begun on its key's line, and is no block, list or map. */
const SCALAR = /^[ \t]*[^\s|>[{#]/;
const SPEAKER = /^(user|assistant)$/;
const FLAGS: Record<string, boolean> = { true: true, yes: true, on: true, false: false, no: false, off: false };

export type Value = string | Value[] | { [key: string]: Value };

interface Entry {
  written: string;
  line: number;
  /** All after the colon, with the lines that follow. */
  raw: string;
}

/**
 * A Markdown file's fields and body. Many real files are not strict YAML, so each field is read alone, when it is asked
 * for, and as the kind of value that is wanted. A key is asked for in lower case and without hyphens or underscores, and
 * matches however it was written.
 */
export class FrontMatter {
  private readonly bodyStart: number;
  private knownBody?: string;
  private readonly entries = new Map<string, Entry>();

  constructor(
    private readonly file: string,
    private readonly text: string,
    private readonly wholeText?: () => string,
  ) {
    this.bodyStart = text.length - text.slice(this.readHead(text)).trimStart().length;
  }

  /** It may have to be read first, which can throw a `Problem`. From then on it stays the same. */
  get body(): string {
    this.knownBody ??= this.wholeText
      ? new FrontMatter(this.file, this.wholeText()).body
      : this.text.slice(this.bodyStart).trimEnd();
    return this.knownBody;
  }

  get bodyLine(): number {
    return lineAt(this.text, this.bodyStart);
  }

  get isEmpty(): boolean {
    return this.entries.size === 0;
  }

  has(key: string): boolean {
    return this.entries.has(key);
  }

  /** Prose, on one line. What YAML would take for a list, a map or a comment is part of it. */
  prose(key: string): string {
    const raw = this.raw(key);
    if (!raw) return '';
    const parsed = /^["'|>]/.test(raw) && !SIMPLY_QUOTED.test(raw) ? this.yaml(key) : undefined;
    const text = typeof parsed === 'string' ? parsed : unquoted(raw.replace(/^[|>][+-]?[ \t]*\n/, ''));
    return text.replace(/\\n|\s{2,}|[^\S ]/g, ' ').trim();
  }

  /** A name or a choice, without any comment after it. Of a list, the first. */
  word(key: string): string {
    if (!this.entries.has(key)) return '';
    const value = this.value(key);
    if (typeof value === 'string') return value.trim();
    const [first] = Array.isArray(value) ? value : [value];
    return typeof first === 'string' ? first.trim() : withoutComments(this.raw(key));
  }

  flag(key: string): boolean | undefined {
    const word = this.word(key);
    const flag = word ? flagOf(word) : undefined;
    if (word && flag === undefined) throw this.fault(key, `"${this.entries.get(key)?.written}" must be true or false.`);
    return flag;
  }

  /** From a YAML list, or from text with commas or line breaks between its items. */
  list(key: string): string[] {
    const value = this.value(key);
    if (typeof value === 'string') return value ? itemsOf(value) : [];
    if (Array.isArray(value) && value.every((item) => typeof item === 'string')) return value.flatMap(itemsOf);
    return itemsOf(withoutComments(this.raw(key)));
  }

  /** As YAML reads it, with every scalar as text. What YAML rejects is given as text. */
  value(key: string): Value {
    if (!this.entries.has(key)) return '';
    const raw = this.raw(key);
    if (!raw || (/^[\w ,./*-]*$/.test(raw) && !raw.startsWith('- '))) return raw;
    if (SIMPLY_QUOTED.test(raw)) return raw.slice(1, -1);
    return this.yaml(key) ?? withoutComments(raw);
  }

  fault(key: string, cause: string): BadLine {
    return new BadLine(this.file, this.entries.get(key)?.line ?? 1, cause);
  }

  private raw(key: string): string {
    const raw = this.entries.get(key)?.raw.trim() ?? '';
    return raw === 'null' || raw === '~' ? '' : raw;
  }

  private yaml(key: string): Value | undefined {
    const raw = this.entries.get(key)?.raw ?? '';
    // YAML wants spaces for tabs, and quotes round a key that starts with a star.
    const mended = (): string =>
      raw
        .replace(/^\t+/gm, (tabs) => '  '.repeat(tabs.length))
        .replace(/^( +)(\*[^:\n]*):(?= )/gm, (_all, indent, name) => `${indent}${JSON.stringify(name)}:`);
    return strictly(raw) ?? strictly(mended());
  }

  /** Gives where the body starts. */
  private readHead(text: string): number {
    const opening = OPENING.exec(text)?.[0];
    if (!opening) return 0;
    const rest = text.slice(opening.length);
    const closing = CLOSING.exec(rest);
    const head = rest.slice(0, closing?.index);
    const firstLine = lineAt(text, opening.length);
    const lines = stripVTControlCharacters(head.slice(0, LONGEST_FRONT_MATTER)).split('\n');
    const first = lines.find((line) => !isBlank(line));
    if (!closing && first && isField(first))
      throw new BadLine(this.file, firstLine - 1, 'The front matter never ends. Close it with a line of "---".');
    // Without a field, the dashes were a horizontal rule.
    if (!closing || (head.trim() && !lines.some(isField))) return 0;
    if (head.length > LONGEST_FRONT_MATTER)
      throw new BadLine(this.file, firstLine, 'Front matter can have 64,000 characters. Move text into the body.');
    this.split(lines, firstLine, first?.search(/\S/) ?? 0);
    return opening.length + closing.index + closing[0].length;
  }

  private split(lines: string[], firstLine: number, indent: number): void {
    let open: Entry | undefined;
    let isProse = false;
    let number = firstLine - 1;
    for (const whole of lines) {
      number++;
      const line = indent ? whole.replace(new RegExp(`^[ \t]{0,${indent}}`), '') : whole;
      if (line.startsWith('#')) continue;
      const mayStray = !open || /^\S/.test(line) || SCALAR.test(open.raw);
      const match = KEY.exec(line) ?? (mayStray ? STRAY_KEY.exec(line) : null);
      const written = match?.[1] ?? '';
      const key = plain(written);
      const goesOn = isProse && !SURE_KEY.test(key) && (/^[A-Z]/.test(written) || SPEAKER.test(key));
      if (key && !goesOn) {
        open = { written, line: number, raw: line.slice(match?.[0].length) };
        isProse = key === 'description';
        this.entries.set(key, open);
      } else if (open) open.raw += `\n${line}`;
    }
  }
}

/** Whether the start of a file is sure to hold all of its fields. */
export function holdsAllFields(start: string): boolean {
  return start.startsWith('---\n') && start.includes('\n---\n') && !start.includes('\0');
}

export function isMap(value: Value | undefined): value is Record<string, Value> {
  return typeof value === 'object' && !Array.isArray(value);
}

export function flagOf(word: Value | undefined): boolean | undefined {
  const lower = typeof word === 'string' ? word.trim().toLowerCase() : '';
  return Object.hasOwn(FLAGS, lower) ? FLAGS[lower] : undefined;
}

/** Its further lines need not be indented. */
function strictly(value: string): Value | undefined {
  try {
    const options = { schema: FAILSAFE_SCHEMA, json: true, maxAliases: 0, maxDepth: 12 };
    return (load(`key: ${value.replaceAll('\n', '\n ')}`, options) as { key: Value | null }).key ?? '';
  } catch (error) {
    if (error instanceof YAMLException) return undefined;
    throw error;
  }
}

function isField(line: string): boolean {
  const written = (KEY.exec(line.trimStart()) ?? STRAY_KEY.exec(line))?.[1] ?? '';
  return /^[a-z]/.test(written) || SURE_KEY.test(plain(written));
}

/** A name as it is compared, whatever its case and separators. */
export function plain(key: string): string {
  return key.toLowerCase().replace(/[-_]/g, '');
}

function isBlank(line: string): boolean {
  return /^\s*(#|$)/.test(line);
}

function withoutComments(text: string): string {
  return text.replace(/(^|\s)#.*/g, '').trim();
}

function unquoted(text: string): string {
  return /^(["']).*\1$/s.test(text) ? text.slice(1, -1) : text;
}

/** Splits at commas and line breaks, but not inside `{a,b}` or `Bash(a, b)`. */
function itemsOf(text: string): string[] {
  const inner = /^\[.*\]$/s.test(text) && !/^\[[^[]*\][^\]]/.test(text) ? text.slice(1, -1) : text;
  const items = inner.match(/(?:\{[^{}\n]*\}|\([^()\n]*\)|[^,\n])+/g) ?? [];
  return items.map((item) => unquoted(item.trim().replace(/^-\s+/, '')).trim()).filter(Boolean);
}
