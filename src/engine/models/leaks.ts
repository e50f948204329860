// Some servers pass a model's own markup through, where they should have parsed it.
import type { Block, Reply, ToolSpec } from '../../protocol/replies';

const THOUGHT = /^\s*<think>([\s\S]*?)(?:<\/think>\s*|$)/;
const CALL_MARKUP = /<tool_call>|<function=|<invoke name=|<\|tool_calls?\w*\|>|<｜(tool▁|DSML｜)|\[TOOL_CALLS\]/g;
const CODE = /```[\s\S]*?(```|$)|`[^`\n]*`/g;
/** The tool's name comes this soon after the markup. */
const NAME_WITHIN = 120;

/** Makes a thought in `<think>` tags a thought, so that it is no part of a report or a summary. */
export function withoutThinkTags(reply: Reply): Reply {
  const blocks = reply.blocks.flatMap((block): Block[] => {
    const match = block.type === 'text' && THOUGHT.exec(block.text);
    if (!match) return [block];
    const thought: Block = { type: 'thinking', text: match[1]?.trim() ?? '', original: null };
    return [thought, { ...block, text: block.text.slice(match[0].length) }];
  });
  return { ...reply, blocks };
}

/** Whether the model meant to call a tool, but the call arrived as words. Those are never run. */
export function hasLeakedCall({ blocks, stop }: Reply, tools: readonly ToolSpec[]): boolean {
  if (stop !== 'complete' || blocks.some(({ type }) => type === 'call')) return false;
  const wordsOf = (type: 'text' | 'thinking'): string =>
    blocks
      .flatMap((block) => (block.type === type ? block.text.replace(CODE, '') : []))
      .join('\n')
      .trim();
  const holdsCall = (words: string): boolean =>
    [...words.matchAll(CALL_MARKUP)].some(({ index }) => {
      const following = words.slice(index, index + NAME_WITHIN);
      return tools.some(({ name }) => following.includes(name));
    });
  const [text, thinking] = [wordsOf('text'), wordsOf('thinking')];
  // A model may think about a call and then answer without one.
  return holdsCall(text) || ((!text || thinking.endsWith('>')) && holdsCall(thinking));
}
