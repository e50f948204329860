import type { Block } from '../../protocol/replies';

/** What a reply says in words, without its thinking and its calls. */
export function textOf(blocks: readonly Block[]): string {
  return blocks.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n');
}
