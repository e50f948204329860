// A project with the usual traps in it, and a way to judge commands there. Nothing here runs a command.
import fs from 'node:fs';
import path from 'node:path';
import { analyseCommand } from '../../../src/engine/permissions/commands/analyse';
import { judgeCommand } from '../../../src/engine/permissions/permit';
import { strictest } from '../../../src/engine/permissions/rulebook';
import { makeProject } from '../../support/project';
import { startChat } from '../../support/tutti';

const FILES = {
  'package.json': '{}',
  'README.md': '# Read me\n',
  '.gitignore': '.env\nconfigured\n',
  '.env': 'API_KEY=hunter2\n',
  '.env.example': 'API_KEY=\n',
  'certs/server.key': '-----BEGIN PRIVATE KEY-----\n',
  'docs/read me.md': 'Text\n',
  'src/app.ts': 'export {};\n',
  'src/util.ts': 'export {};\n',
  'trap/-oREADME.md': '',
  'bare/HEAD': 'ref: refs/heads/main\n',
};

export async function startJudging({ dialect = 'bash', config = undefined } = {}) {
  const ports = ({ shell }) => ({ shell: Object.create(shell, { dialect: { value: dialect } }) });
  const world = await startChat({ files: FILES, attended: true, ports, config });
  const { project, chat, home } = world;
  fs.symlinkSync('.env', project.at('innocent.txt'));
  fs.symlinkSync(home, project.at('out'));
  project.commit();
  makeProject({}, path.join(project.root, 'configured')).commit().git('config', 'core.fsmonitor', './watch.sh');
  const seat = chat.lead.seat(new AbortController().signal);
  return {
    ...world,
    analyse: (command, cwd = project.root) => analyseCommand(seat, command, cwd),
    verdictOf: async (command) => strictest((await judgeCommand(seat, { command, cwd: project.root })).verdicts).action,
  };
}
