import * as vscode from 'vscode';
import { firstLine } from '../engine/wording';
import type { Takeover } from '../protocol/events';
import type { CurrentChat } from './current-chat';
import { pickOne } from './picking';

/** A line break would run what stands before it, and a shell that is still starting drops the rest of a long line. */
const CAN_BE_TYPED = /^[^\p{Cc}\p{Bidi_Control}]{1,1000}$/u;

/** Opens a terminal of the user's own, with the command typed and not run. */
export async function takeOver(current: CurrentChat, { command, cwd }: Takeover): Promise<void> {
  const text = command.trim();
  const canBeTyped = CAN_BE_TYPED.test(text);
  if (!canBeTyped) await vscode.env.clipboard.writeText(text);
  const terminal = vscode.window.createTerminal({
    cwd,
    // On Windows the usual terminal may not speak the language that the command is in.
    shellPath: process.platform === 'win32' ? current.require().ports.shell.program : undefined,
    message: `${canBeTyped ? 'Enter runs the command.' : 'Paste the command from your clipboard.'} Tell the agent when it is done.`,
  });
  terminal.show();
  if (canBeTyped) terminal.sendText(text, false);
}

export async function pickTakeover(current: CurrentChat): Promise<void> {
  const { chat, chats } = current.require();
  const items = [...chat.log.state.takeovers.values()].reverse().map((takeover) => ({
    takeover,
    label: firstLine(takeover.command),
    description: chats.host.paths.label(takeover.cwd),
  }));
  const none = 'No command of this chat has needed a person.';
  const chosen = items.length === 1 ? items[0] : await pickOne(items, 'Open which command in a terminal?', none);
  if (chosen) await takeOver(current, chosen.takeover);
}
