import type { Chat, ChatChoices } from '../engine/chat';
import type { Chats } from '../engine/chats';
import { messageOf } from '../engine/problem';
import type { Outcome } from '../protocol/events';
import { Keyboard } from './keyboard';
import { chatOfSession, listSessions } from './listings';
import { printJson, tell } from './output';
import { showProgress } from './progress';
import { askInTerminal } from './questions';

export interface TalkOptions extends ChatChoices {
  session?: string;
  json?: boolean;
}

const EXIT_CODES: Record<Outcome, number> = {
  completed: 0,
  error: 1,
  step_limit: 3,
  budget: 3,
  loop: 3,
  blocked: 4,
  cancelled: 130,
  interrupted: 143,
};

const ENDINGS: Partial<Record<Outcome, string>> = {
  step_limit: 'The step limit was reached.',
  loop: 'The agent kept repeating itself, and was ended.',
  blocked: 'The agent ended with open items that it cannot do alone.',
  cancelled: 'Stopped.',
  interrupted: 'Interrupted.',
};

async function chatFor(chats: Chats, { session, ...choices }: TalkOptions): Promise<Chat> {
  const chat = session ? await chatOfSession(chats, session) : chats.create();
  await chat.configure(choices);
  return chat;
}

async function request(chats: Chats, chat: Chat, text: string, json?: boolean, keyboard?: Keyboard): Promise<number> {
  const stopShowing = json ? chat.log.subscribe((event) => 'seq' in event && printJson(event)) : showProgress(chat);
  const stopAsking = keyboard && askInTerminal(chat, chats.host.ports.files, keyboard);
  try {
    await chat.send(text);
    const { outcome, failure } = await chat.finished();
    if (failure) tell(failure.message, 'red');
    else if (ENDINGS[outcome]) tell(ENDINGS[outcome], 'yellow');
    return EXIT_CODES[outcome];
  } finally {
    stopShowing();
    stopAsking?.();
  }
}

/** `tutti run` */
export async function runOnce(chats: Chats, prompt: string, options: TalkOptions): Promise<number> {
  const chat = await chatFor(chats, options);
  const stop = (): void => void chat.stop();
  process.on('SIGINT', stop);
  const keyboard = chats.host.unattended ? undefined : new Keyboard(stop);
  try {
    const code = await request(chats, chat, prompt, options.json, keyboard);
    const refused = chat.log.state.session(chat.id).results.some(({ status }) => status === 'refused');
    if (refused && chats.host.unattended === 'refuse')
      tell('With no terminal to ask in, pass --yes to approve.', 'yellow');
    return code;
  } finally {
    keyboard?.close();
  }
}

/** `tutti` */
export async function converse(chats: Chats, options: TalkOptions): Promise<number> {
  let chat = await chatFor(chats, options);
  const interrupt = (): void => (chat.busy ? void chat.stop() : keyboard.close());
  const keyboard = new Keyboard(interrupt);
  process.on('SIGINT', interrupt);
  const help = 'Ctrl+C stops a run. /new starts a chat, /sessions lists them, /quit leaves.';
  tell(`Tutti: ${chat.choices().lead} on ${chat.choices().model}. ${help}`, 'dim');

  for (;;) {
    const text = (await keyboard.message('> '))?.trim();
    const command = text?.toLowerCase();
    if (text === undefined || command === '/quit') break;
    try {
      if (command === '/sessions') await listSessions(chats, false);
      else if (command === '/new') chat = await chatFor(chats, { ...options, session: undefined });
      else if (/^\/\w+$/.test(text)) tell(`There is no command ${text}. ${help}`, 'yellow');
      else if (text) await request(chats, chat, text, false, chats.host.unattended ? undefined : keyboard);
    } catch (error) {
      tell(messageOf(error), 'red');
    }
  }
  keyboard.close();
  return 0;
}
