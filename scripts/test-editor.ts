import fs from 'node:fs';
import { build, inCheckout, runTests } from './checkout';
import { installForTests } from './editor/test-profile';

build();
await installForTests();
fs.rmSync(inCheckout('test-results'), { recursive: true, force: true });
runTests('editor*', process.argv.slice(2));
