// The second part of the tour: three coders at once, two of them in one file, and a fourth who needs them all.
import type { Beat, Call, Tour } from './player';

const BILL = 'src/bill.js';
const RECEIPT = 'src/receipt.js';

const edit = (file_path: string, old_string: string, new_string: string): Call => ({
  name: 'edit',
  input: { file_path, old_string, new_string },
});
const write = (file_path: string, content: string): Call => ({ name: 'write', input: { file_path, content } });

const SPLIT = 'export function splitBill(cents, people) {\n';
const TIP = 'export function withTip(cents, percent) {\n';
const DISCOUNT =
  'export function withDiscount(cents, percent) {\n  return Math.round(cents * (1 - percent / 100));\n}\n\n';
const MONEY = 'export function money(cents) {\n  return (cents / 100).toFixed(2);\n}\n';
const RECEIPT_TEST = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { receipt } from '../src/receipt.js';

test('the discount comes off before the tip', () => {
  assert.equal(receipt(2000, 10, 2, 50), 'Seat 1: 5.50\\nSeat 2: 5.50');
});

test('a table needs a diner', () => {
  assert.throws(() => receipt(2000, 10, 0), RangeError);
});
`;

const TASKS = [
  {
    id: 'guard',
    description: `Refuse an empty table\nIn ${BILL}, make splitBill throw a RangeError for fewer than one person.`,
    reads: BILL,
    say: 'A bill cannot be split among nobody, so I am adding a guard at the top of `splitBill`.',
    calls: [
      edit(BILL, SPLIT, `${SPLIT}  if (people < 1) throw new RangeError('A bill needs at least one person.');\n`),
    ],
    report: '`splitBill` now throws a RangeError for an empty table.',
  },
  {
    id: 'discount',
    description: `Add a discount\nIn ${BILL}, add withDiscount(cents, percent).`,
    reads: BILL,
    say: 'Another coder is in this file too, but each of us has a private copy. I am adding `withDiscount` beside `withTip`.',
    calls: [edit(BILL, TIP, DISCOUNT + TIP)],
    report: '`withDiscount` takes a percentage off a bill.',
  },
  {
    id: 'money',
    description: 'Format amounts in one place\nWrite src/money.js, with money(cents).',
    reads: RECEIPT,
    say: 'The receipt formats its own amounts. That goes into a module of its own.',
    calls: [write('src/money.js', MONEY)],
    report: '`money` in `src/money.js` formats cents.',
  },
  {
    id: 'receipt',
    description: `Use all three in the receipt\nGive receipt in ${RECEIPT} a discount, format with money, and test it.`,
    depends_on: ['guard', 'discount', 'money'],
    reads: RECEIPT,
    say: 'I started from the merged work of the other three, so I can use it and test it.',
    calls: [
      edit(
        RECEIPT,
        "withTip } from './bill.js';",
        "withDiscount, withTip } from './bill.js';\nimport { money } from './money.js';",
      ),
      edit(RECEIPT, 'diners) {', 'diners, discountPercent = 0) {'),
      edit(RECEIPT, 'withTip(cents,', 'withTip(withDiscount(cents, discountPercent),'),
      edit(RECEIPT, '(share / 100).toFixed(2)', 'money(share)'),
      write('test/receipt.test.js', RECEIPT_TEST),
    ],
    report: '`receipt` takes a discount, and has two new tests.',
  },
];

export const PLAN_SCENES: Tour['scenes'] = TASKS.map(({ description, reads, say, calls, report }) => ({
  brief: description,
  opening: {
    say: `Reading \`${reads}\` first.`,
    calls: [{ name: 'read', input: { file_path: reads } }],
    otherwise: { say, calls, otherwise: { say: report } },
  },
}));

/** What the sample holds once the plan's work is in. */
export const PLANNED = 'withDiscount';

const tasks = TASKS.map(({ id, description, depends_on }) => ({ id, agent: 'coder', description, depends_on }));

export const plan: Beat = {
  say:
    'Now a **plan**. Three coders work at once in private copies, two of them on the same file, and a fourth builds ' +
    'on all three. Tutti merges their work and runs the tests before you see it as one change.',
  calls: [{ name: 'parallel_tasks', input: { tasks, verify: 'node --test' } }],
  branches: [
    { when: 'refused this', beat: { say: 'You refused the check, so the plan did not run.' } },
    { when: 'The user rejected', beat: { say: 'You rejected work of the plan. It is kept under **Not applied**.' } },
    {
      when: 'failed on the merged work',
      beat: { say: 'The merged work failed its check, so it was kept and not applied.' },
    },
    { when: 'Missing:', beat: { say: 'Not every task of the plan finished. Its card says what is missing.' } },
    {
      when: 'passed on the merged work',
      beat: {
        say:
          'The work of four coders is in, and it passed the tests as a whole.\n\nRevert **discount** alone on its card: ' +
          'the other edit of that file stays, and the plan is no longer verified. **Tutti: Show Timeline**, or ' +
          '`tutti trace` in a terminal, shows who did what when.',
      },
    },
  ],
};
