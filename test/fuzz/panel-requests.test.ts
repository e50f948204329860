import { expect, test } from 'vitest';
import * as z from 'zod';
import { carryOutInChat, isChatRequest } from '../../src/engine/chat-requests';
import { Chats } from '../../src/engine/chats';
import { Problem } from '../../src/engine/problem';
import { PanelRequest } from '../../src/protocol/panel';
import { dice } from '../soak/dice';
import { busyChat, leavesOf } from './busy-chat';

const ODD = [null, '', ' ', '__proto__', '../..', '\0', '\ud800', -1, 1e21, [], {}];

/** Mostly what the schema asks for, with ids that are real but often of the wrong kind. */
function valueFor(schema, thrown, ids) {
  const { pick, oneIn } = thrown;
  const inner = (part) => valueFor(part, thrown, ids);
  if (oneIn(12)) return pick(ODD);
  if (schema.const !== undefined || schema.enum) return schema.const ?? pick(schema.enum);
  if (schema.oneOf ?? schema.anyOf) return inner(pick(schema.oneOf ?? schema.anyOf));
  if (schema.type === 'array') return [inner(schema.items)];
  if (schema.type === 'boolean') return oneIn(2);
  if (schema.type !== 'object') return schema.type === 'string' ? pick(ids) : thrown.below(9);
  return Object.fromEntries(Object.entries(schema.properties ?? {}).map(([key, part]) => [key, inner(part)]));
}

test('whatever a panel sends is carried out or refused in words, and the chat stays sound', async () => {
  const { chat, chats } = await busyChat();
  const schema = z.toJSONSchema(PanelRequest, { io: 'input' });
  const named = leavesOf(chat.log.events).filter(({ key }) => /^(id|file|agent|.+Id)$/.test(key));
  const ids = [...new Set(named.map(({ value }) => value))];
  const thrown = dice('panel');
  const outcomes = { malformed: 0, refused: 0, done: 0 };

  for (let run = 0; run < 1500; run++) {
    const { data: request } = PanelRequest.safeParse(valueFor(schema, thrown, ids));
    if (!request) outcomes.malformed++;
    if (!request || !isChatRequest(request)) continue;
    try {
      await carryOutInChat(chat, request);
      outcomes.done++;
    } catch (error) {
      expect(error, JSON.stringify(request)).toBeInstanceOf(Problem);
      outcomes.refused++;
    }
  }
  expect(Math.min(...Object.values(outcomes))).toBeGreaterThan(50);
  await chat.finished();
  const reopened = await new Chats(chats.host).open(chat.id);
  expect(await reopened.send('Go on.')).toMatchObject({ outcome: 'completed' });
});
