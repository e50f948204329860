import { splitBill, withTip } from './bill.js';

/** One line for each diner, with what they owe. */
export function receipt(cents, tipPercent, diners) {
  const shares = splitBill(withTip(cents, tipPercent), diners);
  return shares.map((share, index) => `Seat ${index + 1}: ${(share / 100).toFixed(2)}`).join('\n');
}
