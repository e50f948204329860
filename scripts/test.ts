import { build, runTests } from './checkout';

build();
runTests('core', process.argv.slice(2));
