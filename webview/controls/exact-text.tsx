import type { VNode } from 'preact';
import { symbolOf, UNSEEN } from '../../src/protocol/unseen';

/** A command or path that cannot look like another: every character shows, in the order in which it is stored. */
export function ExactText({ text }: { text: string }): VNode {
  const pieces = text.split(UNSEEN);
  return (
    <bdo dir="ltr">
      {pieces.map((piece, index) => (index % 2 ? <span class="unseen">{symbolOf(piece)}</span> : piece))}
    </bdo>
  );
}
