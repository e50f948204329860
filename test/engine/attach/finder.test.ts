import { expect, test } from 'vitest';
import { makeProject } from '../../support/project';
import { setUp } from '../../support/tutti';

const empty = (...names) => Object.fromEntries(names.map((name) => [name, '']));

test('a few letters find files and folders in every root, and nothing that is ignored', async () => {
  const files = empty('src/cart.ts', 'src/cart-total.test.ts', 'cars/art.md', '文档/说明.md', 'out/cart.js');
  const { startEngine, project } = await setUp({ files: { ...files, '.gitignore': 'out\n' } });
  project.commit();
  const other = makeProject(empty('lib/UserCart.go', 'node_modules/cart/index.js'));
  const roots = [
    { name: 'web', path: project.root },
    { name: 'api', path: other.root },
  ];
  const { finder } = startEngine({ ports: () => ({ roots }) }).host;
  const find = async (query) => (await finder.find(query)).map(({ path }) => path);

  const carts = await find('cart');
  expect(carts[0]).toBe('web/src/cart.ts');
  expect(carts.slice(1, 3).sort()).toEqual(['api/lib/UserCart.go', 'web/src/cart-total.test.ts']);
  expect(carts.slice(3)).toEqual(['web/cars/art.md']);
  expect(await find('USRCRT')).toEqual(['api/lib/UserCart.go']);
  expect((await find('src'))[0]).toBe('web/src/');
  expect(await find('api\\lib\\u')).toEqual(['api/lib/UserCart.go']);
  expect(await find('说')).toEqual(['web/文档/说明.md']);
  expect(await find('(*')).toEqual([]);
  expect(await finder.endingIn('cart.ts')).toEqual(['web/src/cart.ts']);

  other.write('lib/fresh.go', '');
  await expect.poll(() => finder.refresh(), { timeout: 30_000 }).toBe(true);
  expect(await find('fresh')).toEqual(['api/lib/fresh.go']);
});
