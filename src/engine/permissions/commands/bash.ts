import type { SyntaxNode } from '../../ports/shell';
import { checkGaps, expect, hereDocument, isBlank, type Step, stepsOf } from './bash-syntax';
import { Words } from './bash-words';
import { type Invocation, LIMITS, NotUnderstood, TOO_LARGE } from './invocation';
import { enter, type Outcome, type Surroundings, union } from './surroundings';

type Made = Pick<Invocation, 'words' | 'assignments' | 'redirects'>;

interface Scope {
  folders: readonly string[];
  /** Those of the loops that it is in, and those that were surely set before it. */
  variables: ReadonlyMap<string, string>;
  followsPipe?: boolean;
  pipedFrom?: Invocation;
}

/** Upper case names of more than a letter, and names with an underscore, may be settings of other programs. */
const OWN_VARIABLE = /^([a-z]+|[A-Z]|FILE|DIR|SRC)$/;
const KEYWORDS = /^(if|then|elif|else|fi|for|while|until|do|done|case|esac|select|function|!|\{|\}|\[\[)$/;
const EXPRESSIONS = /^(unary|binary|parenthesized)_expression$/;

/** Follows a Bash script, and adds each simple command that it could run to `found`. */
export class BashScript {
  constructor(
    private readonly source: string,
    private readonly around: Surroundings,
    private readonly found: Invocation[],
  ) {}

  async follow(root: SyntaxNode, folders: readonly string[]): Promise<void> {
    await this.sequence(root.children, { folders, variables: new Map() });
    checkGaps(this.source, root, 0, this.source.length);
  }

  private textOf({ start, end }: Pick<SyntaxNode, 'start' | 'end'>): string {
    return this.source.slice(start, end);
  }

  private add(node: Pick<SyntaxNode, 'start' | 'end'>, { folders }: Scope, rest: Partial<Invocation>): void {
    if (this.found.length >= LIMITS.parts) throw new NotUnderstood(TOO_LARGE);
    this.found.push({ text: this.textOf(node), words: [], assignments: [], redirects: [], folders, ...rest });
  }

  /** Gives the folders that the shell may be in afterwards. */
  private async sequence(nodes: readonly SyntaxNode[], scope: Scope): Promise<readonly string[]> {
    let listStart = scope.folders;
    let state: Outcome = { ok: listStart, failed: [] };
    let joint = ';';
    let isPiped = false;
    let { variables } = scope;
    let pipedFrom: Invocation | undefined;
    const steps = stepsOf(this.source, nodes);
    const isStraight =
      !steps.some(({ operator }) => operator === '&') && !nodes.some(({ type }) => /^(then|else|elif)$/.test(type));
    for (const step of steps) {
      const reached = joint === '||' ? state.failed : state.ok;
      const folders = reached.length ? reached : listStart;
      const own = await this.step(step, { folders, variables, followsPipe: isPiped, pipedFrom });
      pipedFrom = step.node.type === 'command' && step.operator === '|' ? this.found.at(-1) : undefined;
      if (/^\|&?$/.test(step.operator)) {
        isPiped = true;
        continue;
      }
      const isSure = isStraight && !isPiped && joint !== '&&' && joint !== '||';
      if (isSure && step.node.type === 'variable_assignment') variables = this.assigned(variables);
      const either = isPiped ? folders : union(own.ok, own.failed);
      const { ok, failed } = isPiped || step.isNegated ? { ok: either, failed: either } : own;
      state = {
        ok: joint === '||' ? union(state.ok, ok) : ok,
        failed: joint === '&&' ? union(state.failed, failed) : failed,
      };
      isPiped = false;
      joint = step.operator;
      if (joint === '&&' || joint === '||') continue;
      if (joint !== '&') listStart = union(state.ok, state.failed);
      state = { ok: listStart, failed: [] };
    }
    return listStart;
  }

  /** Takes in the assignment that was found last. One that only this script can see is no command. */
  private assigned(variables: Scope['variables']): Scope['variables'] {
    const last = this.found.at(-1);
    const [, name = '', value = ''] = /^(\w+)=(.*)$/s.exec(last?.assignments[0] ?? '') ?? [];
    if (!last || last.unclear || !OWN_VARIABLE.test(name)) return variables;
    last.assignments = [];
    return new Map(variables).set(name, value);
  }

  private async step({ node, redirects }: Step, scope: Scope): Promise<Outcome> {
    if (/^(command|(declaration|unset|test)_command|variable_assignments?)$/.test(node.type))
      return this.command(node, redirects, scope);
    if (redirects.length) {
      const span = { type: 'command', start: node.end, end: node.end, children: [] };
      await this.command(span, redirects, scope);
    }
    const folders = await this.compound(node, scope);
    return { ok: folders, failed: folders };
  }

  private async compound(node: SyntaxNode, scope: Scope): Promise<readonly string[]> {
    const { type, children } = node;
    if (type === 'compound_statement' && children[0]?.type === '{') {
      expect(/^\{\s/.test(this.textOf(node)));
      return this.sequence(children, scope);
    }
    if (type === 'subshell') {
      expect(!this.textOf(node).startsWith('(('));
      await this.sequence(children, scope);
    } else if (type === 'if_statement') {
      const all = children.flatMap((child) => (child.type.endsWith('_clause') ? child.children : child));
      await this.inPlace(node, all, scope);
    } else if (type === 'for_statement' && children[0]?.type === 'for') await this.loop(node, scope);
    else await this.notUnderstood(node, scope);
    return scope.folders;
  }

  /** For commands that may run any number of times, and so must leave the shell where it was. */
  private async inPlace(node: SyntaxNode, nodes: readonly SyntaxNode[], scope: Scope): Promise<void> {
    const before = this.found.length;
    await this.sequence(nodes, scope);
    if (this.found.slice(before).some(({ words }) => words[0] === 'cd'))
      this.add(node, scope, { unclear: 'It changes folder in a loop or a condition.' });
  }

  private async loop(node: SyntaxNode, scope: Scope): Promise<void> {
    const words = this.words(scope);
    const field = (name: string): SyntaxNode[] => node.children.filter((child) => child.field === name);
    const name = field('variable').map((variable) => this.textOf(variable))[0] ?? '';
    const values: string[] = [];
    this.checkApart(field('value'));
    for (const value of field('value')) values.push(...(await words.expand(value)));
    // A variable keeps its last value after its loop, so an inner loop must not reuse a name.
    const isKnown =
      values.length && !words.unclear && !words.holdsOutput && OWN_VARIABLE.test(name) && !scope.variables.has(name);
    const head = { start: node.start, end: field('value').at(-1)?.end ?? node.end };
    const unclear = isKnown ? undefined : 'What it loops over is not known.';
    this.add(head, scope, { unclear, listed: [...words.listed] });
    const body = field('body')[0]?.children ?? [];
    if (!isKnown) await this.sequence(body, scope);
    for (const value of isKnown ? values : [])
      await this.inPlace(node, body, { ...scope, variables: new Map(scope.variables).set(name, value) });
  }

  /** The commands in it still count, for what is denied. */
  private async notUnderstood(node: SyntaxNode, scope: Scope): Promise<void> {
    const before = this.found.length;
    const visit = async (inner: SyntaxNode): Promise<void> => {
      if (/^(command|redirected_statement)$/.test(inner.type)) await this.sequence([inner], scope);
      else for (const child of inner.children) await visit(child);
    };
    for (const child of node.children) await visit(child);
    const name = node.type === 'function_definition' && node.children.find(({ field }) => field === 'name');
    const calls = this.found.slice(before).filter(({ words }) => name && words[0] === this.textOf(name));
    const body = this.textOf(node);
    const multiplies =
      calls.length > 1 ? /(?<![|&>])[|&](?![|&>])/.test(body) : calls.length > 0 && /[^&>]&(?![&>])/.test(body);
    this.add(node, scope, {
      unclear: name ? 'It defines a function.' : 'Its loop or condition is not understood.',
      danger: multiplies ? { kind: 'fork-bomb', would: 'start processes without end' } : undefined,
    });
  }

  private words(scope: Scope): Words {
    const substitute = (node: SyntaxNode): Promise<string | undefined> => this.substitute(node, scope);
    return new Words({ ...scope, source: this.source, around: this.around, substitute });
  }

  private async substitute(node: SyntaxNode, scope: Scope): Promise<string | undefined> {
    const text = this.textOf(node).trim();
    // Between backticks Bash removes a level of backslashes, and ends at the first one, quoted or not.
    expect(text.startsWith('`') ? /^`[^\\`#]*`$/.test(text) : !text.startsWith('$(('));
    await this.sequence(node.children, scope);
    const [folder, elsewhere] = scope.folders;
    if (/^(\$\(pwd\)|`pwd`)$/.test(text) && !elsewhere) return folder;
    if (text === '$(git rev-parse --show-toplevel)' && folder && !elsewhere) return this.around.topOf(folder);
    // The usual way to write a commit message.
    const [only, other] = stepsOf(this.source, node.children);
    const [redirect, another] = only?.redirects ?? [];
    if (!only || other || another || this.textOf(only.node) !== 'cat' || redirect?.type !== 'heredoc_redirect')
      return undefined;
    return hereDocument(this.source, redirect)?.replace(/\n+$/, '');
  }

  /** Neighbours that touch are one word to Bash, and a new line between them starts another command. */
  private checkApart(nodes: readonly SyntaxNode[]): void {
    for (const [index, node] of nodes.slice(1).entries()) {
      const gap = this.source.slice(nodes[index]?.end, node.start);
      expect(gap ? isBlank(gap) : node.type.endsWith('_redirect') && /^[<>&]/.test(this.textOf(node)));
    }
  }

  private async command(node: SyntaxNode, trailing: SyntaxNode[], scope: Scope): Promise<Outcome> {
    const expander = this.words(scope);
    const made: Made = { words: [], assignments: [], redirects: [] };
    const pieces = node.type === 'variable_assignment' ? [node] : node.children.flatMap(leavesOfTest);
    this.checkApart([...pieces, ...trailing.filter((_, index) => !trailing.slice(0, index).some(isHereDocument))]);
    for (const piece of [...pieces, ...trailing]) {
      if (piece.type.endsWith('_redirect')) await this.redirect(piece, expander, made);
      else if (piece.type === 'variable_assignment') {
        const [, name, rest] = /^(\w+)=(.*)$/s.exec(this.textOf(piece)) ?? [];
        const value = piece.children.find(({ field }) => field === 'value');
        expect(name && rest === (value ? this.textOf(value) : ''));
        (made.words.length ? made.words : made.assignments).push(`${name}=${value ? await expander.value(value) : ''}`);
        if (scope.variables.has(name) || /^(HOME|PWD|IFS|CDPATH|GLOBIGNORE)$/.test(name))
          expander.unclear ??= 'It changes how the shell reads what follows.';
      } else if (/^(\[\[?|\]\]?)$/.test(piece.type)) made.words.push(piece.type.charAt(0));
      else {
        expect(piece.type !== 'command_name' || !KEYWORDS.test(this.textOf(piece)));
        made.words.push(...(await expander.expand(piece)));
      }
    }
    if (made.words.length > LIMITS.words) throw new NotUnderstood(TOO_LARGE);
    const { holdsOutput, wholeFolders } = expander;
    const isOnlyPrinted = made.words[0] === 'echo' && !made.assignments.length && !expander.expandsOutput;
    const isKnownEnough = isOnlyPrinted || comparesWithBase(this.textOf(node), trailing);
    const unclear =
      expander.unclear ?? (holdsOutput && !isKnownEnough ? 'It uses what another command prints.' : undefined);
    const last = trailing.at(-1);
    const end = last && isHereDocument(last) ? (last.children[1]?.end ?? last.end) : (last ?? node).end;
    const isFirst = this.found.every(({ words }) => /^(cd|echo|ls|pwd)$/.test(words[0] ?? ''));
    const span = { start: node.start, end };
    const readsPipe = scope.followsPipe && !/<|0>/.test(this.textOf(span));
    if (made.words.join() === 'cd') made.words.push(this.around.home);
    this.add(span, scope, {
      ...made,
      unclear,
      wholeFolders,
      readsPipe,
      pipedFrom: readsPipe ? scope.pipedFrom : undefined,
      listed: [...expander.listed],
    });
    if (made.words[0] !== 'cd') return { ok: scope.folders, failed: scope.folders };
    return enter(this.around, scope.folders, made.words[1], isFirst && !made.redirects.length);
  }

  private async redirect(node: SyntaxNode, expander: Words, made: Made): Promise<void> {
    // `{NAME}<FILE` sets a variable.
    expect(this.source[node.start - 1] !== '}');
    if (isHereDocument(node)) {
      if (hereDocument(this.source, node) !== undefined) return;
      expander.unclear ??= 'The shell would expand its here-document.';
      return expander.substituteWithin(node);
    }
    const [operator, target, ...more] = node.children.filter(({ type }) => type !== 'file_descriptor');
    expect(operator && /^\d*$/.test(this.source.slice(node.start, operator.start)));
    if (!target) return expect(/^[<>]&-$/.test(operator.type));
    expect(
      /^(<|<<<|>|>>|>\||&>|&>>|>&|<&)$/.test(operator.type) && isBlank(this.source.slice(operator.end, target.start)),
    );
    this.checkApart([target, ...more]);
    const heldOutput = expander.holdsOutput;
    expander.holdsOutput = false;
    const paths = await expander.expand(target);
    if (expander.holdsOutput) expander.unclear ??= 'Where it is redirected is not known.';
    expander.holdsOutput ||= heldOutput;
    const isDescriptor = operator.type.endsWith('&') && /^\d$/.test(this.textOf(target));
    const written = operator.type.endsWith('>>') ? 'writes' : 'replaces';
    const use = operator.type.startsWith('<') ? 'reads' : written;
    // Bash expands the word after `>&` twice.
    expect(!operator.type.endsWith('&') || /^[\w./][\w./-]*$/.test(this.textOf(target)));
    if (!isDescriptor && operator.type !== '<<<') made.redirects.push(...paths.map((path) => ({ use, path }) as const));
    // The grammar gives a redirect all the words that follow it.
    for (const word of more) made.words.push(...(await expander.expand(word)));
  }
}

/** As in `git diff $(git merge-base main HEAD)`, where the output can be only the name of a commit. */
function comparesWithBase(text: string, trailing: SyntaxNode[]): boolean {
  const plain = text.replace(/ ("?)\$\(git merge-base [\w/. -]+\)\1(?=$| |\.\.\.?\w)/g, ' ');
  const hasMoreWords = trailing.some(
    ({ children }) => children.filter(({ field }) => field === 'destination').length > 1,
  );
  return /^git (--no-pager )?(diff|log|rev-list) [^$`]*$/.test(plain) && !hasMoreWords;
}

function isHereDocument({ type }: SyntaxNode): boolean {
  return type === 'heredoc_redirect';
}

function leavesOfTest(node: SyntaxNode): SyntaxNode[] {
  return EXPRESSIONS.test(node.type) ? node.children.flatMap(leavesOfTest) : [node];
}
