import assert from 'node:assert/strict';
import { test } from 'node:test';
import { splitBill } from '../src/bill.js';
import { receipt } from '../src/receipt.js';

test('the receipt includes the tip', () => {
  assert.equal(receipt(2000, 10, 2), 'Seat 1: 11.00\nSeat 2: 11.00');
});

test('no cent is lost when the bill does not divide evenly', () => {
  assert.deepEqual(splitBill(1000, 3), [334, 333, 333]);
});
