import fs from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { makePrivateFolder } from '../adapters/node/home';
import { listMemories, MEMORY_SCOPES, type Memory } from '../engine/context/memory';
import type { Ports } from '../engine/ports';
import type { MemoryScope } from '../engine/ports/storage';
import { uriOf } from './folders';

const READERS: Record<MemoryScope, string> = { project: 'this project', user: 'all projects' };

/** Lists long-term memory, for the user to edit, add to or delete from. */
export async function openMemory(ports: Ports): Promise<void> {
  const memories = await listMemories(ports);
  const entries = memories.map((memory) => ({
    label: memory.name,
    description: READERS[memory.scope],
    detail: memory.about,
    memory,
    run: () => edit(memory.file),
  }));
  const adding = MEMORY_SCOPES.map((scope) => ({
    label: `$(add) Add a memory for ${READERS[scope]}…`,
    run: () => add(ports.storage.memoryFolder(scope)),
  }));
  const deleting = entries.length ? [{ label: '$(trash) Delete memories…', run: () => remove(entries) }] : [];
  const placeHolder = entries.length ? 'Pick one to edit it' : 'Nothing is remembered yet';
  const picked = await vscode.window.showQuickPick([...entries, ...adding, ...deleting], {
    title: 'Long-term memory',
    placeHolder,
    matchOnDetail: true,
  });
  await picked?.run();
}

async function edit(file: string): Promise<void> {
  await vscode.window.showTextDocument(uriOf(file));
}

async function add(folder: string): Promise<void> {
  const name = await vscode.window.showInputBox({
    title: "The memory's name",
    prompt: 'Its first line goes into the index that the lead sees.',
    validateInput: (text) =>
      /^[\p{L}\p{N}][\p{L}\p{N} _.-]*$/u.test(text.trim()) ? undefined : 'Use letters, digits, spaces and dashes.',
  });
  if (!name) return;
  const file = path.join(folder, `${name.trim().replace(/\.md$/i, '')}.md`);
  makePrivateFolder(folder);
  await fs.promises.appendFile(file, '');
  await edit(file);
}

async function remove(entries: (vscode.QuickPickItem & { memory: Memory })[]): Promise<void> {
  const picked = await vscode.window.showQuickPick(entries, {
    title: 'Tick what to delete for good',
    canPickMany: true,
  });
  for (const { memory } of picked ?? []) await fs.promises.rm(memory.file, { force: true });
}
