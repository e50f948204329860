import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import vm from 'node:vm';

const DIGEST_BYTES = 32;

/**
 * Loads the CommonJS bundles of one folder with the code that an earlier run compiled. Node's own compile cache begins
 * with Node 22, lacks the functions that are compiled when first called, and cannot be had for only part of a process.
 */
export class CodeCache {
  private readonly loaded = new Map<string, { exports: unknown }>();
  private readonly uncached = new Map<string, { script: vm.Script; source: Buffer }>();

  constructor(
    private readonly bundles: string,
    private readonly folder: string,
    private readonly requireOther: NodeJS.Require,
  ) {}

  /** `./name.js` is a bundle, and anything else is Node's to find. */
  readonly require = (id: string): unknown =>
    id.startsWith('./') ? (this.loaded.get(id) ?? this.load(id)).exports : this.requireOther(id);

  /** Stores what has been compiled so far, for each bundle that had nothing stored. Gives those bundles. */
  keep(): string[] {
    const ids = [...this.uncached.keys()];
    try {
      for (const [id, { script, source }] of this.uncached) {
        const code = script.createCachedData();
        fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
        fs.writeFileSync(this.fileOf(id), Buffer.concat([digestOf(source, code), code]));
      }
    } catch {
      // The next run is only as slow as this one.
    }
    this.uncached.clear();
    return ids;
  }

  private load(id: string): { exports: unknown } {
    const filename = path.resolve(this.bundles, id);
    const source = fs.readFileSync(filename);
    const wrapped = `(function (module, exports, require, __dirname) {${source}\n})`;
    const script = new vm.Script(wrapped, { filename, cachedData: this.stored(id, source) });
    if (script.cachedDataRejected !== false) this.uncached.set(id, { script, source });
    const bundle = { exports: {} };
    script.runInThisContext()(bundle, bundle.exports, this.require, this.bundles);
    this.loaded.set(id, bundle);
    return bundle;
  }

  private stored(id: string, source: Buffer): Buffer | undefined {
    try {
      const stored = fs.readFileSync(this.fileOf(id));
      const code = stored.subarray(DIGEST_BYTES);
      return stored.subarray(0, DIGEST_BYTES).equals(digestOf(source, code)) ? code : undefined;
    } catch {
      return undefined;
    }
  }

  /** People switch between versions of Node from one project to the next. */
  private fileOf(id: string): string {
    return path.join(this.folder, `${path.basename(id, '.js')}-node${Number.parseInt(process.versions.node, 10)}`);
  }
}

/** V8 would take code that is damaged, or that another build of Node made, or made from another source of the same length. */
function digestOf(source: Buffer, code: Buffer): Buffer {
  return createHash('sha256').update(`${process.execPath} ${process.version}`).update(source).update(code).digest();
}
