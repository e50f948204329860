import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { inCheckout } from '../checkout';
import { hasKey, SAMPLE_REQUEST, type Stage } from './stage';

/** A chat in the user's own project; in the sample, one request and its undoing. Gives the exit code. */
export async function runInTerminal({ kind, folder, env }: Stage, leaving: AbortSignal): Promise<number> {
  const tutti = async (...args: string[]): Promise<number> => {
    console.log(`\n$ ${['tutti', ...args.map((word) => (word.includes(' ') ? `"${word}"` : word))].join(' ')}`);
    const child = spawn(process.execPath, [inCheckout('dist/cli.js'), ...args], { cwd: folder, env, stdio: 'inherit' });
    // Ctrl+C reaches the child by itself, and in a chat it only stops the run.
    const passOn = (signal: NodeJS.Signals): boolean => child.kill(signal);
    process.on('SIGTERM', passOn);
    const [code] = await once(child, 'exit');
    process.off('SIGTERM', passOn);
    return code ?? 1;
  };

  if (kind === 'own') {
    // This fails, and says what to do, unless some provider has a key or is connected.
    return hasKey(env) || (await tutti('models')) === 0 ? tutti() : 1;
  }

  // Only a script's commands are known beforehand, so only they may be approved with nobody there.
  const approval = kind === 'tour' && !process.stdin.isTTY ? ['--yes'] : [];
  for (const args of [['run', ...approval, SAMPLE_REQUEST], ['sessions'], ['changes'], ['revert']]) {
    const code = leaving.aborted ? 130 : await tutti(...args);
    if (code !== 0) return code;
  }
  return 0;
}
