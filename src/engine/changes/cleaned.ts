import { Problem } from '../problem';

export class CleanedAway extends Problem {
  constructor() {
    super("This chat's saved file versions were removed by a clean-up, so this can no longer be done.");
  }
}

/** Gives nothing if the work needs a file version that is gone. A chat goes on after a clean-up. */
export async function unlessCleaned<Result>(work: () => Result | Promise<Result>): Promise<Result | undefined> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof CleanedAway) return undefined;
    throw error;
  }
}
