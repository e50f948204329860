/** A short id that sorts by time of creation, such as `chat_myf3k2a1x9q4`. It is a name, not a secret. */
export function newId(kind: string): string {
  const random = Math.random().toString(36).slice(2, 8).padEnd(6, '0');
  return `${kind}_${Date.now().toString(36)}${random}`;
}
