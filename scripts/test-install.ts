import { runTests } from './checkout';

runTests('install', process.argv.slice(2));
