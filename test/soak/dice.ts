import { createHash } from 'node:crypto';

/** Random numbers that depend only on these keys, so that agents get the same ones in whichever order they ask. */
export function dice(...keys) {
  let thrown = 0;
  const below = (limit) => createHash('sha1').update(`${keys} ${thrown++}`).digest().readUInt32BE() % limit;
  return { below, oneIn: (odds) => below(odds) === 0, pick: (choices) => choices[below(choices.length)] };
}
