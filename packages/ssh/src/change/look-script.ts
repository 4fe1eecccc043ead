// The script that looks at one file. It changes nothing.
import { CREDENTIALS_IN_HOME } from '@bowline/kit';

export const MAX_FILE_BYTES = 4 * 1024 * 1024;
export const START = '\nbowline-file-facts\n';

/** Prints `START`, a line for each fact, an empty line, and the file's bytes. */
export const LOOK = String.raw`{
  export LC_ALL=C
  unset CDPATH
  printf '\n%s\n' bowline-file-facts
  fact() { printf '%s %s\n' "$1" "$2"; }
  stop() { fact kind "$1"; echo; exit 0; }
  command -v readlink >/dev/null || { echo 'readlink is not installed' >&2; exit 1; }

  # A login script may have changed the folder, and sudo may have changed HOME.
  login_home=$HOME
  if [ -n "$SUDO_USER" ]; then
    account=$(getent passwd "$SUDO_USER" 2>/dev/null || awk -F: '$1 == ENVIRON["SUDO_USER"]' /etc/passwd)
    login_home=$(printf '%s\n' "$account" | cut -d: -f6)
  fi
  case $1 in /*) ;; *) [ -n "$login_home" ] && cd "$login_home" 2>/dev/null || stop unreachable ;; esac

  # Link by link, since BusyBox's readlink -f does not follow a symlink to a file that is yet to be made.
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
  fact user-name "$(id -un 2>/dev/null || id -u)"
  fact groups "$(id -G)"
  fact umask "$(umask)"
  fact folder-listing "$(ls -ldn "$folder")"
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
  getfacl "$real" 2>/dev/null | grep -q '^mask::' && fact acl yes
  fact kind file
  echo
  head -c ${MAX_FILE_BYTES + 1} "$real"
} </dev/null
`;
