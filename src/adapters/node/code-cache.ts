import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import vm from 'node:vm';

const DIGEST_BYTES = 32;

interface Loaded {
  exports: unknown;
  wasCached: boolean;
  /** Stores all that has been compiled so far, for the next load. */
  keep(): Promise<void>;
}

/**
 * Loads a CommonJS bundle with the compiled code of an earlier load. Node's own compile cache cannot be had for one
 * file, and an editor's process belongs to other extensions too.
 */
export function loadWithCodeCache(bundle: string, cacheFile: string, requireInBundle: NodeJS.Require): Loaded {
  const source = fs.readFileSync(bundle);
  // V8 takes code that is damaged, or that was made from another source of the same length.
  const digestOf = (code: Buffer): Buffer => createHash('sha256').update(source).update(code).digest();
  const stored = readIfPossible(cacheFile);
  const code = stored.subarray(DIGEST_BYTES);
  const cachedData = stored.subarray(0, DIGEST_BYTES).equals(digestOf(code)) ? code : undefined;

  const wrapped = `(function (module, exports, require, __dirname) {${source}\n})`;
  const script = new vm.Script(wrapped, { filename: bundle, cachedData });
  const loaded = { exports: {} };
  script.runInThisContext()(loaded, loaded.exports, requireInBundle, path.dirname(bundle));
  return {
    exports: loaded.exports,
    wasCached: script.cachedDataRejected === false,
    async keep(): Promise<void> {
      const compiled = script.createCachedData();
      await fs.promises.mkdir(path.dirname(cacheFile), { recursive: true });
      await fs.promises.writeFile(cacheFile, [digestOf(compiled), compiled]);
    },
  };
}

function readIfPossible(file: string): Buffer {
  try {
    return fs.readFileSync(file);
  } catch {
    return Buffer.alloc(0);
  }
}
