import type { Chat } from '../engine/chat';
import { firstLine } from '../engine/wording';
import type { BusEvent } from '../protocol/events';
import { plain, tell } from './output';

/** Prints the lead's words as they stream, and a line for each step of the team. Gives a function that ends this. */
export function showProgress(chat: Chat): () => void {
  const subjects = new Map<string, string>();
  let lineIsOpen = false;
  const closeLine = (): void => {
    if (lineIsOpen) process.stdout.write('\n');
    lineIsOpen = false;
  };
  const step = (sessionId: string, text: string, style: Parameters<typeof tell>[1] = 'dim'): void => {
    closeLine();
    tell(sessionId === chat.id ? text : `  ${chat.log.state.session(sessionId).agent}: ${text}`, style);
  };

  return chat.log.subscribe((event: BusEvent) => {
    switch (event.type) {
      case 'reply.delta':
        if (event.sessionId !== chat.id || event.kind !== 'text') break;
        process.stdout.write(plain(event.text));
        lineIsOpen = !event.text.endsWith('\n');
        break;
      case 'reply':
        if (event.sessionId === chat.id) closeLine();
        break;
      case 'reply.retried':
        step(event.sessionId, `${event.message} Trying again in ${Math.ceil(event.waitMs / 1000)} s.`, 'yellow');
        break;
      case 'tool.started':
        subjects.set(event.callId, event.name);
        step(event.sessionId, `· ${event.name} ${firstLine(event.subject)}`);
        break;
      case 'tool.finished': {
        const said =
          event.detail?.kind === 'command' ? (event.text.split('\n').at(-1) ?? '') : firstLine(event.text, 300);
        if (event.detail?.kind === 'task') step(event.sessionId, `  ${event.detail.receipt.replaceAll('\n', ' ')}`);
        else if (event.status !== 'done') step(event.sessionId, `  ${subjects.get(event.callId)}: ${said}`, 'yellow');
        subjects.delete(event.callId);
        break;
      }
      case 'notice':
        step(event.sessionId, event.message, 'yellow');
        break;
      case 'run.ended':
        if (event.sessionId === chat.id) closeLine();
        break;
    }
  });
}
