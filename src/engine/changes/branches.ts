import type { Change } from '../../protocol/changes';
import type { Host } from '../host';
import { Problem } from '../problem';

/** The user must confirm before work from one branch lands, or is undone, on another. */
export class OtherBranch extends Problem {
  constructor(
    readonly madeOn: string,
    readonly present: string,
  ) {
    super(`These changes were made on ${madeOn}, and the workspace is now on ${present}.`);
  }
}

export async function findOtherBranch(
  host: Host,
  changes: readonly Pick<Change, 'file' | 'branch'>[],
): Promise<OtherBranch | undefined> {
  const branches = await host.branches();
  for (const { file, branch } of changes) {
    const present = branches.get(host.paths.rootOf(file)?.path ?? '');
    if (branch && present && branch !== present) return new OtherBranch(branch, present);
  }
  return undefined;
}
