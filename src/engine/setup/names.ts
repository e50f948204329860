/** The built-in roles that stand in for other tools' own agents. */
const STAND_INS = new Map([
  ['explore', 'researcher'],
  ['general-purpose', 'worker'],
  ['general', 'worker'],
  ['build', 'commander'],
  ['plan', 'planner'],
]);

const LONGEST_NAME = 100;

/** A name as it is typed after `@` or `/`. A star stays, for names that are patterns. */
export function slug(written: string): string {
  const words = written.normalize().toLowerCase().replaceAll('#', 'sharp').replaceAll('++', 'pp');
  return (words.match(/[\p{L}\p{N}_*]+(?:[.:][\p{L}\p{N}_]+)*/gu) ?? []).join('-').slice(0, LONGEST_NAME);
}

/** OpenCode puts an agent's folders before its name. */
export function agentName(written: string): string {
  return slug(written.split('/').at(-1) ?? '');
}

export function standInFor(name: string): string {
  return STAND_INS.get(name) ?? name;
}

/** By its name, or else by an alias. */
export function findNamed<Item extends { name: string; aliases?: readonly string[] }>(
  written: string,
  among: readonly Item[],
): Item | undefined {
  const name = slug(written);
  return among.find((item) => item.name === name) ?? among.find(({ aliases }) => aliases?.includes(name));
}
