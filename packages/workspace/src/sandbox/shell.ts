import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Writable } from 'node:stream';
import { type Environment, matchesAnyGlob, OutputBuffer, type OutputListener, streamOutput } from '@bowline/kit';
import { NETWORK_VARIABLES, PASSED_VARIABLES } from '../variables.ts';
import type { Launch, Policy, Sandbox } from './policy.ts';

/** How long output may still arrive after the shell has ended. */
const DRAIN_MS = 1000;

/**
 * Node gives a child sockets, which `> /dev/stderr` cannot open. This puts real pipes in between, which outlast a
 * `kill 0`.
 */
const THROUGH_PIPES = 'exec "$@" > >(trap "" TERM; exec "$0") 2> >(trap "" TERM; exec "$0" >&2)';

/** Descriptor 4 closes when the server ends, even by SIGKILL, and that ends the command's process group. */
const ENDS_WITH_SERVER = '(trap "" TERM; read -ru 4; kill -KILL 0) >/dev/null 2>&1 3<&- & exec 4<&-';

export interface Shell {
  bash: string;
  cat: string;
  env: Environment;
  /** Undefined if there is none that works. */
  sandbox: Sandbox | undefined;
}

export interface Outcome {
  /** The exit status, or the name of the signal that ended it. */
  status: number | string;
  stdout: OutputBuffer;
  stderr: OutputBuffer;
}

function environment(env: Environment, network: boolean, temp: string): Environment {
  function isPassed(name: string, value = ''): boolean {
    if (matchesAnyGlob(PASSED_VARIABLES, name)) return true;
    // A proxy's URL with an `@` holds a login.
    return network && NETWORK_VARIABLES.includes(name) && !value.includes('@');
  }
  const passed = Object.entries(env).filter(([name, value]) => isPassed(name, value));
  const cache = join(temp, '.cache');
  const own = {
    TMPDIR: temp,
    XDG_CACHE_HOME: cache,
    npm_config_cache: join(cache, 'npm'),
    TERM: 'dumb',
    NO_COLOR: '1',
  };
  return { ...Object.fromEntries(passed), ...own };
}

/** Runs a line to its end or until the signal fires, and then ends all that it started. */
export async function runLine(
  { bash, cat, env, sandbox }: Shell,
  line: string,
  policy: Policy,
  signal: AbortSignal,
  listener?: OutputListener,
): Promise<Outcome> {
  signal.throwIfAborted();
  const launch: Launch = sandbox?.launch(policy) ?? { prefix: [], temp: tmpdir() };
  const command = [...launch.prefix, bash, '--norc', '-c', '--', line, 'bash'];
  // An outer bash, outside the sandbox, sets up the pipes. It gets `cat` as $0 and the command as "$@".
  const wrapper = ['--norc', '-c', `${ENDS_WITH_SERVER}; ${THROUGH_PIPES}`, cat];
  const child = spawn(bash, [...wrapper, ...command], {
    cwd: policy.root,
    env: { ...environment(env, policy.network, launch.temp), ...policy.variables },
    stdio: ['ignore', 'pipe', 'pipe', launch.input ? 'pipe' : 'ignore', 'pipe'],
    detached: true,
  });
  const stdout = new OutputBuffer();
  const stderr = new OutputBuffer();
  child.stdout?.on('data', (chunk: Buffer) => stdout.write(chunk));
  child.stderr?.on('data', (chunk: Buffer) => stderr.write(chunk));
  const sandboxInput = child.stdio[3] as Writable | null;
  // A sandbox that fails before it reads this says so on stderr.
  sandboxInput?.on('error', () => {});
  sandboxInput?.end(launch.input);

  const endGroup = (): void => {
    try {
      if (child.pid) process.kill(-child.pid, 'SIGKILL');
    } catch {
      // Nothing of it is left.
    }
  };
  let drain: NodeJS.Timeout | undefined;
  child.once('exit', () => {
    drain = setTimeout(endGroup, DRAIN_MS);
  });
  signal.addEventListener('abort', endGroup);
  try {
    const drained = [child.stdout, child.stderr].flatMap((stream) => (stream ? once(stream, 'close') : []));
    const exited = once(child, 'exit') as Promise<[number | null, string]>;
    const ended = Promise.all([exited, ...drained]);
    const [[code, signalName]] = await (listener ? streamOutput(ended, [stdout, stderr], listener) : ended);
    return { status: code ?? signalName, stdout, stderr };
  } finally {
    clearTimeout(drain);
    signal.removeEventListener('abort', endGroup);
    endGroup();
    await launch.cleanUp?.();
  }
}
