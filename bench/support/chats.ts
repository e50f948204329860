import { windowed } from '../../test/engine/context/driving';
import { FILES, stepAt } from '../../test/engine/context/thousand-steps';

const STEPS_IN_A_REQUEST = 20;

/** Has the lead read and edit until the chat has this many events. It needs `FILES`, `smallWindow` and no approvals. */
export async function growChat(chat, events, { model, project }) {
  while (chat.log.events.length < events) {
    let step = 0;
    project.write('count.txt', FILES['count.txt']);
    model.script = windowed(() =>
      ++step > STEPS_IN_A_REQUEST || chat.log.events.length >= events ? { text: 'That was all.' } : stepAt(step),
    );
    await chat.send(`Request ${chat.log.events.length}.`);
  }
}
