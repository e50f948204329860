import './markdown.css';
import MarkdownIt, { type Token } from 'markdown-it';
import { type ComponentChild, h, type VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { SCROLLS } from '../controls/scrolling';
import { ask } from '../host';
import { CodeBlock } from './code-block';
import { type FileLink, fileLinkInCode, fileLinkOf, splitAtFileLinks } from './file-links';
import { GrowingText } from './growing-text';

const WEB_ADDRESS = /^(https?:\/\/|mailto:)/i;

const parser = new MarkdownIt({ html: false, linkify: true }).disable('image');
// A file name such as main.py is no address.
parser.linkify.set({ fuzzyLink: false });
parser.validateLink = (address: string): boolean => WEB_ADDRESS.test(address) || fileLinkOfHref(address) !== undefined;

const drawn = new WeakMap<Token[], ComponentChild>();

/** Tokens become elements rather than HTML, so text stays text, and a selection survives while the rest streams in. */
export function Markdown({ text }: { text: string }): VNode {
  const growing = useMemo(() => new GrowingText(parser), []);
  const content = useMemo(() => growing.blocksOf(text).map(elementOf), [text]);
  return <div class="markdown">{content}</div>;
}

/** Preact skips an element that is the very one it drew before. */
function elementOf(block: Token[]): ComponentChild {
  if (!drawn.has(block)) drawn.set(block, elementsUntilClosed(block.values())[0]);
  return drawn.get(block);
}

function elementsUntilClosed(tokens: Iterator<Token, undefined>, isInLink = false): ComponentChild[] {
  const elements: ComponentChild[] = [];
  for (let token = tokens.next().value; token && token.nesting !== -1; token = tokens.next().value) {
    elements.push(
      token.nesting === 1
        ? container(token, elementsUntilClosed(tokens, isInLink || token.tag === 'a'))
        : leaf(token, isInLink),
    );
  }
  return elements;
}

function fileLinkOfHref(href: string): FileLink | undefined {
  return fileLinkOf(parser.normalizeLinkText(href));
}

/** It has no address, so that nothing but this handler can follow it. */
function OpenFile({ link, children }: { link: FileLink; children: ComponentChild }): VNode {
  const open = (): void => ask({ type: 'openFile', ...link });
  return (
    // biome-ignore lint/a11y/useSemanticElements: a button cannot wrap with the text, and VS Code follows any real link itself.
    <span
      class="link"
      role="link"
      tabIndex={0}
      title={`Open ${link.file}`}
      onClick={open}
      onKeyDown={({ key }) => key === 'Enter' && open()}
    >
      {children}
    </span>
  );
}

function container(token: Token, children: ComponentChild[]): ComponentChild {
  if (token.hidden) return children;
  const attributes = Object.fromEntries(token.attrs ?? []);
  const link = token.tag === 'a' && fileLinkOfHref(String(attributes.href));
  if (link) return <OpenFile link={link}>{children}</OpenFile>;
  // The tooltip always tells where a link really leads.
  if (token.tag === 'a') return h('a', { ...attributes, title: String(attributes.href) }, children);
  if (token.tag === 'table') Object.assign(attributes, SCROLLS);
  // A list looks for its direction in its items, and would skip those that had their own.
  const hasOwnDirection = token.block && (token.level === 0 || token.tag === 'td');
  return h(token.tag, hasOwnDirection ? { ...attributes, dir: 'auto' } : attributes, children);
}

function leaf(token: Token, isInLink: boolean): ComponentChild {
  switch (token.type) {
    case 'inline':
      return elementsUntilClosed((token.children ?? []).values());
    case 'fence':
    case 'code_block':
      return <CodeBlock code={token.content.replace(/\n$/, '')} language={token.info.trim().split(/\s/, 1)[0] ?? ''} />;
    case 'code_inline': {
      const link = !isInLink && fileLinkInCode(token.content);
      const code = <code dir="ltr">{token.content}</code>;
      return link ? <OpenFile link={link}>{code}</OpenFile> : code;
    }
    case 'softbreak':
    case 'hardbreak':
      return <br />;
    case 'hr':
      return <hr />;
    default:
      if (isInLink) return token.content;
      return splitAtFileLinks(token.content).map(({ text, link }) =>
        link ? <OpenFile link={link}>{text}</OpenFile> : text,
      );
  }
}
