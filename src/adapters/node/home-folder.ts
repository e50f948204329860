import os from 'node:os';
import path from 'node:path';

/** Where Tutti keeps its things, given the user's choice in `TUTTI_HOME`. */
export function homeFolder(chosen: string | undefined): string {
  return path.resolve(chosen || path.join(os.homedir(), '.tutti'));
}
