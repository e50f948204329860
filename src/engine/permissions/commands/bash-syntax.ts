import type { SyntaxNode } from '../../ports/shell';
import { NotUnderstood, UNPARSED } from './invocation';

/** One command of a script, with the operator that ends it. */
export interface Step {
  node: SyntaxNode;
  redirects: SyntaxNode[];
  isNegated: boolean;
  operator: string;
}

const OPERATORS = ['&&', '||', '|', '|&', ';', '&'];
const PUNCTUATION = ['(', ')', '{', '}', '$(', '`', '<(', '>(', 'do', 'done', 'then', 'if', 'elif', 'else', 'fi'];
const GROUPINGS = ['list', 'pipeline', 'redirected_statement', 'negated_command'];
/** Their children do not cover their text, which is checked where it is read. */
const QUOTING = ['string', 'heredoc_body', 'expansion'];
const KEYWORD = /^(!|\{|\[\[?|if|then|elif|else|for|in|do)$/;
/** A backslash at the end of a line joins the words on either side, unless there is a blank before it. */
const LINES = /^(?:[ \t\n]|(?<=[ \t\n])\\\n)*$/;

export function expect(isAsBashReadsIt: unknown): asserts isAsBashReadsIt {
  if (!isAsBashReadsIt) throw new NotUnderstood(UNPARSED);
}

export function isBlank(gap: string): boolean {
  return LINES.test(gap) && !endsLine(gap);
}

function endsLine(gap: string): boolean {
  return /(?<!\\)\n/.test(gap);
}

/** The grammar is made for editors, and skips some things that Bash does not. So what it skipped must be blank. */
export function checkGaps(source: string, node: SyntaxNode, start = node.start, end = node.end): void {
  if (node.type === 'comment') expect(/^[ \t\n;]?$/.test(source[start - 1] ?? ''));
  if (KEYWORD.test(node.type)) expect(/[ \t\n]/.test(source.charAt(end)));
  // A token of punctuation may have swallowed what stood before it.
  if (/^\W+$/.test(node.type)) expect(source.slice(start, end).replace(/^[ \t\n]+/, '') === node.type);
  if (!node.children.length && node.type !== 'program') return;
  let at = start;
  for (const child of node.children) {
    expect(QUOTING.includes(node.type) || LINES.test(source.slice(at, child.start)));
    checkGaps(source, child);
    at = child.end;
  }
  expect(QUOTING.includes(node.type) || LINES.test(source.slice(at, end)));
}

/**
 * The commands among these nodes, in a row. The grammar's own grouping is not Bash's: it gives a redirect to a whole
 * `&&` list, and what follows a here-document's marker to the here-document.
 */
export function stepsOf(source: string, nodes: readonly SyntaxNode[]): Step[] {
  const steps: Step[] = [];
  let isNegated = false;
  let end = 0;
  const add = (node: SyntaxNode): void => {
    const last = steps.at(-1);
    const isOnSameLine = !endsLine(source.slice(end, node.start));
    if (GROUPINGS.includes(node.type)) node.children.forEach(add);
    else if (node.type === '!') isNegated = true;
    else if (OPERATORS.includes(node.type)) {
      expect(last && !last.operator);
      last.operator = node.type;
    } else if (node.type.endsWith('_redirect')) {
      const redirect = withoutSequel(node);
      if (last && !last.operator && isOnSameLine) last.redirects.push(redirect);
      else
        steps.push({
          node: { ...node, type: 'command', children: [] },
          redirects: [redirect],
          isNegated,
          operator: '',
        });
      end = redirect.children.findLast(({ type }) => !/^heredoc_(body|end)$/.test(type))?.end ?? node.end;
      node.children.filter((child) => !redirect.children.includes(child)).forEach(add);
      end = node.end;
    } else if (node.type !== 'comment' && !PUNCTUATION.includes(node.type)) {
      expect(!last || last.operator || !isOnSameLine);
      steps.push({ node, redirects: [], isNegated, operator: '' });
      isNegated = false;
      end = node.end;
    }
  };
  nodes.forEach(add);
  return steps;
}

function withoutSequel(redirect: SyntaxNode): SyntaxNode {
  if (redirect.type !== 'heredoc_redirect') return redirect;
  return {
    ...redirect,
    children: redirect.children.filter(({ type }) => /^(heredoc_(start|body|end)|<<-?)$/.test(type)),
  };
}

/** A here-document's text, if it holds nothing that the shell would expand. */
export function hereDocument(source: string, { children, end }: SyntaxNode): string | undefined {
  const start = children.find(({ type }) => type === 'heredoc_start');
  const body = children.find(({ type }) => type === 'heredoc_body') ?? children.at(-1);
  expect(start && body);
  const [, quote, marker] = /^(['"]?)([\w.-]+)\1$/.exec(source.slice(start.start, start.end)) ?? [];
  const firstLine = source.indexOf('\n', start.end) + 1;
  expect(marker && /^[ \t\n]/.test(source.slice(start.end)) && firstLine && source[firstLine - 2] !== '\\');
  expect(firstLine <= body.start && /^\s*$/.test(source.slice(firstLine, body.start)));
  const lines = source.slice(firstLine, end).split('\n');
  const last = lines.pop() ?? '';
  expect((children[0]?.type === '<<-' ? last.replace(/^\t+/, '') : last) === marker && /^\n?$/.test(source[end] ?? ''));
  expect(!lines.some((line) => line.trimStart().startsWith(marker)));
  const text = lines.join('\n');
  return quote || !/[$`\\]/.test(text) ? text : undefined;
}
