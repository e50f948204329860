// Scratch folders and repositories that remove themselves when the test ends.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';

export function scratchFolder() {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'tutti-test-')));
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** A folder with these files, given as text or bytes by their relative paths. */
export function makeProject(files = {}, root = scratchFolder()) {
  const at = (name) => path.join(root, name);
  const project = {
    root,
    at,
    exists: (name) => fs.lstatSync(at(name), { throwIfNoEntry: false }) !== undefined,
    read: (name) => fs.readFileSync(at(name), 'utf8'),
    bytes: (name) => fs.readFileSync(at(name)),
    write(name, content) {
      fs.mkdirSync(path.dirname(at(name)), { recursive: true });
      fs.writeFileSync(at(name), content);
    },
    git: (...args) => execFileSync('git', args, { cwd: root, encoding: 'utf8', stdio: 'pipe' }),
    /** Makes it a repository, if it is not one, and commits everything. */
    commit(message = 'Work') {
      if (!project.exists('.git')) {
        project.git('init', '-q', '-b', 'main');
        project.git('config', 'user.name', 'Test');
        project.git('config', 'user.email', 'test@example.invalid');
        project.git('config', 'commit.gpgSign', 'false');
        project.git('config', 'gc.auto', '0');
      }
      project.git('add', '-A');
      project.git('commit', '-q', '--allow-empty', '-m', message);
      return project;
    },
  };
  fs.mkdirSync(root, { recursive: true });
  for (const [name, content] of Object.entries(files)) project.write(name, content);
  return project;
}
