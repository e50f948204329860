import type { VNode } from 'preact';
import { SCROLLS } from '../controls/scrolling';

const KINDS: Record<string, string> = { '+': 'diff-added', '-': 'diff-removed', ' ': 'diff-context' };

/** The hunks of a unified diff. */
export function InlineDiff({ diff }: { diff: string }): VNode {
  const [, ...lines] = diff.split('\n');
  return (
    <div class="output" {...SCROLLS}>
      <pre class="diff">
        {lines.map((line) => (
          <div class={KINDS[line.charAt(0)] ?? 'diff-gap'}>
            {line.startsWith('@@') ? '⋯' : line.replace(/^[-+ ]/, '$& ')}
          </div>
        ))}
      </pre>
    </div>
  );
}
