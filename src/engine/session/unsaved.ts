import { messageOf, Problem } from '../problem';

/** The disk did not take a part of a chat. Nothing may be done that is not on record, so all its work stops. */
export class Unsaved extends Problem {
  constructor(cause: unknown) {
    super(
      `The chat could not be saved, so its work has stopped (${messageOf(cause)}). Make room on the disk, and carry on.`,
      'cleanUp',
    );
  }
}

/** In Node's words, or in those of a program such as git. */
export function isDiskFull(error: unknown): boolean {
  return /\b(ENOSPC|EDQUOT)\b|no space left on device|disk quota exceeded|out of disk ?space/i.test(messageOf(error));
}
