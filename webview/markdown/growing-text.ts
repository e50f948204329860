import type { Env, MarkdownIt, Token } from 'markdown-it';

/** More text can still join the last block to the one before it, as when "2" becomes the list item "2.". */
const OPEN_BLOCKS = 2;

/** Parses a text that grows at its end. A block that can no longer change is parsed once, and stays the same array. */
export class GrowingText {
  private settledText = '';
  private settled: Token[][] = [];

  constructor(private readonly parser: MarkdownIt) {}

  /** The tokens of each top-level block. */
  blocksOf(whole: string): Token[][] {
    const text = whole.replace(/\r\n?/g, '\n');
    if (!text.startsWith(this.settledText)) this.forget();
    const rest = text.slice(this.settledText.length);
    const found: Env = {};
    const fresh = inBlocks(this.parser.parse(rest, found));
    const blocks = [...this.settled, ...fresh];
    // The definition of a link changes blocks that are far from it, so a text that has one is parsed whole.
    if (found.references) {
      if (!this.settledText) return blocks;
      this.forget();
      return this.blocksOf(text);
    }
    const openLine = fresh.at(-OPEN_BLOCKS)?.[0]?.map?.[0];
    if (openLine) {
      this.settledText += `${rest.split('\n', openLine).join('\n')}\n`;
      this.settled = blocks.slice(0, -OPEN_BLOCKS);
    }
    return blocks;
  }

  private forget(): void {
    this.settledText = '';
    this.settled = [];
  }
}

function inBlocks(tokens: Token[]): Token[][] {
  const blocks: Token[][] = [];
  for (const token of tokens) {
    if (token.level === 0 && token.nesting !== -1) blocks.push([]);
    blocks.at(-1)?.push(token);
  }
  return blocks;
}
