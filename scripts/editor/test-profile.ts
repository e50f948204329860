import fs from 'node:fs';
import { TEST_PROFILE } from '../checkout';
import { packVsix } from '../vsix';
import { findCodeServer, GET_CODE_SERVER, installInCodeServer } from './code-server';
import { findChromium, GET_CHROMIUM } from './programs';

/** Packs what is in `dist/`, and installs it where tests and benchmarks start their editors. Ends this process if it cannot. */
export async function installForTests(): Promise<void> {
  const codeServer = findCodeServer();
  if (!codeServer || !findChromium()) {
    console.error(`The editor cannot be started. ${codeServer ? GET_CHROMIUM : GET_CODE_SERVER}`);
    process.exit(1);
  }
  fs.rmSync(TEST_PROFILE, { recursive: true, force: true });
  installInCodeServer(codeServer, await packVsix('build'), TEST_PROFILE);
}
