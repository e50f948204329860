import { build, runTests } from './checkout';

console.error(
  'This sends real requests with your own key. Each of the three chats stops at $1, where the price is known.',
);
build();
runTests('live', process.argv.slice(2));
