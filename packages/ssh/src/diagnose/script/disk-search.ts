// Finds what fills a disk. It is the one costly step, so it runs last, and only on disks that are nearly full.
import { AWK_HEAVIEST, PROBE_SECONDS } from './probe.ts';

/** From this share of its space or inodes, a disk is nearly full. */
export const NEARLY_FULL = 0.9;
export const MAX_SEARCHED_DISKS = 3;
export const WALK_SECONDS = 8;
/** Each path starts with this. No name can hold it, so a line without it is the rest of a name with a line break. */
export const WALK_START = '././.';

/**
 * Reads `du -a`, which lists a folder after all that is in it, in memory that grows only with the depth. A file or
 * folder that holds a tenth of what is in use is named, and no longer counts for the folders above it.
 */
const SUM_UP = String.raw`
sum_up() {
  awk -v usedKb="$1" -v usedInodes="$2" '${AWK_HEAVIEST}
    function finish(    parent, kb, files, entries) {
      parent = path
      sub("/[^/]*$", "", parent)
      entries = entriesIn[path] + 1
      if (entries == 1) {
        keep("file", size, path)
        seenKb += size
        if (size < usedKb / 10) { kb = size; files = 1 }
      } else {
        kb = kbIn[path]
        files = filesIn[path]
        if (kb >= usedKb / 10) { keep("folder", kb, files " " path); kb = files = 0 }
        if (entries >= usedInodes / 10) { keep("crowded", entries - 1, path); entries = 1 }
      }
      delete entriesIn[path]; delete kbIn[path]; delete filesIn[path]
      entriesIn[parent] += entries; kbIn[parent] += kb; filesIn[parent] += files
      seenEntries++
      path = parent
    }
    /^[0-9]+\t\.\/\.\// {
      if (path != "") finish()
      size = $1 + 0
      path = substr($0, index($0, "\t") + 1)
      next
    }
    { path = path "\\n" $0 }
    END {
      # If du was stopped, the folders that it was in are still open.
      while (index(path, "${WALK_START}") == 1) finish()
      show("file"); show("folder"); show("crowded")
      printf "seen %.0f %.0f\n", seenKb, seenEntries
    }'
}
`;

const WALK_DISK = String.raw`
walk_disk() {
  cd "$1" 2>/dev/null || { echo 'denied 1'; return; }
  {
    { { within ${WALK_SECONDS} du -axk ${WALK_START} 2>&1 >&4; echo "status $?"; } | walk_errors >&3; } 4>&1 | sum_up "$2" "$3"
  } 3>&1
}

walk_errors() {
  awk '
    /Permission denied$/ && ++denied <= 3 { print "unreadable", $0 }
    { last = $0 }
    END { print "denied", denied + 0; print last }'
}
`;

/** For a disk too large to walk: looks for large files alone, in the usual places and then ever deeper. */
const FIND_LARGE_FILES = String.raw`
large_files() {
  device=$(stat -c %d .)
  for place in var/log tmp var/tmp var/crash var/lib/docker/containers; do
    [ "$(stat -c %d "$place")" = "$device" ] && find "${WALK_START}/$place" -xdev -type f -size "+$1" -exec du -k {} \;
  done
  for depth in 1 2 3 5 8; do
    find ${WALK_START} -xdev -maxdepth "$depth" -type f -size "+$1" -exec du -k {} \;
  done
}

find_large_files() {
  # find counts in blocks of 512 bytes, so this is a hundredth of what is in use.
  cd "$1" && within ${PROBE_SECONDS} large_files "$(($2 / 50))" 2>/dev/null | sum_up "$2" 0
}
`;

/** Only links that `ls` shows as deleted are followed: another could lead to a mount that hangs. */
const FIND_DELETED_FILES = String.raw`
deleted_files() {
  device=$(stat -c %d "$1") || return
  printf '%s/fd\n' /proc/[0-9]* | xargs ls -ln /proc/self/fd 2>/dev/null | awk '
    /^\/proc\/[0-9a-z]+\/fd:$/ { folder = substr($0, 1, length($0) - 1) }
    /^l[-r][-w][-x]------.* [0-9]+ -> / { match($0, / [0-9]+ -> /); link = folder "/" substr($0, RSTART + 1, RLENGTH - 5) }
    / \(deleted\)$/ && !/ -> \/memfd:/ { print link }' |
    xargs stat -L -c '%d %h %i %b %B %n' /dev/null 2>/dev/null | awk -v device="$device" '${AWK_HEAVIEST}
    $1 == device && $2 == 0 && !seen[$3]++ { kb = $4 * $5 / 1024; keep("deleted", kb, $6); totalKb += kb; count++ }
    END { show("deleted"); printf "total %.0f %d\n", totalKb, count }' |
    while read -r word kb link; do
      echo "$word $kb $link"
      [ "$word" = deleted ] || continue
      printf 'path %s %s\n' "$link" "$(readlink "$link" | on_one_line)"
      printf 'holder %s %s\n' "$link" "$(on_one_line <"/proc/$(echo "$link" | cut -d / -f 3)/comm")"
    done
}

on_one_line() {
  awk '{ printf "%s%s", (NR > 1 ? "\\n" : ""), $0 }'
}
`;

const SEARCH_FULL_DISKS = String.raw`
full_disks() {
  printf '%s\n' "$mounts" "$usages" | awk '${AWK_HEAVIEST}
    $1 == "|mount" && $3 == "rw" { paths[$2] = $8 }
    $1 == "|usage" && ($2 in paths) {
      used = $4 - $5
      share = used > 0 ? used / (used + $6) : 0
      if ($7 + 0 > 0 && ($7 - $8) / $7 > share) share = ($7 - $8) / $7
      amounts = sprintf("%.0f %.0f", used * $3 / 1024, $7 - $8)
      if (share >= ${NEARLY_FULL}) keep("full", share, $2 " " amounts " " paths[$2])
    }
    END { show("full") }' | head -n ${MAX_SEARCHED_DISKS}
}

search_full_disks() {
  full_disks | while read -r _ _ id kb inodes escaped; do
    path=$(unescape "$escaped")
    probe "deleted-$id" ${PROBE_SECONDS} deleted_files "$path"
    walked=$(probe "walk-$id" ${WALK_SECONDS + 3} walk_disk "$path" "$kb" "$inodes")
    printf '%s\n' "$walked"
    printf '%s\n' "$walked" | grep -q '^|status [01]$' ||
      probe "large-$id" ${PROBE_SECONDS + 3} find_large_files "$path" "$kb"
  done
}
`;

export const DISK_SEARCH_FUNCTIONS = SUM_UP + WALK_DISK + FIND_LARGE_FILES + FIND_DELETED_FILES + SEARCH_FULL_DISKS;
