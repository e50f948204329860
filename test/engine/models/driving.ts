import fs from 'node:fs';
import path from 'node:path';
import { DUMMY_KEY } from '../../support/model-server';
import { providerKeys } from '../../support/provider-addresses';
import { setUp } from '../../support/tutti';

/** Makes a scripted failure be tried again at once. */
export const AT_ONCE = { longestWaitSeconds: 0.001 };

/**
 * A world in which only these providers have a key, and are connected unless `config` says otherwise. `config` may be a
 * function of the server's address. `play` scripts the next replies, whoever asks, and sends a message.
 */
export async function withProviders(names, { config = {}, listed = {}, env = {}, ...options } = {}) {
  const world = await setUp(options);
  Object.assign(world.env, { ANTHROPIC_API_KEY: '' }, providerKeys(DUMMY_KEY, ...names), env);
  world.model.listed = listed;
  const providers = Object.fromEntries(names.map((name) => [name, {}]));
  const own = typeof config === 'function' ? config(world.model.url) : config;
  fs.writeFileSync(path.join(world.home, 'config.json'), JSON.stringify({ providers, retry: AT_ONCE, ...own }));
  const chats = world.startEngine({ unattended: 'approve' });
  const chat = chats.create();
  const play = (...turns) => {
    world.model.script = () => turns.shift();
    return chat.send('Go on.');
  };
  const eventsOf = (type) => chat.log.events.filter((event) => event.type === type);
  const modelsAsked = () => world.model.requests.map(({ provider, model }) => `${provider}/${model}`);
  return { ...world, chats, chat, play, eventsOf, modelsAsked, requests: world.model.requests };
}
