import { braceExpand } from 'minimatch';
import type { SyntaxNode } from '../../ports/shell';
import { expect } from './bash-syntax';
import { LIMITS, NotUnderstood, TOO_LARGE } from './invocation';
import type { Surroundings } from './surroundings';
import { expandWildcards, hasWildcards, mask, unmask } from './wildcards';

const BARE = /^(?!#)(?:[^\s\\'"`$;&|<>()]|\\[^\n])+$/;
/** A substitution that prints only a number. */
const COUNT = /^\$\((?:[^;&#\n|]+(?<!\\)\| ?wc -[lcw]|wc -[lcw] < ?[\w./-]+)\)$/;
const MOST_BRACES = 8;

interface WordSetting {
  source: string;
  around: Surroundings;
  folders: readonly string[];
  variables: ReadonlyMap<string, string>;
  /** Takes in the commands of a substitution, and gives what they print if that is known. */
  substitute(node: SyntaxNode): Promise<string | undefined>;
}

/** Expands the words of one command as Bash would, and notes what it cannot know. */
export class Words {
  unclear?: string;
  /** A word holds what another command prints. */
  holdsOutput = false;
  /** Bash would expand any wildcards in that output. */
  expandsOutput = false;
  readonly wholeFolders: string[] = [];
  readonly listed = new Set<string>();

  constructor(private readonly setting: WordSetting) {}

  async expand(node: SyntaxNode): Promise<string[]> {
    const { around, folders } = this.setting;
    const masked = await this.masked(node, false);
    if (masked.length > LIMITS.characters || masked.replace(/[^{]/g, '').length > MOST_BRACES)
      throw new NotUnderstood(TOO_LARGE);
    const expanded: string[] = [];
    for (const pattern of this.alternatives(masked).map((alternative) => this.withHome(alternative))) {
      const [, whole] = /^(|.*\/)\*$/s.exec(pattern) ?? [];
      if (whole !== undefined) this.wholeFolders.push(unmask(whole) || '.');
      const matches = await Promise.all(folders.map((folder) => expandWildcards(around, folder, pattern)));
      const words = new Set(matches.flat());
      for (const word of words) if (word !== unmask(pattern)) this.listed.add(around.path.dirname(word));
      if (expanded.push(...words) > LIMITS.words) throw new NotUnderstood(TOO_LARGE);
    }
    return expanded;
  }

  /** For the value of a variable, in which Bash expands no wildcards. */
  async value(node: SyntaxNode): Promise<string> {
    return unmask(this.withHome(await this.masked(node, true)));
  }

  private alternatives(masked: string): string[] {
    if (!/\{.*(,|\.\.).*\}/s.test(masked)) return [masked];
    // Bash and the library differ on odd braces, and a range of letters can produce a backtick.
    if (!/^(?:[^{}]|\{[^{},]+(?:,[^{},]+)+\}|\{\d{1,3}\.\.\d{1,3}\})*$/.test(masked)) {
      this.unclear ??= 'Its braces are too intricate to follow.';
      return [masked];
    }
    const alternatives = braceExpand(masked, { braceExpandMax: LIMITS.words + 1 });
    if (alternatives.length > LIMITS.words) throw new NotUnderstood(TOO_LARGE);
    return alternatives;
  }

  private withHome(masked: string): string {
    const home = mask(this.setting.around.home);
    const pattern = masked.replace(/^(\w+=)?~(?=\/|$)/, (_, name = '') => name + home);
    if (/^~|^\w+=(.*:)?~/s.test(pattern)) this.unclear ??= `Where ${unmask(pattern)} leads is not known.`;
    return pattern;
  }

  private async masked(node: SyntaxNode, isQuoted: boolean): Promise<string> {
    const { source, variables, folders, around } = this.setting;
    const text = source.slice(node.start, node.end);
    switch (node.type) {
      case 'raw_string':
        expect(/^'[^']*'$/.test(text));
        return mask(text.slice(1, -1));
      case 'string':
        return this.quoted(node);
      case 'command_name':
      case 'concatenation': {
        let joined = '';
        for (const [index, child] of node.children.entries()) {
          expect(child.start === (node.children[index - 1]?.end ?? node.start));
          joined += await this.masked(child, isQuoted);
        }
        return joined;
      }
      case 'simple_expansion':
      case 'expansion': {
        const name = /^\$(?:(\w+|\?)|\{(\w+)\})$/.exec(text)?.slice(1).join('') ?? '';
        const builtIn = { HOME: around.home, PWD: folders.length === 1 ? folders[0] : undefined, '?': '0' };
        const value = variables.get(name) ?? new Map(Object.entries(builtIn)).get(name);
        // Braces are expanded first, and can make this the name of another variable.
        const isWhole = text.endsWith('}') || !/[\w{]/.test(source[node.end] ?? '');
        if (value !== undefined && isWhole && (isQuoted || staysOneWord(value))) return mask(value);
        break;
      }
      case 'command_substitution':
      case 'process_substitution': {
        const printed = await this.setting.substitute(node);
        if (node.type === 'process_substitution') return '/dev/fd/63';
        if (printed !== undefined && (isQuoted || staysOneWord(printed))) return mask(printed);
        this.holdsOutput = true;
        this.expandsOutput ||= !isQuoted && !COUNT.test(text);
        return mask(text);
      }
      case 'ansi_c_string':
      case 'arithmetic_expansion':
      case '$':
        break;
      default:
        expect(BARE.test(text));
        return text.replace(/\\(.)/gs, (_, character) => mask(character));
    }
    this.unclear ??= `The value of ${text} is not known.`;
    await this.substituteWithin(node);
    return mask(text);
  }

  /** The commands inside something that is not understood still count, for what is denied. */
  async substituteWithin(node: SyntaxNode): Promise<void> {
    for (const child of node.children) {
      await (child.type.endsWith('_substitution') ? this.setting.substitute(child) : this.substituteWithin(child));
    }
  }

  private async quoted(node: SyntaxNode): Promise<string> {
    const { source } = this.setting;
    expect(source[node.start] === '"' && source[node.end - 1] === '"');
    const literal = (start: number, end: number): string => {
      const text = source.slice(start, end);
      expect(!/["`]|\$[\w{([@*#?$!\\-]|\\$/.test(text.replace(/\\./gs, (escaped) => (escaped === '\\\n' ? '' : ' '))));
      return mask(text.replace(/\\([$`"\\])|\\\n/g, '$1'));
    };
    let joined = '';
    let at = node.start + 1;
    for (const child of node.children.filter(({ type }) => /_(substitution|expansion)$|^expansion$/.test(type))) {
      // The grammar counts the blanks before an expansion as part of it.
      const start = child.start + source.slice(child.start, child.end).search(/\S/);
      joined += literal(at, start) + (await this.masked({ ...child, start }, true));
      at = child.end;
    }
    return joined + literal(at, node.end - 1);
  }
}

function staysOneWord(value: string): boolean {
  return /^[^\s\\[]+$/.test(value) && !hasWildcards(value);
}
