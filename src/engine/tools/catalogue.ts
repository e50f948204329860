import type { Tool } from '../agent/run';
import type { Role } from '../roles/roles';
import { bash } from './bash';
import { deleteFile } from './delete';
import { edit } from './edit';
import { glob } from './glob';
import { grep } from './grep';
import { move } from './move';
import { notebook } from './notebook';
import { read } from './read';
import { task } from './task';
import { write } from './write';

const TOOLS: readonly Tool[] = [read, glob, grep, edit, write, move, deleteFile, notebook, bash, task];

/** An agent that may only read is not offered a tool that writes, whatever its role lists. */
export function toolsOf(role: Role, readOnly: boolean): Tool[] {
  return TOOLS.filter(
    ({ name, effect }) => role.tools.includes(name) && !(readOnly && (effect === 'edit' || effect === 'command')),
  );
}
