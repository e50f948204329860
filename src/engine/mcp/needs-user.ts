import { Problem } from '../problem';

/** A server cannot go on until the user has signed in, or supplied a value. */
export class NeedsUser extends Problem {
  constructor(
    message: string,
    /** Takes the user through it, so it must run only once they have agreed. */
    readonly resolve: (signal: AbortSignal) => Promise<void>,
  ) {
    super(message);
  }
}
