import fs from 'node:fs';
import { build, inCheckout, runTests, TEST_PROFILE } from './checkout';
import { findCodeServer, GET_CODE_SERVER, installInCodeServer } from './editor/code-server';
import { findChromium, GET_CHROMIUM } from './editor/programs';
import { packVsix } from './vsix';

const codeServer = findCodeServer();
if (!codeServer || !findChromium()) {
  console.error(`The editor tests cannot run. ${codeServer ? GET_CHROMIUM : GET_CODE_SERVER}`);
  process.exit(1);
}

build();
for (const stale of [TEST_PROFILE, inCheckout('test-results')]) fs.rmSync(stale, { recursive: true, force: true });
installInCodeServer(codeServer, await packVsix('build'), TEST_PROFILE);
runTests('editor', process.argv.slice(2));
