import type { Message } from '../ports/models';
import { withoutMiddle } from './truncate';

/** A message with its speaker, and without thinking. `mostBytes` bounds each call and result. */
export function plainText(message: Message, mostBytes = Infinity): string {
  const parts = message.role === 'user' ? message.parts : message.blocks;
  const lines = parts.flatMap((part) => {
    switch (part.type) {
      case 'text':
        if (message.role === 'assistant') return `AGENT: ${part.text}`;
        return `${/^<(tutti|message)\b/.test(part.text) ? 'NOTE' : 'USER'}: ${part.text}`;
      case 'attached':
        return `ATTACHED: ${withoutMiddle(part.text, mostBytes)}`;
      case 'call':
        return `CALL ${part.name}: ${withoutMiddle(JSON.stringify(part.input) ?? '', mostBytes)}`;
      case 'result':
        return `${part.failed ? 'FAILED' : 'RESULT'}: ${withoutMiddle(part.text, mostBytes)}`;
      default:
        return [];
    }
  });
  return lines.join('\n');
}
