import { createHash } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { CACHE } from '../editor/code-server';
import { copySample } from '../tour/copy-sample';
import { serveTour } from '../tour/serve';

export const SAMPLE_REQUEST = 'Fix the failing test';

/** What Tutti is opened on, and what it talks to. */
export interface Stage {
  /** The tour and the sample with a real model both use a scratch copy of the sample. */
  kind: 'tour' | 'sample' | 'own';
  folder: string;
  /** The editor's profile. An editor that is already running keeps its environment, so each stage has its own. */
  profile: string;
  env: NodeJS.ProcessEnv;
  close(): void;
}

export function hasKey(env: NodeJS.ProcessEnv): boolean {
  return Boolean(env.ANTHROPIC_API_KEY?.trim());
}

/** The user's own project never gets the tour. Its profile is kept, with any unsaved text in it. */
export function ownStage(folder: string): Stage {
  const profile = path.join(CACHE, 'profiles', createHash('sha256').update(folder).digest('hex').slice(0, 12));
  return { kind: 'own', folder, profile, env: process.env, close: () => {} };
}

export async function sampleStage(): Promise<Stage> {
  const scratch = fs.realpathSync.native(fs.mkdtempSync(path.join(os.tmpdir(), 'tutti-')));
  const folder = path.join(scratch, 'split-the-bill');
  copySample(folder);
  const pauseMs = process.stdout.isTTY ? 60 : 0;
  const tour = hasKey(process.env) ? undefined : await serveTour(folder, path.join(scratch, 'home'), pauseMs);
  return {
    kind: tour ? 'tour' : 'sample',
    folder,
    profile: path.join(scratch, 'editor'),
    env: { ...process.env, ...tour?.env },
    close(): void {
      tour?.close();
      fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
