// Reads a file that is to be changed, with all that decides whether it can be. It changes nothing on the host.
import { type CallContext, type Environment, formatBytes, oneLine, UsageError } from '@bowline/kit';
import { runScript, type ScriptResult } from '../command/run-script.ts';
import type { Sudo } from '../command/sudo.ts';
import type { Host, Hosts } from '../hosts/hosts.ts';
import { LOOK, MAX_FILE_BYTES, START } from './look-script.ts';

export const LOOK_SECONDS = 40;
const ROOM_FOR_FACTS = 256 * 1024;

export type ChangeContext = CallContext & { hosts: Hosts; env: Environment; caller: string | undefined };

/** A host, and whether to work on it through sudo. */
export interface Access {
  host: Host;
  sudo: Sudo | undefined;
}

export interface Look {
  kind: string;
  /** With no symlink in it. */
  real: string;
  /** Other paths that lead to it: those of the symlinks on the way, and that of a place of credentials that is a link. */
  otherPaths: string[];
  /** Absent unless it is a file that could be read. It has one byte more than the limit if the file is larger. */
  bytes: Buffer | undefined;
  hardLinks: number;
  /** What of the file's own a copy by this user would not get, if anything. */
  wouldLose: 'its owner' | 'its group' | 'its setuid or setgid bit' | 'its ACL' | undefined;
  /** What a new file would get, as in `mode 644, owner root`. */
  ifCreated: string;
  isWritable: boolean;
  isFolderWritable: boolean;
  /** Where the user can keep private copies of files, if anywhere. */
  copiesFolder: string | undefined;
}

/** A script's own last words, or else how it ended. */
export function reasonOf({ stderr, ending, exitCode }: ScriptResult): string {
  return (exitCode !== undefined && oneLine(stderr)) || ending;
}

type Fact = (name: string) => string | undefined;

/** The fields of a line of `ls -ldn`. */
function parseListing(line = ''): { mode: string; hardLinks: number; owner: string; group: string } {
  const [mode = '', hardLinks = '1', owner = '', group = ''] = line.split(/\s+/);
  return { mode, hardLinks: Number(hardLinks), owner, group };
}

function whatWouldBeLost(fact: Fact): Look['wouldLose'] {
  const { mode, owner, group } = parseListing(fact('listing'));
  // Programs whose ls does not mark an ACL, such as BusyBox's, do not copy one either.
  if (fact('acl') && !mode.endsWith('+')) return 'its ACL';
  if (fact('user') === '0' || !mode) return undefined;
  if (fact('user') !== owner) return 'its owner';
  const folder = parseListing(fact('folder-listing'));
  const inheritsGroup = /^.{6}s/i.test(folder.mode) && folder.group === group;
  if (!inheritsGroup && !fact('groups')?.split(' ').includes(group)) return 'its group';
  return /s/i.test(mode) ? 'its setuid or setgid bit' : undefined;
}

function parseLook(stdout: Buffer, path: string): Look | undefined {
  const start = stdout.indexOf(START);
  const end = stdout.indexOf('\n\n', start + 1);
  if (start < 0 || end < 0) return undefined;
  const lines = stdout.toString('utf8', start + START.length, end).split('\n');
  const facts = (name: string) =>
    lines.filter((line) => line.startsWith(`${name} `)).map((line) => line.slice(name.length + 1));
  const fact = (name: string): string | undefined => facts(name)[0];
  const newMode = 0o666 & ~Number.parseInt(fact('umask') ?? '', 8);
  const kind = fact('kind') ?? '';
  return {
    kind,
    real: fact('real') ?? path,
    otherPaths: facts('via'),
    bytes: kind === 'file' ? stdout.subarray(end + 2) : undefined,
    hardLinks: parseListing(fact('listing')).hardLinks,
    wouldLose: whatWouldBeLost(fact),
    ifCreated: `mode ${newMode.toString(8)}, owner ${fact('user-name')}`,
    isWritable: fact('file') !== undefined,
    isFolderWritable: fact('folder') !== undefined,
    copiesFolder: fact('copies'),
  };
}

/** Throws only if the host could not be asked. What is wrong with the file is for `checkCanReplace` to say. */
export async function lookAt({ host, sudo }: Access, path: string, signal: AbortSignal): Promise<Look> {
  const { name } = host.target;
  const limits = { seconds: LOOK_SECONDS, signal, maxBytes: MAX_FILE_BYTES + ROOM_FOR_FACTS };
  const run = () => runScript(host, LOOK, { ...limits, args: [path.startsWith('/') ? path : `./${path}`], sudo });
  const result = await (sudo ? sudo.useUnasked(name, run) : run());
  const look = result.succeeded ? parseLook(result.stdout, path) : undefined;
  if (look) return look;
  const reason = result.succeeded ? 'the host gave no POSIX shell.' : reasonOf(result);
  throw new Error(`Nothing was changed: ${path} on ${name} could not be read. ${reason}`);
}

function problemOf(look: Look, withSudo: boolean): string | undefined {
  const advice = withSudo ? '' : ' Set sudo, if root may.';
  const problems: Partial<Record<string, string>> = {
    unreachable: `is in a folder that does not exist or may not be entered, or is a loop of symlinks.${advice}`,
    'odd-name': 'leads to a name with a line break in it.',
    folder: 'is a folder.',
    special: 'is not a regular file.',
    unreadable: `may not be read by this user.${advice}`,
  };
  const readOnly = withSudo ? ' Its file system may be read-only, or it may be immutable.' : advice;
  if (problems[look.kind]) return problems[look.kind];
  if (look.bytes && look.bytes.length > MAX_FILE_BYTES) return `is larger than ${formatBytes(MAX_FILE_BYTES)}.`;
  if (look.bytes && !look.isWritable) return `may not be written.${readOnly}`;
  if (!look.isFolderWritable) return `is in a folder that may not be written, as an atomic write must.${readOnly}`;
  if (look.wouldLose === 'its ACL') return 'would lose its ACL, which this host’s cp does not copy.';
  return look.wouldLose && `would lose ${look.wouldLose}.${advice}`;
}

/** Throws unless the file can be created, or replaced whole with its mode and owner. */
export function checkCanReplace(look: Look, { host, sudo }: Access): void {
  const problem = problemOf(look, sudo !== undefined);
  if (problem) throw new UsageError(`${look.real} on ${host.target.name} ${problem}`);
}
