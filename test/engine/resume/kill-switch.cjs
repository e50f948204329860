// Loaded into a `tutti` process, which then signals itself just before its nth write to disk. Writes count from the
// start of the first run, and include those to the log, to blobs and to the workspace. Given a file's name
// for n, it waits until that file is half written.
const fs = require('node:fs');
const path = require('node:path');

const { KILL_AT, KILL_WITH, KILL_COUNT_FILE } = process.env;
const { writeFileSync } = fs;
let writes = -1;

for (const name of ['writeFileSync', 'renameSync']) {
  const real = fs[name];
  fs[name] = (...args) => {
    const isAimedAt = name === 'renameSync' && path.basename(String(args[1])) === KILL_AT;
    if ((writes >= 0 && writes++ === Number(KILL_AT)) || isAimedAt) process.kill(process.pid, KILL_WITH);
    if (writes < 0 && String(args[1]).includes('"type":"run.started"')) writes = 0;
    return real(...args);
  };
}
if (KILL_COUNT_FILE) process.on('exit', () => writeFileSync(KILL_COUNT_FILE, String(writes)));
