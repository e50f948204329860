import fc from 'fast-check';
import { expect, test } from 'vitest';
import { layOut } from '../../webview/plans/layout';

const SHAPE = { flow: 'y', width: 80, height: 20, gap: 6, stride: 24 };
const IDS = ['constructor', '__proto__', '1', 'a b', 'api', 'ui', 'docs', 'tests', '\u0000', 'x.y'];

const graphs = fc
  .array(fc.subarray(IDS), { minLength: 1, maxLength: IDS.length })
  .map((lists) => lists.map((ids, at) => ({ id: IDS[at], dependsOn: ids.filter((id) => IDS.indexOf(id) < at) })));

test('whatever the ids, tasks lie inside the graph, apart, and after what they depend on', () => {
  const property = fc.property(graphs, (nodes) => {
    const { corners, width, height, edges } = layOut(nodes, SHAPE);
    for (const { id, dependsOn } of nodes) {
      const { x, y } = corners.get(id);
      expect([x >= 0, y >= 0, x + SHAPE.width <= width, y + SHAPE.height <= height]).not.toContain(false);
      for (const other of dependsOn) expect(corners.get(other).y + SHAPE.height).toBeLessThan(y);
      const overlapping = [...corners.values()].filter((at) => at.y === y && Math.abs(at.x - x) < SHAPE.width);
      expect(overlapping).toHaveLength(1);
      expect(edges.some(({ to }) => to === id)).toBe(dependsOn.length > 0);
    }
    expect(edges.map(({ path }) => path).join()).not.toContain('NaN');
  });
  fc.assert(property, { seed: 5, numRuns: 60 });
});

test('tasks that are alike keep the order of the plan', () => {
  const firsts = ['a', 'b', 'c'].map((id) => ({ id, dependsOn: [] }));
  const { corners } = layOut([...firsts, { id: 'last', dependsOn: ['a', 'b', 'c'] }], SHAPE);
  expect(firsts.map(({ id }) => corners.get(id).x)).toEqual([0, 86, 172]);
});

test('in the largest plan, with every task after all before it, only the chain is drawn', () => {
  const ids = Array.from({ length: 200 }, (_, index) => `t${index}`);
  const { edges } = layOut(
    ids.map((id, index) => ({ id, dependsOn: ids.slice(0, index) })),
    SHAPE,
  );
  expect(edges.map(({ from, to }) => [from, to])).toEqual(ids.slice(1).map((id, index) => [ids[index], id]));
});
