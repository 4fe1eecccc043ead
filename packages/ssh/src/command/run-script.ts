import { quoteWord } from '@bowline/kit';
import type { Host } from '../hosts/hosts.ts';
import { type Limits, type Outcome, runCommand } from './run-command.ts';
import type { Sudo } from './sudo.ts';

const DEFAULT_MAX_BYTES = 4 * 1024 * 1024;
const MAX_STDERR_BYTES = 16 * 1024;

export interface ScriptOptions extends Limits {
  /** The script's `$1` and so on. None may hold a line break. */
  args?: string[];
  sudo?: Sudo | undefined;
  /** Output past this is dropped. */
  maxBytes?: number;
}

export interface ScriptResult extends Outcome {
  /** Not masked. It starts with whatever the user's login scripts print. */
  stdout: Buffer;
  stderr: string;
}

/** Keeps the start of a stream. */
function collector(maxBytes: number): { add: (chunk: Buffer) => void; bytes: () => Buffer } {
  const chunks: Buffer[] = [];
  let size = 0;
  return {
    add(chunk) {
      if (size < maxBytes) chunks.push(Buffer.from(chunk.subarray(0, maxBytes - size)));
      size += chunk.length;
    },
    bytes: () => Buffer.concat(chunks),
  };
}

/**
 * Runs one of our own scripts with the host's sh, whatever the login shell is. The script goes in on stdin, so the
 * programs that it starts must not read theirs. It throws only if the script was not sent.
 */
export async function runScript(host: Host, script: string, options: ScriptOptions): Promise<ScriptResult> {
  const { args = [], sudo, maxBytes = DEFAULT_MAX_BYTES } = options;
  const stdout = collector(maxBytes);
  const stderr = collector(MAX_STDERR_BYTES);
  const command = args.length > 0 ? `exec sh -s -- ${args.map(quoteWord).join(' ')}` : 'exec sh';
  const output = { stdout: stdout.add, stderr: stderr.add };
  const outcome = await runCommand(host, { command, stdin: script, sudo }, output, options);
  return { ...outcome, stdout: stdout.bytes(), stderr: stderr.bytes().toString() };
}
