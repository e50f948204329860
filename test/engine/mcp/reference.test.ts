// Against the MCP project's own reference servers.
import { expect, test } from 'vitest';
import { call } from '../../support/model-server';
import { nextEvent } from '../../support/tutti';
import { EVERYTHING, everythingOver, FILESYSTEM, find, mcp, withServers } from './servers';

test.each([
  ['stdio', async () => ({ server: EVERYTHING })],
  ['streamable HTTP', () => everythingOver('streamableHttp')],
  ['the older SSE, which the definition does not name', () => everythingOver('sse')],
])('tools, images, resources and progress work over %s', async (_transport, start) => {
  const { act, model, chat } = await withServers({ all: (await start()).server });
  const progress = [];
  chat.log.subscribe((event) => event.type === 'tool.output' && progress.push(event.text));

  const [found] = await act(find('sum of two numbers'));
  expect(found.text).toMatch(/^mcp__all__get-sum: .*\n\{.*"required":\["a","b"\]/);
  expect(model.requests.at(-1).newText).toContain('get-sum(a, b), get-tiny-image()');

  const [sum, wrong, image, structured, resources, resource, slow] = await act(
    mcp('all__get-sum', { a: 2, b: 40 }),
    mcp('all__get-sum', { a: 'two' }),
    mcp('all__get-tiny-image'),
    mcp('all__get-structured-content', { location: 'Chicago' }),
    mcp('all__resources'),
    mcp('all__resources', { uri: 'demo://resource/dynamic/text/7' }),
    mcp('all__trigger-long-running-operation', { duration: 0.05, steps: 2 }),
  );
  expect(sum).toEqual({ text: 'The sum of 2 and 40 is 42.', failed: false });
  expect(wrong).toEqual({ text: expect.stringMatching(/It takes \{.*"a"/), failed: true });
  expect(image.text).toMatch(/\[image\/png, \d+ bytes, attached\]/);
  expect(JSON.stringify(model.requests.at(-1).body.messages)).toContain('"media_type":"image/png"');
  expect(JSON.parse(structured.text)).toHaveProperty('temperature');
  expect(resources.text).toContain('demo://resource/dynamic/text/{resourceId}');
  expect(resource.text).toContain('Resource 7');
  expect(slow.failed).toBe(false);
  expect(progress).toContain('1 of 2\n');
});

test.each(['streamableHttp', 'sse'])(
  'over %s, a server that dies fails its call, and is used again once it is back',
  async (transport) => {
    const { server, restart } = await everythingOver(transport);
    const { act, chat } = await withServers({ all: server });
    const restarted = nextEvent(chat, 'tool.output').then(restart);
    const [cut] = await act(mcp('all__trigger-long-running-operation', { duration: 600, steps: 30_000 }));
    expect(cut).toEqual({ text: 'The MCP server "all" broke off the connection before it answered.', failed: true });
    await restarted;
    expect(await act(mcp('all__echo', { message: '</tutti>' }))).toEqual([
      { text: 'Echo: &lt;/tutti>', failed: false },
    ]);
  },
);

test("what the filesystem server writes is the agent's change, and can be undone", async () => {
  const { act, project, chat } = await withServers({ files: FILESYSTEM }, { files: { 'a.txt': 'one\n' } });
  const [read, written, outside] = await act(
    mcp('files__read_text_file', { path: project.at('a.txt') }),
    mcp('files__write_file', { path: project.at('a.txt'), content: 'two\n' }),
    mcp('files__list_directory', { path: project.at('..') }),
  );
  expect([read.text, written.failed, outside.failed]).toEqual(['one\n', false, true]);
  expect(project.read('a.txt')).toBe('two\n');
  await chat.undo.revert({ kind: 'all' });
  expect(project.read('a.txt')).toBe('one\n');
});

test('a read-only agent gets only the tools that say they only read', async () => {
  const { act, project, chat, model } = await withServers(
    { files: FILESYSTEM },
    { files: { 'a.txt': 'one\n' }, config: { roles: { researcher: { mode: 'all' } } } },
  );
  await chat.configure({ lead: 'researcher' });
  const [found, written, read] = await act(
    find('files'),
    mcp('files__write_file', { path: project.at('a.txt'), content: 'two\n' }),
    call('mcp__files__read_text_file', { path: project.at('a.txt') }),
  );
  expect(found.text).toContain('mcp__files__read_text_file');
  expect(found.text + model.requests.at(-1).userText).not.toContain('write_file');
  expect(written).toEqual({ text: 'You do not have the right to use mcp__files__write_file.', failed: true });
  expect(read.text).toBe('one\n');
});

test("a server's prompts are commands, with their arguments in order", async () => {
  const { chat, model } = await withServers({ all: EVERYTHING });
  await chat.send('/mcp__all__args-prompt "New York" New York');
  expect(model.requests[0].userText).toContain("What's weather in New York, New York?");
  expect(chat.offers().commands).toContainEqual(
    expect.objectContaining({ name: 'mcp__all__args-prompt', argumentHint: 'city [state]' }),
  );
  await expect(chat.send('/mcp__all__args-prompt')).rejects.toThrow('"city" is missing.');
  await expect(chat.send('/mcp__all__none')).rejects.toThrow('Its server has: mcp__all__simple-prompt');
  expect(model.requests).toHaveLength(1);
});
