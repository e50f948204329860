// Makes the README's pictures, in media/screenshots, by playing the tour in the real editor.
import { build, runTests } from './checkout';
import { installForTests } from './editor/test-profile';

build();
await installForTests();
runTests('screenshots', []);
