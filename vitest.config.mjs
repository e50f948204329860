import { defineConfig } from 'vitest/config';
import { moduleOf } from './scripts/markdown-modules.mjs';

const markdownModules = { name: 'markdown-modules', load: (id) => (id.endsWith('.md') ? moduleOf(id) : undefined) };

/** Slow, and in need of the npm registry. */
const INSTALL = 'test/setup/install.test.ts';

/** Tutti waits only seconds for a language server, and a second editor that is starting can take the cores for longer. */
const LANGUAGE = 'test/editor/language.test.ts';
const IN_EDITOR = { testTimeout: 180_000, hookTimeout: 180_000, expect: { poll: { timeout: 30_000, interval: 100 } } };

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
        // Each file runs an editor and a browser.
        test: { ...IN_EDITOR, name: 'editor', include: ['test/editor/*.test.ts'], exclude: [LANGUAGE], maxWorkers: 2 },
      },
      { extends: true, test: { ...IN_EDITOR, name: 'editor-alone', include: [LANGUAGE], sequence: { groupOrder: 1 } } },
    ],
  },
});
