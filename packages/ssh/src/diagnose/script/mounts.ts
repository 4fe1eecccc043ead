// Lists the file systems that hold data, and measures each.

export const MAX_MOUNTS = 100;

/** File systems of the kernel's own, and images, which are full and read-only by design. */
const TYPES_WITHOUT_DATA = [
  'autofs binfmt_misc bpf cgroup cgroup2 configfs debugfs devpts devtmpfs efivarfs fusectl hugetlbfs mqueue nfsd nsfs',
  'proc pstore ramfs rpc_pipefs securityfs selinuxfs sysfs tracefs',
  'cramfs erofs iso9660 romfs squashfs udf fuse.gvfsd-fuse fuse.lxcfs fuse.portal fuse.snapfuse fuse.squashfuse',
].join(' ');

/**
 * Prints `mount ID MOUNT_STATE DISK_STATE FSTAB_STATE TYPE DEVICE PATH` once for each file system, however often it is
 * mounted. PATH keeps the kernel's octal escapes. No option is printed: one may be a password.
 */
const LIST_MOUNTS = String.raw`
mount_table() {
  cat /proc/self/mountinfo 2>/dev/null ||
    df -Pk | awk 'NR > 1 && $1 ~ /\// { print NR, NR, $1, "/", $6, "rw - unknown", $1, "rw" }'
}

list_mounts() {
  { sed 's/^/fstab /' /etc/fstab 2>/dev/null; echo; mount_table; } | awk -v ignored=' ${TYPES_WITHOUT_DATA} ' '
    function state(options) {
      if (options ~ /(^|,)(emergency_ro|shutdown)(,|$)/) return "failed"
      return (options ~ /(^|,)ro(,|$)/) ? "ro" : "rw"
    }
    # Whether a later mount on a folder above hides this one. Its path then leads to another file system.
    function isHidden(id,    folder) {
      while (id in parents && parents[id] != id) {
        folder = paths[id]
        while (sub("/[^/]*$", "", folder) && folder != "") if ((parents[id], folder) in mounted) return 1
        id = parents[id]
      }
      return 0
    }
    $1 == "fstab" {
      sub(/\/+$/, "", $3)
      if ($2 !~ /^#/ && NF >= 4) fstab[$3 == "" ? "/" : $3] = state($5)
      next
    }
    NF >= 9 { rows[++count] = $0; parents[$1] = $2; paths[$1] = $5; mounted[$2, $5] = 1 }
    END {
      for (row = 1; row <= count; row++) {
        $0 = rows[row]
        if (!isHidden($1)) topmost[$5] = row
      }
      for (row = 1; row <= count; row++) {
        $0 = rows[row]
        for (dash = 7; dash < NF && $dash != "-"; dash++) continue
        type = $(dash + 1)
        if (topmost[$5] != row || index(ignored, " " type " ")) continue
        if ($5 ~ "^/(proc|sys|snap|run/credentials)/") continue
        if (type == "overlay" && $5 != "/") continue
        if (type == "tmpfs" && $5 ~ "/(pods|containers|sandboxes)/") continue
        # Of several mounts of one file system, take a writable one, and of those one that shows all of it.
        rank = 1 + (state($6) == "rw" && state($NF) == "rw") * 2 + ($4 == "/")
        if (!($3 in ranks)) devices[++deviceCount] = $3
        if (rank <= ranks[$3] + 0) continue
        ranks[$3] = rank
        planned = ($5 in fstab) ? fstab[$5] : "unlisted"
        chosen[$3] = $1 " " state($6) " " state($NF) " " planned " " type " " $3 " " $5
      }
      for (n = 1; n <= deviceCount && n <= ${MAX_MOUNTS}; n++) print "mount", chosen[devices[n]]
      if (deviceCount > ${MAX_MOUNTS}) print "more", deviceCount - ${MAX_MOUNTS}
    }'
}
`;

/**
 * Prints `usage ID BLOCK_BYTES BLOCKS FREE AVAILABLE INODES FREE_INODES`. All are asked at once, so that one that hangs
 * costs only its own answer. `stat` goes first, because BusyBox's `df` touches other mounts too.
 */
const MEASURE_MOUNTS = String.raw`
unescape() {
  printf '%b' "$(printf '%s\n' "$1" | sed 's/\\/\\0/g')"
}

usage_of() {
  stat -f -c '%S %b %f %a %c %d' "$1" 2>/dev/null && return
  table=$(df -Pk "$1" 2>&1) || { printf '%s\n' "$table" | sed -n '$s/.*: //p'; return 1; }
  printf '%s\n' "$table" | awk 'NR == 2 { printf "1024 %s %.0f %s unknown unknown\n", $2, $2 - $3, $4 }'
}

measure_mount() {
  path=$(unescape "$3")
  echo "asking $1"
  [ -f "$path" ] && { echo "file $1"; return; }
  grep -qs 1 "/sys/dev/block/$2/ro" && echo "protected $1"
  if usage=$(usage_of "$path"); then echo "usage $1 $usage"; else echo "error $1 $usage"; fi
}

measure_mounts() {
  printf '%s\n' "$mounts" | {
    while read -r word id _ _ _ _ device escaped; do
      [ "$word" = '|mount' ] && measure_mount "$id" "$device" "$escaped" &
    done
    wait
  }
}
`;

export const MOUNT_FUNCTIONS = LIST_MOUNTS + MEASURE_MOUNTS;
