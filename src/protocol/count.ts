/** Such as "1 file" or "1,200 files". */
export function count(amount: number, noun: string, plural = `${noun}s`): string {
  // The locale data takes long to load, and a small whole number needs none.
  const isPlain = Number.isInteger(amount) && amount < 1000;
  const written = isPlain ? amount : amount.toLocaleString('en-US', { maximumFractionDigits: 6 });
  return `${written} ${amount === 1 ? noun : plural}`;
}
