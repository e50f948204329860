import { createVSIX } from '@vscode/vsce';
import { name, version } from '../package.json';
import { inCheckout } from './checkout';

/** Packs what is in `dist/`. The VSIX is for one platform, since it carries that platform's ripgrep. */
export async function packVsix(folder: string): Promise<string> {
  const target = `${process.platform}-${process.arch === 'arm' ? 'armhf' : process.arch}`;
  const packagePath = inCheckout(folder, `${name}-${target}-${version}.vsix`);
  await createVSIX({
    cwd: inCheckout(),
    packagePath,
    target,
    dependencies: false,
    allowMissingRepository: true,
    rewriteRelativeLinks: false,
  });
  return packagePath;
}
