import type { VNode } from 'preact';

/** Controls, direction marks, and whatever else is invisible or passes for an ordinary space. */
const UNSEEN = /((?! )[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/u;

const SYMBOLS: Record<string, string> = { '\n': '↵\n', '\t': '⇥' };

function symbolOf(character: string): string {
  const code = (character.codePointAt(0) as number).toString(16).toUpperCase().padStart(4, '0');
  return SYMBOLS[character] ?? `‹U+${code}›`;
}

/** A command or path that cannot look like another: every character shows, in the order in which it is stored. */
export function ExactText({ text }: { text: string }): VNode {
  const pieces = text.split(UNSEEN);
  return (
    <bdo dir="ltr">
      {pieces.map((piece, index) => (index % 2 ? <span class="unseen">{symbolOf(piece)}</span> : piece))}
    </bdo>
  );
}
