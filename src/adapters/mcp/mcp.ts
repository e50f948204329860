import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Mcp, Secrets } from '../../engine/ports/mcp';
import { isKeyVariable } from '../node/environment';
import { type Home, writePrivateFile } from '../node/home';
import { accountKey, type Browser } from './account';

/** What differs between the editor and the terminal. */
export interface McpHostParts extends Pick<Mcp, 'ask' | 'editor'> {
  secrets: Secrets;
  browser: Browser;
}

export function mcpPort(home: Home, { browser, ...own }: McpHostParts): Mcp {
  const { secrets } = own;
  // The folder's name carries the format's version. It is a cache: what is missing is asked for again.
  const offerFile = (key: string): string => path.join(home.folder, 'mcp-offers-v1', key);
  return {
    ...own,
    userHome: os.homedir(),
    connect: async (target, parts, signal) =>
      (await import('./client')).connect(target, { ...parts, secrets, browser }, signal),
    signOut: (url) => secrets.set(accountKey(url), undefined),
    variable(name): ReturnType<Mcp['variable']> {
      const value = process.env[name];
      if (typeof value !== 'string') return undefined;
      return { value, isModelKey: isKeyVariable(name) };
    },
    remembered(key): unknown {
      try {
        return JSON.parse(fs.readFileSync(offerFile(key), 'utf8'));
      } catch {
        return undefined;
      }
    },
    remember: (key, offer) => writePrivateFile(offerFile(key), JSON.stringify(offer)),
  };
}
