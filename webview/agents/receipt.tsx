import type { VNode } from 'preact';

/** What a child really did, in the product's words. */
export function Receipt({ text }: { text: string }): VNode {
  // The first of several lines gives the outcome, model and cost, which the card shows already.
  const pieces = text.replace(/^.*\n/, '').split('`');
  return (
    <section class="plain-text" aria-label="Receipt">
      {pieces.map((piece, index) => (index % 2 ? <code>{piece}</code> : piece))}
    </section>
  );
}
