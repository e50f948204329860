import fs from 'node:fs';
import path from 'node:path';
import type { Chat } from '../engine/chat';
import type { Chats } from '../engine/chats';
import { messageOf, Problem } from '../engine/problem';
import type { ChatSummary } from '../protocol/view';
import { BadUsage } from './arguments';
import { print, printJson, printTable, tell } from './output';

const VERBS = 'search WORDS, rename ID TITLE, delete ID, export ID [FILE] or import FILE';

/** `tutti chats`, and `/chats`, where "." is the chat in hand. */
export async function manageChats(chats: Chats, words: string, json = false, present?: Chat): Promise<void> {
  const [verb, rest] = firstWordOf(words);
  const [named, more] = firstWordOf(rest);
  const id = named === '.' && present ? present.id : named;
  const need = (isWhole: unknown): void => {
    if (!isWhole) throw new BadUsage(`After "chats" comes nothing, or one of: ${VERBS}.`);
  };
  switch (verb.toLowerCase()) {
    case '':
      return showChats(await chats.list(), json, 'This folder has no chats yet.');
    case 'search':
      need(rest);
      return showChats(await chats.search(rest), json, 'No chat has all of those words.');
    case 'rename':
      need(more);
      await chats.rename(id, more);
      return tell('Renamed.');
    case 'delete':
      need(id && !more);
      await chats.delete(id);
      return tell(`Deleted ${id}. Your files are as they were.`);
    case 'export':
      need(id);
      return save(await chats.export(id, more), more);
    case 'import': {
      need(rest);
      const chat = await chats.import(path.resolve(rest));
      if (json) printJson({ id: chat.id });
      else print(chat.id);
      return tell(`Imported "${chat.log.state.title}". To carry on: tutti --session ${chat.id}`);
    }
    default:
      need(false);
  }
}

function firstWordOf(text: string): [string, string] {
  const [, word = '', rest = ''] = /^(\S*)\s*(.*)$/s.exec(text.trim()) ?? [];
  return [word, rest];
}

function showChats(chats: ChatSummary[], json: boolean, nothing: string): void {
  for (const { problem } of chats) if (problem) tell(problem, 'yellow');
  if (json)
    printJson(
      chats.map(({ id, title, updatedAt, changedFiles, match, problem }) => ({
        id,
        title,
        updatedAt,
        changedFiles,
        match,
        problem,
      })),
    );
  else if (!chats.length) print(nothing);
  else {
    const rows = chats.map(({ id, updatedAt, title, match }) => [
      id,
      new Date(updatedAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' }),
      match ? `${title}: ${match}` : title,
    ]);
    printTable([['ID', 'UPDATED', 'TITLE'], ...rows]);
  }
}

function save(text: string, file: string): void {
  if (!file) {
    process.stdout.write(text);
    return;
  }
  if (fs.existsSync(file)) throw new Problem(`${file} exists, and was left as it is. Name a new file.`);
  try {
    fs.writeFileSync(file, text, { flag: 'wx', mode: 0o600 });
  } catch (error) {
    throw new Problem(`The chat could not be written to ${file}: ${messageOf(error)}`);
  }
  tell(`Exported to ${file}.`);
}
