import type { VNode } from 'preact';
import type { SessionView } from '../../src/protocol/view';
import { useFold } from '../state/context';

/** The first of several lines gives the outcome, model and cost, which the card shows already. */
function deedsIn(receipt: string): (VNode | string)[] {
  const pieces = receipt.replace(/^.*\n/, '').split('`');
  return pieces.map((piece, index) => (index % 2 ? <code>{piece}</code> : piece));
}

/** What a child really did, in the product's words. */
export function Receipt({ text }: { text: string }): VNode {
  return (
    <section class="plain-text" aria-label="Receipt">
      {deedsIn(text)}
    </section>
  );
}

/** For a list of agents: only its first line, unless the child failed or the user clicks it. */
export function FoldedReceipt({ session: { id, status, receipt } }: { session: SessionView }): VNode {
  const fold = useFold(`${id}/receipt`, status === 'error');
  return (
    <button type="button" class="folded-receipt" title="Receipt" aria-expanded={fold.open} onClick={fold.toggle}>
      <span class="plain-text">{deedsIn(receipt)}</span>
    </button>
  );
}
