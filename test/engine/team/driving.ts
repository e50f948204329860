// Short ways to script a team.
import { call } from '../../support/model-server';
import { nextEvent, startChat } from '../../support/tutti';

export const task = (agent, description, more = {}) => call('task', { agent, description, ...more });
export const background = (agent, description) => task(agent, description, { background: true });
export const use = (name, input) => call('use_tool', { name, input });

/** `todo({ Write: 'done' })` */
export const todo = (statuses) =>
  call('todo', { items: Object.entries(statuses).map(([text, status]) => ({ text, status })) });

/** Puts the turns of different agents in order, without clocks. */
export function latch() {
  let open = () => {};
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return {
    open,
    opened,
    /** A turn that opens the latch when it is asked for. */
    opening: (turn = {}) => {
      return () => {
        open();
        return turn;
      };
    },
    /** A turn that waits for the latch. */
    before: (turn = {}) => {
      return () => opened.then(() => turn);
    },
  };
}

export const taskIdIn = (text) => /task_id: ([\w-]+)/.exec(text)[1];

/** A chat whose lead's turns are under the key LEAD. `run()` sends that, and waits for the whole tree. */
export async function startTeam(script, options = {}) {
  const world = await startChat({ script, ...options });
  const { chat, requestsOf } = world;
  return {
    ...world,
    async run(text = 'LEAD') {
      await chat.send(text);
      return chat.finished();
    },
    /** The texts of all the tool results that an agent got. */
    resultsOf: (agent) => requestsOf(agent).flatMap(({ results }) => results.map(({ text }) => text)),
    children: () => [...chat.log.state.sessions.values()].slice(1).map((session) => session.view()),
    eventsOf: (type) => chat.log.events.filter((event) => event.type === type),
    nextApproval: async () => (await nextEvent(chat, 'approval.asked')).approval,
  };
}
