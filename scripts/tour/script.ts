// The words and moves of the tour. Each agent's beats are written last to first, since each names what follows it.
import { PLAN_SCENES, PLANNED, plan } from './plan-scene';
import type { Beat, Call, Tour } from './player';

const FILE = 'src/bill.js';
const FAULTY = '  return Array.from({ length: people }, () => share);';
const MENDED =
  '  const leftOver = cents % people;\n' +
  '  return Array.from({ length: people }, (_, index) => (index < leftOver ? share + 1 : share));';

const AGAIN = 'Send any message to play it again.';
const REVERT = 'To undo the changes, run **Tutti: Revert**, or `tutti revert` in a terminal.';

const read = (file: string): Call => ({ name: 'read', input: { file_path: file } });
const task = (agent: string, description: string): Call => ({ name: 'task', input: { agent, description } });

// The researcher

const RESEARCH =
  'Find why the test fails\nThe shares of a bill do not add up. Report the file, the line and the cause.';
const FOUND = `\`splitBill\` in \`${FILE}\` rounds every share down and drops the rest: 1000 cents for three people make 999.`;
const NOT_FOUND = `The faulty line is no longer in \`${FILE}\`.`;

const research: Beat = {
  say: 'Looking for the code that splits a bill.',
  calls: [{ name: 'grep', input: { pattern: 'splitBill' } }],
  otherwise: {
    say: 'Reading the function and its test.',
    calls: [read(FILE), read('test/bill.test.js')],
    branches: [{ when: FAULTY, beat: { say: FOUND } }],
    otherwise: { say: NOT_FOUND },
  },
};

// The coder

const CODING = `Share out the left-over cents\nIn ${FILE}, give the first shares one more cent each. Then run node --test.`;
const PASSED = 'The edit is in, and the tests pass.';
const FAILED = 'The edit is in, but the tests do not pass.';
const UNCHECKED = 'The edit is in, but the check was not allowed to run.';
const REJECTED = 'The edit was rejected, so nothing changed.';

const check: Beat = {
  say: 'Checking the edit.',
  calls: [{ name: 'bash', input: { command: 'node --test --test-reporter=spec' } }],
  branches: [
    { when: 'Exit code 0.', beat: { say: PASSED } },
    { when: 'refused this', beat: { say: UNCHECKED } },
    { when: 'Exit code', beat: { say: FAILED } },
  ],
};

const coding: Beat = {
  say: 'Reading the file before I change it.',
  calls: [read(FILE)],
  otherwise: {
    say: 'The first shares will each take one of the left-over cents.',
    calls: [{ name: 'edit', input: { file_path: FILE, old_string: FAULTY, new_string: MENDED } }],
    branches: [
      { when: 'The user rejected', beat: { say: REJECTED } },
      { when: `Edited ${FILE}`, beat: check },
    ],
  },
};

// The commander

const secondPart: Beat = {
  say: 'On to the second part. First, a look at where the code stands.',
  calls: [read(FILE)],
  branches: [
    { when: FAULTY, beat: { say: `The fault is back, so the tour starts over. ${AGAIN}` } },
    { when: PLANNED, beat: { say: `The tour has made all its changes already. ${REVERT} ${AGAIN}` } },
  ],
  otherwise: plan,
};

const delegateCoding: Beat = {
  say: 'The researcher found it: left-over cents are dropped. A coder will propose a fix, for you to accept or reject.',
  calls: [task('coder', CODING)],
  branches: [
    {
      when: PASSED,
      beat: {
        say:
          `Fixed: \`splitBill\` now hands out the left-over cents, and the tests pass.\n\n${REVERT}\n\n` +
          '**Send any message for the second part:** four coders and one plan.',
        sequel: secondPart,
      },
    },
    { when: FAILED, beat: { say: `The edit was made, but the tests still fail.\n\n${REVERT}` } },
    { when: UNCHECKED, beat: { say: `The edit was made. You refused the command, so it is untested.\n\n${REVERT}` } },
    {
      when: REJECTED,
      beat: {
        say:
          `You rejected the edit, so \`${FILE}\` is untouched. ` +
          `A model would now try again with your reason; a script cannot. ${AGAIN}`,
      },
    },
  ],
};

const opening: Beat = {
  say:
    '**This is a scripted tour, with no AI.** Whatever you type, it first fixes the failing test, and then runs a plan. ' +
    'The agents, tools, diffs and revert are real.\n\nFirst, a researcher looks for the cause.',
  calls: [task('researcher', RESEARCH)],
  branches: [
    { when: FOUND, beat: delegateCoding },
    { when: NOT_FOUND, beat: secondPart },
  ],
};

export const TOUR: Tour = {
  opening,
  scenes: [{ brief: RESEARCH, opening: research }, { brief: CODING, opening: coding }, ...PLAN_SCENES],
  offScript: { say: 'The scripted tour has no lines for this. It plays again from any message to the commander.' },
  elsewhere: {
    say: 'This is a scripted tour, with no AI, and it plays only in its sample project. For your own: `npm start -- FOLDER`.',
  },
};
