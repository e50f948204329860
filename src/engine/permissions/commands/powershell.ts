import type { SyntaxNode } from '../../ports/shell';
import { type Invocation, LIMITS, NotUnderstood, TOO_LARGE, UNPARSED } from './invocation';
import { enter, type Surroundings, union } from './surroundings';

/** PowerShell also takes typographic quotes and dashes for plain ones. */
const LOOKALIKE = /[\u2013-\u2015\u2018-\u201e]/;
/** A word that is all of one kind: bare, or in one pair of quotes with nothing to expand. */
const WORD =
  /[ \t]*(?:2>&1|[12*]?>>?|'(?:[^']|'')*'|"[^"$`]*"|[\w.*?/\\:~=,+%^-]+|\$null|\$HOME[\w./\\*-]*|\$env:USERPROFILE[\w./\\*-]*)/iy;
/** Such as `{ $_.Length -gt 1kb }`. */
const COMPARISON =
  /^(where-object|where) +\{ *\$_(\.\w+)* +-(eq|ne|[gl][te]|(not)?(like|match)) +('[^']*'|"[^"$`]*"|\d\w*) *\}$/i;
/** The brackets are those of `(Get-Content a.txt).Count`. */
const BETWEEN_COMMANDS = /&&|\([ |]*\)(\.\w+)+/g;
const GOES_TO = /^(cd|chdir|sl|set-location)$/i;

/** Follows a PowerShell script. Only pipelines of commands with literal arguments are understood. */
export class PowerShellScript {
  private folders: readonly string[] = [];

  constructor(
    private readonly source: string,
    private readonly around: Surroundings,
    private readonly found: Invocation[],
  ) {}

  async follow(root: SyntaxNode, folders: readonly string[]): Promise<void> {
    this.folders = folders;
    const rest = await this.visit(root);
    if (!/^[\s;|]*$/.test(rest.replace(BETWEEN_COMMANDS, '')) || LOOKALIKE.test(this.source))
      throw new NotUnderstood(UNPARSED);
  }

  /** Gives the node's text without the commands in it. */
  private async visit(node: SyntaxNode): Promise<string> {
    if (node.type === 'command') await this.command(node);
    let rest = '';
    let at = node.type === 'program' ? 0 : node.start;
    for (const child of node.children) {
      rest += this.source.slice(at, child.start) + (await this.visit(child));
      at = child.end;
    }
    return node.type === 'command' ? '' : rest + this.source.slice(at, node.type === 'program' ? undefined : node.end);
  }

  private async command(node: SyntaxNode): Promise<void> {
    if (this.found.length >= LIMITS.parts || node.end - node.start > LIMITS.characters)
      throw new NotUnderstood(TOO_LARGE);
    const text = this.source.slice(node.start, node.end).trim();
    const invocation: Invocation = { text, words: [], assignments: [], redirects: [], folders: this.folders };
    const { words, redirects } = invocation;
    if (COMPARISON.test(text)) {
      this.found.push({ ...invocation, words: ['Where-Object'] });
      return;
    }
    let operator: string | undefined;
    for (let at = 0; at < text.length; ) {
      WORD.lastIndex = at;
      const [spaced = ''] = WORD.exec(text) ?? [];
      const token = spaced.trim();
      if (!token || (at > 0 && token === spaced && !operator)) {
        invocation.unclear = 'It holds an expression.';
        break;
      }
      at += spaced.length;
      if (/^[12*]?>>?$/.test(token)) operator = token;
      else if (operator) {
        if (!/^\$null$/i.test(token))
          redirects.push({ use: operator.endsWith('>>') ? 'writes' : 'replaces', path: this.valueOf(token) });
        operator = undefined;
      } else if (token !== '2>&1') words.push(this.valueOf(token));
    }
    const isFirst = !this.found.length;
    this.found.push(invocation);
    if (!GOES_TO.test(words[0] ?? '')) return;
    words[0] = 'cd';
    const { ok, failed } = await enter(
      this.around,
      this.folders,
      words[1],
      isFirst && /^\s*$/.test(this.source.slice(0, node.start)),
    );
    this.folders = union(ok, failed);
  }

  private valueOf(token: string): string {
    const { home } = this.around;
    const text = /^['"]/.test(token)
      ? token.slice(1, -1).replaceAll(token[0] === "'" ? "''" : '""', token.charAt(0))
      : token.replace(/^\$(HOME|env:USERPROFILE)\b/i, '~');
    return text.replace(/^~(?=[\\/]|$)/, () => home);
  }
}
