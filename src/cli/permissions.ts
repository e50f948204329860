import type { Chat } from '../engine/chat';
import { Problem } from '../engine/problem';
import { grantText } from '../protocol/permissions';
import { print, printTable } from './output';

/** `tutti permissions` and `/permissions`: lists what the user answered with "always", or removes one by its number. */
export async function manageGrants({ approvals: { grants } }: Chat, words: string): Promise<void> {
  const all = grants.all();
  if (!words.trim()) {
    const rows = all.map((grant, index) => [`${index + 1}.`, grantText(grant)]);
    return printTable(rows.length ? rows : [['You have not answered "always" here yet.']]);
  }
  const grant = all[Number(/^\s*remove\s+(\d+)\.?\s*$/i.exec(words)?.[1]) - 1];
  if (!grant) throw new Problem(`Write "remove" and a number from the list of rules, which has ${all.length}.`);
  await grants.remove(grant);
  print(`Removed: ${grantText(grant)}`);
}
