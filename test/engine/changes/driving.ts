// Short ways to make a chat change files.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { byAgent, call, calls } from '../../support/model-server';
import { nextEvent } from '../../support/tutti';

export const read = (file_path, more = {}) => call('read', { file_path, ...more });
export const edit = (file_path, old_string, new_string, more = {}) =>
  call('edit', { file_path, old_string, new_string, ...more });
export const write = (file_path, content) => call('write', { file_path, content });
export const move = (file_path, new_path) => call('move', { file_path, new_path });
export const remove = (file_path) => call('delete', { file_path });
export const bash = (command) => call('bash', { command });

/** `lines('a b')` is a text of the lines `a` and `b`. */
export const lines = (words) => `${words.replaceAll(' ', '\n')}\n`;

export const ofAgent = (sessionId) => ({ kind: 'agent', sessionId });
export const ofFile = (file) => ({ kind: 'file', file });
export const ofHunk = ({ parts }) => ({ kind: 'parts', parts });

/** Sends a request for which the lead starts these coders side by side, each with its own turns. */
export function startCoders({ model, chat }, ...turnsOfEach) {
  const briefs = turnsOfEach.map((_, index) => `CODER-${index}`);
  model.script = byAgent({
    LEAD: [calls(...briefs.map((description) => call('task', { description })))],
    ...Object.fromEntries(briefs.map((brief, index) => [brief, turnsOfEach[index]])),
  });
  return chat.send('LEAD');
}

/** Has one coder take these turns, and gives its session's id. */
export async function delegate(world, ...turns) {
  expect(await startCoders(world, turns)).toMatchObject({ outcome: 'completed' });
  return [...world.chat.log.state.sessions.keys()].at(-1);
}

/** In an attended chat: the preview that these calls open, and their results once it is decided. */
export async function propose({ chat, act }, ...made) {
  const opened = nextEvent(chat, 'preview.opened');
  const results = act(...made);
  return { id: (await opened).id, results };
}

/** Every file, link and permission under a folder. */
export function treeOf(root, { withGit = false } = {}) {
  const tree = {};
  const walk = (folder) => {
    for (const entry of fs.readdirSync(path.join(root, folder), { withFileTypes: true })) {
      const name = path.posix.join(folder, entry.name);
      const file = path.join(root, name);
      if (entry.name === '.git' && !withGit) continue;
      if (entry.isDirectory()) walk(name);
      else if (entry.isSymbolicLink()) tree[name] = `-> ${fs.readlinkSync(file)}`;
      else tree[name] = `${(fs.statSync(file).mode & 0o777).toString(8)} ${fs.readFileSync(file, 'latin1')}`;
    }
  };
  walk('');
  return tree;
}

export function gitFingerprint(project) {
  return createHash('sha256')
    .update(JSON.stringify(treeOf(project.at('.git'), { withGit: true })))
    .digest('hex');
}

export const changedLabels = (chat) => chat.log.state.journal.changes.map(({ label }) => label).sort();

export const warningsOf = (chat) => chat.log.events.flatMap((event) => (event.type === 'notice' ? event.message : []));

/** `PROPERTY_SCALE=50` runs fifty times as many cases, and `PROPERTY_SEED` other ones. */
export const seeded = (runs) => ({
  seed: Number(process.env.PROPERTY_SEED ?? 1),
  numRuns: runs * Number(process.env.PROPERTY_SCALE ?? 1),
});
