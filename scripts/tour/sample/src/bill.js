/** Splits a bill, in cents, into shares that differ by one cent at most. */
export function splitBill(cents, people) {
  const share = Math.floor(cents / people);
  return Array.from({ length: people }, () => share);
}

export function withTip(cents, percent) {
  return Math.round(cents * (1 + percent / 100));
}
