import { defineConfig } from 'vitest/config';
import { moduleOf } from './scripts/markdown-modules.mjs';

const markdownModules = { name: 'markdown-modules', load: (id) => (id.endsWith('.md') ? moduleOf(id) : undefined) };

/** Slow, and in need of the npm registry. */
const INSTALL = 'test/setup/install.test.ts';

export default defineConfig({
  plugins: [markdownModules],
  test: {
    // The tests wait on processes and servers for much of their time.
    maxWorkers: '100%',
    projects: [
      {
        extends: true,
        test: { name: 'core', include: ['test/**/*.test.ts'], exclude: ['test/editor', INSTALL], testTimeout: 60_000 },
      },
      {
        extends: true,
        test: {
          name: 'bench',
          include: ['bench/*.ts'],
          fileParallelism: false,
          testTimeout: 3_600_000,
          hookTimeout: 180_000,
          expect: { poll: { timeout: 30_000, interval: 100 } },
        },
      },
      { extends: true, test: { name: 'screenshots', include: ['test/editor/screenshots.ts'], testTimeout: 600_000 } },
      { extends: true, test: { name: 'live', include: ['test/live/*.ts'], testTimeout: 600_000 } },
      { extends: true, test: { name: 'install', include: [INSTALL], testTimeout: 600_000 } },
      {
        extends: true,
        test: {
          name: 'editor',
          include: ['test/editor/**/*.test.ts'],
          // Each file runs an editor and a browser.
          maxWorkers: 2,
          testTimeout: 180_000,
          hookTimeout: 180_000,
          expect: { poll: { timeout: 30_000, interval: 100 } },
        },
      },
    ],
  },
});
