/** Controls, direction marks, and whatever else is invisible or passes for an ordinary space. */
export const UNSEEN = /((?! )[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/u;

const SYMBOLS: Record<string, string> = { '\n': '↵\n', '\t': '⇥' };

export function symbolOf(character: string): string {
  const code = (character.codePointAt(0) as number).toString(16).toUpperCase().padStart(4, '0');
  return SYMBOLS[character] ?? `‹U+${code}›`;
}

/** A command or path that cannot look like another. */
export function spelledOut(text: string): string {
  return text.replace(new RegExp(UNSEEN, 'gu'), symbolOf);
}
