// A command has no terminal and no input. These tell from the end of its output that it wanted them.

/** Further up, such words are more likely a warning, or the output of a test, than the reason why it ended. */
const LAST_LINES = 3;

const COMPLAINTS = [
  /\bnot (a|to a|from a|connected to a|running in an?|an interactive) (tty|terminal|interactive)\b/i,
  /\b(no|failed) (controlling )?(tty|terminal)\b(?![-_./])/i,
  /\b(terminal|tty) (is required|prompts disabled)|^sudo: a password is required|must be run from a terminal/i,
  /\b(requires?|needs?) an? (interactive|tty|terminal)\b|\b(in|from) an? non[- ]?(interactive|tty) /i,
  /\bin non-?interactive mode|when not running interactively|environment is non-interactive/i,
  /\/dev\/tty\W+(No such device|Device not configured)|Inappropriate ioctl for device|Raw mode is not supported/,
  /^EOFError: EOF when reading a line|getpass\.py", line|^bad password read|^Host key verification failed/,
];

/** There is no answer that it could take for granted. */
const QUESTIONS = [
  /(^|\b(enter|new|retype|confirm)\b.{0,40}|'s |\] )(password|passphrase|passcode|username|one-time code)\b.{0,100}:$/i,
  /[[(](y\/n|Y\/N|yes\/no)(\/[^ )]+)?[\])][ ?:]*$/,
  /^\? \S.*[:?›»]|\bUse arrow[- ]keys\b/,
];

/** A program may take the default, and go on in silence. */
const QUESTION_WITH_DEFAULT = /[[(]y(es)?\/no?[\])][ ?:]*$|\bpress (any key|enter|return) to continue/i;

/** Any question, such as `package name: (shop)`. Only that the command failed there shows that it was one. */
const OPEN_QUESTION = /\w[?:]( [[(].*[\])])?$/;

const FULL_SCREEN = /^Vim: Warning: Output is not to a terminal/m;

/** As in `yes | ./install`, whose prompts are answered where the output does not show it. */
const BRINGS_INPUT = /\b(yes|echo|printf|cat)\b[^|;&\n]{0,500}\|(?!\|)|</;

/** A prompt leaves its line open for the answer. */
function openLineOf(output: string): string {
  return output.slice(output.lastIndexOf('\n') + 1).trim();
}

/** Whether it has asked something that it cannot get past alone. */
export function isStuckAtPrompt(command: string, output: string): boolean {
  if (BRINGS_INPUT.test(command)) return false;
  return FULL_SCREEN.test(output) || QUESTIONS.some((question) => question.test(openLineOf(output)));
}

export function endsAtPrompt(command: string, output: string): boolean {
  const hasDefault = !BRINGS_INPUT.test(command) && QUESTION_WITH_DEFAULT.test(openLineOf(output));
  return hasDefault || isStuckAtPrompt(command, output);
}

/** For a command that failed: whether that was for want of a terminal or an answer. */
export function gaveUpOnPerson(command: string, output: string): boolean {
  if (!BRINGS_INPUT.test(command) && OPEN_QUESTION.test(openLineOf(output))) return true;
  const lines = output.trimEnd().split('\n').slice(-LAST_LINES);
  // Having read no answer, a program may end the line, and say in another that it gives up.
  const asked = lines.slice(-2).some((line) => endsAtPrompt(command, line.replace(/\s*(abort|cancel)\w*[.!]?$/i, '')));
  return asked || lines.some((line) => COMPLAINTS.some((complaint) => complaint.test(line)));
}
