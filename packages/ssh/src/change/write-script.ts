// The script that replaces one file. It carries the new content, and is one compound command: the shell runs none of it
// until all of it has arrived, and then needs nothing more from the connection.
import { createHash } from 'node:crypto';
import { quoteWord } from '@bowline/kit';

/** The exit codes after which the file is certainly as it was. */
export const EXIT = { changedMeanwhile: 70, failed: 71 };
export const COPY_DAYS = 30;
/** Where printf is not part of the shell, an argument's size is limited. */
const BYTES_OF_A_PRINTF = 4096;

export interface Write {
  /** With no symlink in it. */
  real: string;
  /** What the file must still hold. Undefined if there must be no file. */
  expected: Buffer | undefined;
  /** Undefined deletes the file. */
  content: Buffer | undefined;
  /** Where to keep a private copy of the old file. */
  keepCopyAt?: string | undefined;
  /** Whether a sudoers file must pass visudo. An undo puts back whatever was there. */
  checksSyntax?: boolean;
  /** A copy that is of no more use once the file is written. */
  dropCopyAt?: string | undefined;
}

const sha256 = (bytes: Buffer | undefined): string => (bytes ? createHash('sha256').update(bytes).digest('hex') : '');

/** Commands that print exactly these bytes. */
function printing(bytes: Buffer): string {
  const commands = ['true'];
  for (let start = 0; start < bytes.length; start += BYTES_OF_A_PRINTF) {
    const piece = bytes.toString('latin1', start, start + BYTES_OF_A_PRINTF);
    // In octal: all but printable ASCII, what quoting or printf would read, and a dash that would start an option.
    const format = piece.replace(/^-|[^ -~]|['%\\]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`);
    commands.push(`printf '${format}'`);
  }
  return commands.join(' &&\n');
}

const STEPS = String.raw`
  export LC_ALL=C
  unset CDPATH
  set -f
  trap '' HUP PIPE
  draft=.bowline-draft
  real=$1
  folder=$(dirname "$real")
  file=../$(basename "$real")

  digest() { { sha256sum || shasum -a 256 || sha256; } 2>/dev/null | cut -c 1-64; }
  mode_and_owner() { set -- $(ls -ldn "$1"); echo "$1 $3 $4"; }
  fail() { [ $# = 0 ] || echo "$1" >&2; exit ${EXIT.failed}; }
  take_lock() { (umask 077 && mkdir "$lock"); }
  check_unchanged() {
    [ -L "$file" ] && exit ${EXIT.changedMeanwhile}
    if [ -z "$expected" ]; then [ ! -e "$file" ]; else [ -f "$file" ] && [ "$(digest <"$file")" = "$expected" ]; fi ||
      exit ${EXIT.changedMeanwhile}
  }
  clean_up() {
    rm -f "$draft"
    cd .. && rmdir "$lock"
    [ -z "$unneeded_copy" ] || rm -f "$unneeded_copy"
  }

  [ -n "$(digest)" ] || fail 'none of sha256sum, shasum and sha256 is installed'
  cd -P "$folder" && [ "$(pwd -P)" = "$folder" ] || exit ${EXIT.changedMeanwhile}
  # The draft lies in a private folder, where no other user can swap it and no program takes it for a config. That
  # folder is also the file's lock. One that is ten minutes old was left by a crash.
  waited=0
  until take_lock 2>/dev/null; do
    if [ ! -e "$lock" ]; then
      take_lock && break
      [ -e "$lock" ] || fail
    fi
    [ $waited -lt 20 ] || fail "another write holds $folder/$lock"
    find "$lock" -prune -type d -mmin +10 -exec rm -rf {} \; 2>/dev/null
    waited=$((waited + 1))
    sleep 1
  done
  cd -P "./$lock" || fail
  [ -O . ] && [ "$(dirname "$(pwd -P)")" = "$folder" ] || fail "$folder/$lock is not this user's own"
  unneeded_copy=$keep
  trap clean_up EXIT
  check_unchanged

  if [ -n "$wanted" ]; then
    if [ -n "$expected" ]; then cp -a "$file" "$draft" && [ ! -L "$draft" ] || fail; fi
    content >"$draft" || fail 'the new content could not be written: is the disk full?'
    [ "$(digest <"$draft")" = "$wanted" ] || fail 'the new content was not written whole'
    [ -z "$expected" ] || [ "$(mode_and_owner "$draft")" = "$(mode_and_owner "$file")" ] ||
      fail 'its mode and owner could not be kept'
    if [ -n "$is_sudoers" ] && visudo=$(PATH=$PATH:/usr/sbin:/sbin; command -v visudo); then
      # Its own words would quote lines of the file.
      "$visudo" -cf "$draft" >/dev/null 2>&1 || fail 'visudo finds a syntax error in the new content'
    fi
    sync "$draft" 2>/dev/null
  fi
  if [ -n "$keep" ]; then
    copies=$(dirname "$keep")
    (umask 077 && mkdir -p "$copies" && cat "$file" >"$keep") && [ "$(digest <"$keep")" = "$expected" ] ||
      fail "no copy for undo could be kept in $copies"
    sync "$keep" 2>/dev/null
    find "$copies" -type f -mtime +${COPY_DAYS} -exec rm -f {} \;
  fi

  check_unchanged
  if [ -n "$wanted" ]; then mv -f "$draft" "$file"; else rm -f "$file"; fi || fail
  unneeded_copy=$drop
  sync .. 2>/dev/null
  exit 0
`;

/** The script takes the file's real path as its argument, so that sudo's log names it. */
export function writeScript({
  real,
  expected,
  content,
  keepCopyAt = '',
  dropCopyAt = '',
  checksSyntax,
}: Write): string {
  const variables = {
    lock: `.bowline-${sha256(Buffer.from(real)).slice(0, 12)}`,
    expected: sha256(expected),
    wanted: sha256(content),
    keep: keepCopyAt,
    drop: dropCopyAt,
    is_sudoers: checksSyntax && /\/etc\/sudoers(?:\.d\/[^/]+)?$/.test(real) ? 'yes' : '',
  };
  const assignments = Object.entries(variables).map(([name, value]) => `${name}=${quoteWord(value)}`);
  const contentFunction = `content() {\n${printing(content ?? Buffer.alloc(0))}\n}`;
  return ['{', ...assignments, contentFunction, STEPS, '} </dev/null\n'].join('\n');
}
