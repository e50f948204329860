import * as z from 'zod';
import { ChatEvent } from '../../protocol/events';

/** Compiling all the kinds at once would cost a short chat more than it saves. */
const compiled = new Map<ChatEvent['type'], z.ZodType<ChatEvent>>();
let kinds: ReturnType<typeof ChatEvent.unwrap> | undefined;

/** Like `ChatEvent.parse`, several times faster, for the thousands of events in a log. */
export function parseStoredEvent(value: { type: ChatEvent['type'] }): ChatEvent {
  let schema = compiled.get(value.type);
  if (!schema) {
    kinds ??= ChatEvent.unwrap();
    const kind = z.getDiscriminatedOption(kinds, value.type);
    if (!kind) throw new TypeError('No event is of this type.');
    schema = z.compile(kind);
    compiled.set(value.type, schema);
  }
  return schema.parse(value);
}
