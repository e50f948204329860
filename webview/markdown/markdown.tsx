import './markdown.css';
import MarkdownIt, { type Token } from 'markdown-it';
import { type ComponentChild, h, type VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { CodeBlock } from './code-block';

const parser = new MarkdownIt({ html: false, linkify: true }).disable('image');
// A file name such as main.py is no address.
parser.linkify.set({ fuzzyLink: false });
parser.validateLink = (address: string): boolean => /^(https?:\/\/|mailto:)/i.test(address);

/** Tokens become elements rather than HTML, so text stays text, and a selection survives while the rest streams in. */
export function Markdown({ text }: { text: string }): VNode {
  const content = useMemo(() => elementsUntilClosed(parser.parse(text, {}).values()), [text]);
  return <div class="markdown">{content}</div>;
}

function elementsUntilClosed(tokens: Iterator<Token, undefined>): ComponentChild[] {
  const elements: ComponentChild[] = [];
  for (let token = tokens.next().value; token && token.nesting !== -1; token = tokens.next().value) {
    elements.push(token.nesting === 1 ? container(token, elementsUntilClosed(tokens)) : leaf(token));
  }
  return elements;
}

function container(token: Token, children: ComponentChild[]): ComponentChild {
  if (token.hidden) return children;
  const attributes = Object.fromEntries(token.attrs ?? []);
  // The tooltip always tells where a link really leads.
  if (token.tag === 'a') return h('a', { ...attributes, title: String(attributes.href) }, children);
  return h(token.tag, token.block ? { ...attributes, dir: 'auto' } : attributes, children);
}

function leaf(token: Token): ComponentChild {
  switch (token.type) {
    case 'inline':
      return elementsUntilClosed((token.children ?? []).values());
    case 'fence':
    case 'code_block':
      return <CodeBlock code={token.content.replace(/\n$/, '')} language={token.info.trim().split(/\s/, 1)[0] ?? ''} />;
    case 'code_inline':
      return <code>{token.content}</code>;
    case 'softbreak':
    case 'hardbreak':
      return <br />;
    case 'hr':
      return <hr />;
    default:
      return token.content;
  }
}
