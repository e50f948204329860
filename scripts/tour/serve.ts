import fs from 'node:fs';
import path from 'node:path';
import { ROLE_NAMES } from '../../src/engine/roles/roles';
import { type Call, nextBeat, type Request } from './player';
import { TOUR } from './script';

const MODEL = 'anthropic/scripted-tour-no-AI';

interface ModelServer {
  DUMMY_KEY: string;
  startModelServer(
    script: (request: Request) => { text: string; calls?: Call[]; pauseMs: number },
  ): Promise<{ url: string; close(): void }>;
}

// The server is test code, which has no types. The bundler follows a `require`, and the type checker does not.
const { DUMMY_KEY, startModelServer }: ModelServer = require('../../test/support/model-server');

interface RunningTour {
  /** Points Tutti at the tour, and away from the user's own chats and settings. */
  env: NodeJS.ProcessEnv;
  close(): void;
}

/** `pauseMs` comes after every few words, so that a person can follow. */
export async function serveTour(sample: string, home: string, pauseMs: number): Promise<RunningTour> {
  const roles = Object.fromEntries(ROLE_NAMES.map((name) => [name, { model: MODEL }]));
  const models = { [MODEL]: { price: { input: 0, output: 0 } } };
  fs.mkdirSync(home, { recursive: true });
  fs.writeFileSync(path.join(home, 'config.json'), JSON.stringify({ model: MODEL, roles, models }));
  const { url, close } = await startModelServer((request) => {
    const { say, calls } = nextBeat(TOUR, sample, request);
    return { text: say, calls, pauseMs };
  });
  return { env: { TUTTI_HOME: home, ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: DUMMY_KEY }, close };
}
