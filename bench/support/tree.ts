import { makeProject } from '../../test/support/project';

export const fileName = (index) => `packages/p${index % 50}/src/d${Math.floor(index / 1000)}/module${index}.js`;

/** Fills a project with this many source files of about 2 KB each, and commits them. */
export function fillProject(files, project = makeProject()) {
  for (let index = 0; index < files; index++) {
    const lines = Array.from(
      { length: 40 },
      (_, line) => `export const value${index}x${line} = () => ${line} * ${index};`,
    );
    project.write(fileName(index), `${lines.join('\n')}\n`);
  }
  return project.commit();
}
