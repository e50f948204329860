// What follows from a command's analysis. A git command that would discard work is only ever refused here.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, test, vi } from 'vitest';
import { call, calls } from '../../support/model-server';
import { nextEvent, startChat } from '../../support/tutti';
import { background, latch } from '../team/driving';

const bash = (command) => call('bash', { command });
const files = { 'a.txt': 'one\n', 'b.txt': 'two\n', '.gitignore': 'build\n' };

test('a harmless command runs unasked and takes no snapshot; one that writes takes one', async () => {
  const config = { permissions: [{ tool: 'bash', pattern: 'touch *', action: 'allow' }] };
  const { act, chat } = await startChat({ files, attended: true, config });
  const snapshots = vi.spyOn(chat.host.ports.snapshots, 'take');
  expect((await act(bash('cat a.txt | wc -l')))[0].text).toMatch(/1\nExit code 0/);
  expect(snapshots).not.toHaveBeenCalled();
  await act(bash('touch c.txt'));
  expect(snapshots).toHaveBeenCalled();
});

test('harmless commands run side by side, and one that writes keeps its place', async () => {
  const { act, project, chat } = await startChat({ files });
  execFileSync('mkfifo', [project.at('pipe')]);
  // The first can end only once the second has.
  void nextEvent(chat, 'tool.finished').then(() => fs.promises.writeFile(project.at('pipe'), 'through'));
  const results = await act(bash('cat pipe'), bash('cat a.txt'), bash('echo new > a.txt'), bash('cat a.txt'));
  expect(results.map(({ text }) => text.split('\n')[0])).toEqual(['through', 'one', 'Exit code 0.', 'new']);
});

test.each(['researcher', 'planner'])(
  'the %s runs what only reads and nothing else, whatever is allowed',
  async (role) => {
    const tries = calls(
      bash('git log --format=%s'),
      bash('touch c.txt'),
      bash('ls > c.txt'),
      bash('sort -o c.txt a.txt'),
    );
    const { chat, project, requestsOf } = await startChat({
      files,
      config: { permissions: [{ tool: 'bash', pattern: '*', action: 'allow' }] },
      script: { LOOK: [tries] },
    });
    project.commit('The first commit');
    if (role === 'planner') await chat.configure({ lead: role });
    await chat.send(role === 'planner' ? 'LOOK' : `@${role} LOOK`);
    const [log, ...refused] = requestsOf('LOOK')[1].results.map(({ text }) => text);
    expect(log).toContain('The first commit');
    expect(refused).toEqual(Array(3).fill(expect.stringContaining('only commands that are known to just read')));
    expect(project.exists('c.txt')).toBe(false);
  },
);

test('a git command that would discard work names it, even if a rule allows git', async () => {
  const config = { permissions: [{ tool: 'bash', pattern: 'git *', action: 'allow' }] };
  const { act, chat, project } = await startChat({ files, attended: true, config });
  project.commit();
  project.git('checkout', '-q', '-b', 'side');
  project.commit('Only on the side').git('checkout', '-q', 'main');
  project.write('a.txt', 'put aside\n');
  project.git('stash', '-m', 'For later');
  project.write('a.txt', 'a day of work\n');
  project.write('b.txt', files['b.txt']);
  project.write('née.txt', 'new\n');
  project.write('build/out.js', '');
  const reasonFor = async (command) => {
    const asked = nextEvent(chat, 'approval.asked');
    const acted = act(bash(command));
    const { approval } = await asked;
    await chat.approvals.answer(approval.id, false);
    await acted;
    return approval.reason;
  };
  expect(await reasonFor('git reset --hard')).toBe('It would discard the uncommitted changes in a.txt.');
  expect(await reasonFor('git checkout -- .')).toBe('It would discard the unstaged changes in a.txt.');
  expect(await reasonFor('git checkout a.txt')).toBe('It would discard the unstaged changes in a.txt.');
  expect(await reasonFor('git clean -fdx')).toBe('It would discard the untracked née.txt, and the ignored build/.');
  expect(await reasonFor('git stash drop')).toBe('It would discard the stashed work stash@{0}: On main: For later.');
  expect(await reasonFor('git branch -D side')).toMatch(/no other branch has: \w+ Only on the side\.$/);
  // With nothing to lose, the rule holds.
  expect((await act(bash('git checkout main')))[0].text).toContain('Exit code 0');
  expect(project.read('a.txt')).toBe('a day of work\n');
});

test('a git command on the whole tree waits for another writer, and for no reader', async () => {
  const [writer, reader] = [latch(), latch()];
  const { chat, project, requestsOf } = await startChat({
    files,
    script: {
      LEAD: [
        calls(background('coder', 'WRITE'), background('researcher', 'LOOK')),
        calls(bash('git checkout -q side && ls')),
      ],
      WRITE: [calls(call('write', { file_path: 'c.txt', content: 'three\n' })), writer.before({ text: 'Done.' })],
      LOOK: [reader.before({ text: 'Seen.' })],
    },
  });
  project.commit().git('branch', 'side');
  const waits = untilItWaits(chat);
  const sent = chat.send('LEAD');
  expect(await waits).toBe('This acts on the whole tree, so it waits for coder to finish.\n');
  expect(project.git('branch', '--show-current')).toBe('main\n');
  writer.open();
  await sent;
  expect(requestsOf('LEAD')[2].results[0].text).toContain('c.txt');
  expect(project.git('branch', '--show-current')).toBe('side\n');
  reader.open();
  await chat.finished();
});

test('it also waits for a lead that is writing in another chat, until Stop', async () => {
  const writer = latch();
  const { chat, chats, project } = await startChat({
    files,
    script: {
      WRITE: [calls(call('write', { file_path: 'c.txt', content: 'three\n' })), writer.before({ text: 'Done.' })],
      SWITCH: [calls(bash('git checkout -q side'))],
    },
  });
  project.commit().git('branch', 'side');
  const other = chats.create();
  const wrote = nextEvent(other, 'tool.finished');
  const written = other.send('WRITE');
  await wrote;
  const waits = untilItWaits(chat);
  const sent = chat.send('SWITCH');
  expect(await waits).toContain('commander in another chat');
  await chat.stop();
  expect(await sent).toMatchObject({ outcome: 'cancelled' });
  writer.open();
  await written;
  expect(project.git('branch', '--show-current')).toBe('main\n');
});

function untilItWaits(chat) {
  return new Promise((resolve) => chat.log.subscribe((event) => event.type === 'tool.output' && resolve(event.text)));
}
