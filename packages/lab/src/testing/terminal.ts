import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import { onTestFinished } from 'vitest';
import { eventually } from '../process/eventually.ts';

/** A shell's command line on a pseudo-terminal, through util-linux's `script`. */
export function inTerminal(command: string, env: NodeJS.ProcessEnv) {
  const args = ['--quiet', '--return', '--command', `stty cols 200 rows 50; exec ${command}`, '/dev/null'];
  const child = spawn('script', args, { cwd: env.HOME, env: { ...env, SHELL: '/bin/sh', TERM: 'xterm' } });
  onTestFinished(() => void child.kill('SIGKILL'));
  const status = once(child, 'close').then(([code]) => code as number | null);
  let raw = '';
  let seen = 0;
  child.stdout.setEncoding('utf8').on('data', (chunk: string) => (raw += chunk));
  const shown = (): string => stripVTControlCharacters(raw);

  /** Waits for a text, and gives what was shown from the last wait up to its end. */
  function until(wanted: string): Promise<string> {
    return eventually(() => {
      const fresh = shown().slice(seen);
      if (!fresh.includes(wanted)) throw new Error(`"${wanted}" was not shown, but:\n${fresh}`);
      const end = fresh.indexOf(wanted) + wanted.length;
      seen += end;
      return fresh.slice(0, end);
    });
  }

  return { status, shown, until, type: (keys: string): void => void child.stdin.write(keys) };
}
