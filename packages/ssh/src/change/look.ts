// Reads a file that is to be changed, with all that decides whether it can be. It changes nothing on the host.
import {
  type CallContext,
  CREDENTIALS_IN_HOME,
  type Environment,
  formatBytes,
  oneLine,
  RefusedError,
  UsageError,
} from '@bowline/kit';
import { refusedSudoPassword } from '../command/run-command.ts';
import { runScript, type ScriptResult } from '../command/run-script.ts';
import type { Sudo } from '../command/sudo.ts';
import type { Host, Hosts } from '../hosts/hosts.ts';

export const MAX_FILE_BYTES = 4 * 1024 * 1024;
export const LOOK_SECONDS = 40;
const ROOM_FOR_FACTS = 256 * 1024;
const START = '\nbowline-file-facts\n';

/** Prints a line for each fact, an empty line, and the file's bytes. */
const LOOK = String.raw`{
  export LC_ALL=C
  unset CDPATH
  printf '\n%s\n' bowline-file-facts
  fact() { printf '%s %s\n' "$1" "$2"; }
  stop() { fact kind "$1"; echo; exit 0; }
  command -v readlink >/dev/null || { echo 'readlink is not installed' >&2; exit 1; }

  # Link by link, since BusyBox's readlink -f does not follow a symlink to a file that is yet to be made.
  login_home=$(pwd)
  next=$1
  hops=0
  while true; do
    [ -d "$next" ] && stop folder
    cd -P "$(dirname "$next")" 2>/dev/null || stop unreachable
    name=$(basename "$next")
    [ -L "./$name" ] || break
    next=$(readlink "./$name")
    case $next in /*) ;; *) next=$(pwd -P)/$next ;; esac
    [ "$(printf %s "$next" | wc -l)" -eq 0 ] || stop odd-name
    fact via "$next"
    hops=$((hops + 1))
    [ $hops -le 40 ] || stop unreachable
  done
  folder=$(pwd -P)
  case $folder in /) real=/$name ;; *) real=$folder/$name ;; esac
  [ "$(printf %s "$real" | wc -l)" -eq 0 ] || stop odd-name
  fact real "$real"
  fact user "$(id -u)"
  # Dotfile managers leave a link in the usual place, and the credentials elsewhere.
  for place in ${CREDENTIALS_IN_HOME.join(' ')}; do
    [ -e "$login_home/$place" ] || continue
    case $real/ in "$(readlink -f "$login_home/$place")"/*) fact via "~/$place" ;; esac
  done
  [ -w "$folder" ] && fact folder writable

  # Under sudo, HOME may still be the user's.
  if [ "$(id -u)" = 0 ]; then home=~root; else home=$HOME; fi
  copies=$home/.local/state/bowline/undo
  nearest=$copies
  until [ -e "$nearest" ]; do nearest=$(dirname "$nearest"); done
  [ -d "$nearest" ] && [ -w "$nearest" ] && fact copies "$copies"

  [ -e "$real" ] || stop absent
  [ -f "$real" ] || stop special
  [ -r "$real" ] || stop unreadable
  [ -w "$real" ] && fact file writable
  fact listing "$(ls -ldn "$real")"
  fact kind file
  echo
  head -c ${MAX_FILE_BYTES + 1} "$real"
} </dev/null
`;

export type ChangeContext = CallContext & { hosts: Hosts; env: Environment };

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
  /** Whether the user is root, or owns the file. Nobody else could give a new file the same owner. */
  canKeepOwner: boolean;
  isWritable: boolean;
  isFolderWritable: boolean;
  /** Where the user can keep private copies of files, if anywhere. */
  copiesFolder: string | undefined;
}

/** A script's own last words, or else how it ended. */
export function reasonOf({ stderr, ending, exitCode }: ScriptResult): string {
  return (exitCode !== undefined && oneLine(stderr)) || ending;
}

function parseLook(stdout: Buffer, path: string): Look | undefined {
  const start = stdout.indexOf(START);
  const end = stdout.indexOf('\n\n', start + 1);
  if (start < 0 || end < 0) return undefined;
  const lines = stdout.toString('utf8', start + START.length, end).split('\n');
  const facts = (name: string) =>
    lines.filter((line) => line.startsWith(`${name} `)).map((line) => line.slice(name.length + 1));
  const fact = (name: string): string | undefined => facts(name)[0];
  const [, hardLinks = '1', owner] = fact('listing')?.split(/\s+/) ?? [];
  const kind = fact('kind') ?? '';
  return {
    kind,
    real: fact('real') ?? path,
    otherPaths: facts('via'),
    bytes: kind === 'file' ? stdout.subarray(end + 2) : undefined,
    hardLinks: Number(hardLinks),
    canKeepOwner: fact('user') === '0' || fact('user') === owner,
    isWritable: fact('file') !== undefined,
    isFolderWritable: fact('folder') !== undefined,
    copiesFolder: fact('copies'),
  };
}

/** Throws only if the host could not be asked. What is wrong with the file is for `checkCanReplace` to say. */
export async function lookAt({ host, sudo }: Access, path: string, signal: AbortSignal): Promise<Look> {
  const { name } = host.target;
  // A look comes before the question, so a model could otherwise lock the account by calling again and again.
  if (sudo && refusedSudoPassword(host)) {
    throw new RefusedError(
      `Refused: sudo on ${name} did not accept the password, which is not tried again unasked. Mend sudo_password_env and restart, or get it accepted in a call of ssh with sudo.`,
    );
  }
  const limits = { seconds: LOOK_SECONDS, signal, maxBytes: MAX_FILE_BYTES + ROOM_FOR_FACTS };
  const result = await runScript(host, LOOK, { ...limits, args: [path.startsWith('/') ? path : `./${path}`], sudo });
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
  if (look.bytes && !look.canKeepOwner) return `belongs to another user, and would lose its owner.${advice}`;
  return undefined;
}

/** Throws unless the file can be created, or replaced whole with its mode and owner. */
export function checkCanReplace(look: Look, { host, sudo }: Access): void {
  const problem = problemOf(look, sudo !== undefined);
  if (problem) throw new UsageError(`${look.real} on ${host.target.name} ${problem}`);
}
