import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { engines } from '../package.json';
import { messageOf } from '../src/engine/problem';
import { build } from './checkout';
import { GET_CODE_SERVER } from './editor/code-server';
import { runInEditor } from './launcher/editors';
import { ownStage, type Stage, sampleStage } from './launcher/stage';
import { runInTerminal } from './launcher/terminal';

const USAGE = `Usage: npm start -- [--terminal] [FOLDER]

Opens VS Code with Tutti on FOLDER, or on a scratch copy of a sample project.
With no FOLDER and no ANTHROPIC_API_KEY, it plays a scripted tour.
--terminal uses the terminal host in place of VS Code.`;

const INTRODUCTIONS: Record<Stage['kind'], string> = {
  tour: `This is a SCRIPTED TOUR WITH NO AI, because ANTHROPIC_API_KEY is not set.
The model's replies are canned; the engine, tools, diffs and revert are real.
It plays in a scratch copy of a sample project, which is deleted at the end:`,
  sample: 'Tutti will use your ANTHROPIC_API_KEY, in a scratch copy of a sample project that is deleted at the end:',
  own: 'Tutti will work in your project:',
};

const NO_EDITOR = `No VS Code was found, so Tutti runs in this terminal instead.
For the editor, install VS Code ${engines.vscode.slice(1)} or later, with its "code" command on the path.
For a browser: ${GET_CODE_SERVER}`;

function readArguments(): { folder?: string; terminal?: boolean; help?: boolean } {
  const options = { terminal: { type: 'boolean' }, help: { type: 'boolean', short: 'h' } } as const;
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  if (positionals.length > 1) throw new Error('Give one folder at most.');
  if (positionals[0] === undefined) return values;
  // npm runs its scripts in the checkout, and says where it was called.
  const folder = path.resolve(process.env.INIT_CWD ?? '.', positionals[0]);
  if (!fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`${folder} is not a folder.`);
  return { ...values, folder: fs.realpathSync.native(folder) };
}

async function start(folder: string | undefined, terminal: boolean): Promise<number> {
  build();
  const leaving = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => leaving.abort());
  const stage = folder ? ownStage(folder) : await sampleStage();
  try {
    console.log(`${INTRODUCTIONS[stage.kind]}\n${stage.folder}\n`);
    if (!terminal) {
      const exitCode = await runInEditor(stage, leaving.signal);
      if (exitCode !== undefined) return exitCode;
      console.log(NO_EDITOR);
    }
    return await runInTerminal(stage, leaving.signal);
  } finally {
    stage.close();
  }
}

let asked: ReturnType<typeof readArguments>;
try {
  asked = readArguments();
} catch (error) {
  console.error(`${messageOf(error)}\n\n${USAGE}`);
  process.exit(2);
}
if (asked.help) console.log(USAGE);
else process.exitCode = await start(asked.folder, asked.terminal ?? false);
