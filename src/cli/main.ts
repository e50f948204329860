import { version } from '../../package.json';
import type { Home } from '../adapters/node/home';
import type { UndoOptions } from '../engine/changes/undo';
import type { Chat } from '../engine/chat';
import { Chats } from '../engine/chats';
import { Host } from '../engine/host';
import { messageOf, Problem } from '../engine/problem';
import type { Effort } from '../protocol/models';
import { type Arguments, BadUsage, readArguments, USAGE } from './arguments';
import { showMemories } from './context';
import { manageChats } from './history';
import { printInspection } from './inspect';
import { chatOfSession, latestChat, listChanges, listSessions } from './listings';
import { manageServers } from './mcp';
import { connect, disconnect, showModels, showProviders } from './models';
import { print, tell } from './output';
import { manageGrants } from './permissions';
import { requestFrom } from './piped-input';
import { resume } from './resume';
import { redo, revert } from './revert';
import { storage } from './storage';
import { converse, runOnce } from './talk';
import { terminalPorts } from './terminal-host';
import { printTrace } from './trace';
import { revokeTrust, tellSkipped, trustFromShell } from './trust';

interface Launcher {
  /** Here, since code that comes from a cache cannot import a package. */
  ripgrep(): Promise<string>;
  afterChat(): void;
}

async function dispatch({ command, prompt, options }: Arguments, chats: Chats, home: Home): Promise<number> {
  const { model, agent: lead, sandbox, session, file, json = false, yes = false, clean = false } = options;
  const effort = options.effort as Effort | undefined;
  const chosenChat = (): Promise<Chat | undefined> => (session ? chatOfSession(chats, session) : latestChat(chats));
  const undoOptions = { onConflict: options['on-conflict'], onOtherBranch: options['any-branch'] } as UndoOptions;
  switch (command) {
    case 'chat':
      return converse(chats, { model, effort, lead, sandbox, session });
    case 'run':
      return runOnce(chats, prompt, { model, effort, lead, sandbox, session, json });
    case 'resume':
      return resume(chats, session, json);
    case 'serve':
      return (await import('./serve')).serve(chats, Number(options.port ?? 0), {
        model,
        effort,
        lead,
        sandbox,
        session,
      });
    case 'sessions':
      await listSessions(chats, json);
      return 0;
    case 'chats':
      await manageChats(chats, prompt, json);
      return 0;
    case 'memory':
      await showMemories(chats.host.ports, json);
      return 0;
    case 'changes':
      await listChanges(await chosenChat(), json);
      return 0;
    case 'trace':
      printTrace(await chosenChat(), json);
      return 0;
    case 'revert':
      return revert(chats.host, await chosenChat(), { ...undoOptions, session, file, dryRun: options['dry-run'] });
    case 'redo': {
      const chat = await chosenChat();
      if (!chat) throw new Problem('There is nothing to redo.');
      return redo(chat, undoOptions);
    }
    case 'connect':
      if (prompt)
        await connect(chats.host, home, prompt, { baseUrl: options.url, apiKeyEnv: options['key-env'], model });
      else await showProviders(chats.host, json);
      return 0;
    case 'disconnect':
      disconnect(home, prompt);
      return 0;
    case 'models':
      await showModels(chats.host, prompt, json);
      return 0;
    case 'permissions':
      await manageGrants(chats.create(), prompt);
      return 0;
    case 'trust':
      return options.revoke ? revokeTrust(chats.host) : trustFromShell(chats.host);
    case 'inspect':
      await printInspection(chats.host, json);
      return 0;
    case 'mcp':
      return manageServers(chats.host, prompt, true);
    case 'storage': {
      const olderThanDays = options['older-than'] === undefined ? undefined : Number(options['older-than']);
      return storage(home, chats.host.ports.settings().storageQuotaMb, { clean, olderThanDays, yes, json });
    }
  }
}

async function main(launcher: Launcher): Promise<number> {
  const args = readArguments(process.argv.slice(2));
  if (args.options.help || args.options.version) {
    print(args.options.help ? USAGE : version);
    return 0;
  }
  // Before any file is read, since what pipes into it may also change them.
  if (args.command === 'run') args.prompt = await requestFrom(args.prompt);
  const { ports, home } = terminalPorts(process.cwd(), process.env, launcher.ripgrep);
  // Nothing starts on settings that cannot be read, except the command that says what is wrong with them.
  if (args.command !== 'inspect') ports.settings();
  const warning = ['chat', 'run', 'serve', 'chats', 'storage'].includes(args.command) && home.warning();
  if (warning) tell(warning, 'yellow');
  const withoutTerminal = process.stdin.isTTY || args.command === 'serve' ? undefined : 'refuse';
  const chats = new Chats(new Host(ports, args.options.yes ? 'approve' : withoutTerminal));
  if (args.command !== 'inspect' && args.command !== 'trust') tellSkipped(chats.host);

  const leave = async (): Promise<void> => {
    await chats.close();
    ports.dispose();
  };
  // A closed terminal or a closed pipe ends the run in good order, commands included.
  const interrupt = (): void => void leave().finally(() => process.exit(143));
  process.on('SIGTERM', interrupt).on('SIGHUP', interrupt);
  process.stdout.on('error', interrupt);
  process.stderr.on('error', interrupt);
  try {
    return await dispatch(args, chats, home);
  } finally {
    await leave();
    if (['chat', 'run', 'serve'].includes(args.command)) launcher.afterChat();
  }
}

export async function start(launcher: Launcher): Promise<void> {
  try {
    process.exitCode = await main(launcher);
  } catch (error) {
    tell(messageOf(error), 'red');
    if (error instanceof BadUsage) tell('See tutti --help.');
    process.exitCode = error instanceof BadUsage ? 2 : 1;
  }
}
