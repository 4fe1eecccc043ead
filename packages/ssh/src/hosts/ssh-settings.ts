// Asks `ssh -G` for a host's settings, since no library follows Include and Match as ssh does.
import { existsSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { ConfigError, type Environment, homeDirectory, isNotInstalled, messageOf, runProgram } from '@bowline/kit';

const TIMEOUT_MS = 10_000;
/** How ssh prints a byte order mark, which it takes for part of the first keyword. */
const PRINTED_BOM = /\\357\\273\\277|\\377\\376/;

/** Gives the values of a keyword, which is in lower case. */
export type Settings = (keyword: string) => string[];

/** ssh finds its config by the account's home folder. Like the rest of Bowline, we follow HOME. */
function configOption(env: Environment): string[] {
  if (homeDirectory(env) === userInfo().homedir) return [];
  const file = join(homeDirectory(env), '.ssh', 'config');
  return ['-F', existsSync(file) ? file : 'none'];
}

/** `options` are further arguments of ssh. */
export async function readSettings(name: string, options: string[], env: Environment): Promise<Settings> {
  const args = ['-G', '-T', ...configOption(env), ...options, '--', name];
  const unreadable = (reason: string): Error =>
    new ConfigError(`Cannot read the OpenSSH config for ${name}: ${reason}`);
  const { status, stdout, stderr } = await runProgram('ssh', args, { env, timeoutMs: TIMEOUT_MS }).catch(
    (error: unknown) => {
      throw unreadable(isNotInstalled(error) ? 'the program ssh is not on the PATH' : messageOf(error));
    },
  );
  if (status !== 0) {
    const hint = PRINTED_BOM.test(stderr) ? 'ssh takes no byte order mark. Save the file as plain UTF-8. ' : '';
    throw unreadable(hint + (stderr.trim() || `ssh -G failed (${status})`));
  }
  const lines = stdout.split(/\r?\n/);
  return (keyword) =>
    lines.filter((line) => line.startsWith(`${keyword} `)).map((line) => line.slice(keyword.length + 1));
}
