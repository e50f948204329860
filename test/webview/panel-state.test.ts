import { expect, onTestFinished, test, vi } from 'vitest';
import { ChatFeed } from '../../src/engine/chat-feed';
import { LiveView } from '../../src/engine/session/live-view';
import { MOST_UNDER_WAY } from '../../src/protocol/receipts';
import { Panel } from '../../webview/state/panel';
import { call, calls } from '../support/model-server';
import { setUp } from '../support/tutti';

function chatView(id, title = '') {
  const status = { title, approvals: [], previews: [], changes: [] };
  return { id, status, sessions: [], rows: [{ id: 'row', sessionId: id, kind: 'text', text: 'a' }] };
}

const append = (number, text) => ({ type: 'patches', number, patches: [{ type: 'append', rowId: 'row', text }] });
const rowsOf = (panel, sessionId) => panel.chat.value.transcriptOf(sessionId).value.map((row) => row.value);

test('the patches of a run, and of a rewind, leave the panel with what a snapshot would give', async () => {
  const { startEngine } = await setUp({
    files: { 'a.txt': 'one\n' },
    script: {
      LEAD: [{ thinking: 'Ask.', ...calls(call('task', { agent: 'researcher', description: 'CHILD' })) }],
      CHILD: [calls(call('read', { file_path: 'a.txt' })), { text: 'It has one line, which says one.', pauseMs: 1 }],
    },
  });
  const chat = startEngine().create();
  const panel = new Panel({}, ({ type }) => expect(type).toBe('received'));
  let number = 0;
  const liveView = (onStale) => new LiveView(chat.log, () => chat.choices(), onStale);
  const live = liveView(() => panel.receive({ type: 'patches', number: ++number, patches: live.takePatches() }));
  panel.receive({ type: 'snapshot', number, chat: live.snapshot() });

  await chat.send('LEAD');
  await chat.send('Again');
  await chat.rewind(chat.log.state.requests.at(-1));

  const { sessions, rows, status } = liveView(() => {}).snapshot();
  expect([...panel.chat.value.sessions.value.values()]).toEqual(sessions);
  expect(panel.chat.value.status.value).toEqual(status);
  expect(rowsOf(panel, chat.id).map(({ kind }) => kind)).toEqual(['user', 'thinking', 'tool', 'text', 'closing']);
  for (const { id } of sessions) expect(rowsOf(panel, id)).toEqual(rows.filter((row) => row.sessionId === id));
});

test('a page that falls behind is sent nothing more until it catches up, and then all the rest at once', async () => {
  const chat = (await setUp({})).startEngine().create();
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const underWay = [];
  const feed = new ChatFeed((message) => underWay.push(message), 'page');
  const panel = new Panel({}, ({ number }) => feed.received(number));
  const deliver = () => {
    for (const message of underWay.splice(0)) panel.receive(message);
    vi.runOnlyPendingTimers();
  };
  feed.show(chat);
  deliver();

  for (let token = 0; token < 100; token++) {
    for (const id of ['a', 'b'])
      chat.log.emit({ type: 'reply.delta', sessionId: id, index: 0, kind: 'text', text: id });
    vi.runOnlyPendingTimers();
  }
  expect(underWay).toHaveLength(MOST_UNDER_WAY);
  deliver();
  expect(underWay.map(({ patches }) => patches.length)).toEqual([2]);
  deliver();
  for (const id of ['a', 'b']) expect(rowsOf(panel, id)[0].text).toBe(id.repeat(100));
});

test('the words of the agent on screen are sent at once, and those of others go along', async () => {
  const chat = (await setUp({})).startEngine().create();
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const sent = [];
  const feed = new ChatFeed(({ patches = [] }) => sent.push(...patches.map(({ row }) => row.text)), 'page');
  feed.show(chat);
  feed.watch('read');
  vi.runOnlyPendingTimers();
  const sentAfter = (sessionId, milliseconds) => {
    chat.log.emit({ type: 'reply.delta', sessionId, index: 0, kind: 'text', text: sessionId });
    vi.advanceTimersByTime(milliseconds);
    return sent.splice(0);
  };
  expect(sentAfter('hidden', 100)).toEqual([]);
  expect(sentAfter('read', 1)).toEqual(['hidden', 'read']);
  expect(sentAfter('last', 1000)).toEqual(['last']);
});

test('a page gets the end of a long chat first, and the rest as it is by the time that it asks', async () => {
  const chat = (await setUp({})).startEngine().create();
  const live = new LiveView(
    chat.log,
    () => chat.choices(),
    () => {},
  );
  const say = (sessionId, index, text) => chat.log.emit({ type: 'reply.delta', sessionId, index, kind: 'text', text });
  for (const index of [0, 1, 2, 3]) for (const id of [chat.id, 'child']) say(id, index, `${index}`);
  const panel = new Panel({}, () => {});
  let number = 0;
  const deliver = () => panel.receive({ type: 'patches', number: ++number, patches: live.takePatches() });
  const shown = () =>
    [chat.id, 'child'].map((id) =>
      rowsOf(panel, id)
        .map(({ text }) => text)
        .join(' '),
    );
  panel.receive({ type: 'snapshot', number, chat: live.snapshot(2) });
  expect(shown()).toEqual(['2 3', '']);

  for (const id of [chat.id, 'child']) for (const index of [0, 3, 4]) say(id, index, '+');
  deliver();
  expect(shown()).toEqual(['2 3+ +', '+']);
  live.addEarlier(4);
  say('child', 3, '!');
  deliver();
  expect([shown(), Boolean(panel.chat.value.earlier.value)]).toEqual([['1 2 3+ +', '1 2 3+! +'], true]);
  live.addEarlier(4);
  deliver();
  expect([shown(), Boolean(panel.chat.value.earlier.value)]).toEqual([['0+ 1 2 3+ +', '0+ 1 2 3+! +'], false]);
});

test('a result that was loaded is forgotten when its call goes on, and the history outlasts a snapshot', () => {
  const panel = new Panel({}, () => {});
  const view = chatView('chat');
  panel.receive({ type: 'snapshot', number: 1, chat: view });
  for (const rowId of ['row', 'other']) panel.receive({ type: 'output', rowId, text: '' });
  panel.receive({ type: 'patches', number: 2, patches: [{ type: 'row', row: view.rows[0] }] });
  expect(panel.chat.value.outputs.value).toEqual({ other: '' });

  panel.receive({ type: 'history', chats: [] });
  panel.receive({ type: 'snapshot', number: 3, chat: view });
  expect(panel.history.value).toEqual([]);
  panel.receive({ type: 'snapshot', number: 4, chat: chatView('another') });
  expect(panel.history.value).toBe(null);
});

test('an edit of a message that is rewound meanwhile joins the draft', () => {
  const panel = new Panel({}, () => {});
  panel.receive({ type: 'snapshot', number: 1, chat: chatView('chat', 'A title') });
  panel.drafts.change({ text: 'next' });
  panel.chat.value.editing.start('row', { text: 'edited', chips: [] });
  expect([panel.drafts.current.text, panel.drafts.own.text]).toEqual(['edited', 'next']);
  panel.receive({ type: 'patches', number: 2, patches: [{ type: 'remove', rowIds: ['row'] }] });
  expect(panel.drafts.edited).toBe(undefined);
  expect(panel.drafts.saved.value.byChat).toEqual({ chat: { text: 'edited\n\nnext', chips: [] } });
});

test('after a gap it asks once for a snapshot, and applies nothing until that comes', () => {
  let asked = 0;
  const panel = new Panel({}, ({ type }) => type === 'ready' && asked++);
  panel.receive({ type: 'snapshot', number: 4, chat: chatView('chat') });
  for (const message of [append(5, 'b'), append(7, 'd'), append(8, 'e')]) panel.receive(message);
  expect([asked, rowsOf(panel, 'chat')[0].text]).toEqual([1, 'ab']);

  panel.receive({ type: 'snapshot', number: 9, chat: chatView('chat') });
  panel.receive(append(10, 'z'));
  expect(rowsOf(panel, 'chat').map(({ text }) => text)).toEqual(['az']);
});

test('what is typed after the first message belongs to that chat, and a restored message does not replace it', () => {
  const panel = new Panel({ version: 1, byChat: { new: { text: 'first', chips: [] } }, sent: [] }, () => {});
  panel.receive({ type: 'snapshot', number: 1, chat: chatView('one') });
  expect(panel.drafts.take().text).toBe('first');
  panel.drafts.change({ text: 'second', chips: [{ kind: 'diff' }] });
  panel.receive({ type: 'offerDraft', text: 'first', chips: [{ kind: 'diff' }] });
  expect(panel.drafts.saved.value.byChat).toEqual({ one: { text: 'first\n\nsecond', chips: [{ kind: 'diff' }] } });

  panel.receive({ type: 'snapshot', number: 2, chat: chatView('two') });
  expect(panel.drafts.current.text).toBe('');
});
