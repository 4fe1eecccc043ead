// Picks lines from the kernel's log, the kubelet's and the package manager's.

/** The patterns are for awk, and hold no quote, backslash or semicolon. A line counts for the first that fits. */
export const KERNEL_PATTERNS = {
  'oom-kill': 'Killed process [0-9]+ [(]',
  crash: ': segfault at |traps: .* (general protection|trap )',
  conntrack: 'nf_conntrack: table full',
  'file-max': 'VFS: file-max limit',
  // No problem: many a virtual machine has an empty floppy or CD drive. As a kind of its own, it hides no disk's error.
  'empty-drive': ' dev (fd|sr)[0-9]',
  disk: 'I/O error|(critical medium|critical target|device offline) error|Disk failure on ',
  'file-system': [
    'EXT[234]-fs error|Remounting filesystem read-only',
    'XFS .*([Cc]orruption|CRC error|Shutting down|has been shut down)',
    'BTRFS:? (error|critical)',
  ].join('|'),
  hardware: 'Hardware Error|EDAC .* UE ',
  'hung-task': 'blocked (in I/O wait )?for more than [0-9]+ seconds',
  lockup: 'soft lockup|hard LOCKUP|detected stall',
  // "BUG: " counts only where a message starts, and so not in "DEBUG: " or "FIRMWARE BUG: ".
  bug: 'kernel BUG at|(^|] |kernel: )BUG: |Oops(:| -) |general protection fault',
  network: 'NETDEV WATCHDOG|neighbor table overflow|TCP: out of memory',
};

export const KUBELET_PATTERNS = {
  runtime: 'PLEG is not healthy|container runtime is down',
  network: 'Container runtime network not ready',
  'api-server': 'Unable to register node|Error updating node status|[Ff]ailed to (update lease|ensure lease exists)',
  eviction: '[Ee]viction manager: attempting to reclaim',
};

export const LINES_OF_A_KIND = 20;

const asShellWord = (patterns: Record<string, string>): string => `'${Object.entries(patterns).flat().join(';')}'`;

/** Prints `KIND LINE` for the latest lines of each kind, so that a flood of one hides no other, and `read COUNT`. */
const LATEST_OF_EACH_KIND = String.raw`
KERNEL_PATTERNS=${asShellWord(KERNEL_PATTERNS)}
KUBELET_PATTERNS=${asShellWord(KUBELET_PATTERNS)}

latest_of_each_kind() {
  awk -v patterns="$1" -v most=${LINES_OF_A_KIND} '
    BEGIN {
      size = split(patterns, table, ";")
      any = table[2]
      for (n = 4; n <= size; n += 2) any = any "|" table[n]
    }
    $0 ~ any {
      for (n = 2; n < size && $0 !~ table[n]; n += 2) continue
      lines[n, ++count[n] % most] = $0
    }
    END {
      for (n = 2; n <= size; n += 2) {
        for (at = count[n] > most ? count[n] - most + 1 : 1; at <= count[n]; at++) print table[n - 1], lines[n, at % most]
      }
      print "read", NR
    }'
}
`;

/** Both put the seconds since boot before each line. */
const KERNEL_LOG = String.raw`
kernel_log() {
  { dmesg || journalctl -q --no-pager -k -o short-monotonic -n 20000; } 2>/dev/null | latest_of_each_kind "$KERNEL_PATTERNS"
}
`;

/** It runs no package manager, since even a query of rpm may write lock files. */
const PACKAGE_CHANGES = String.raw`
package_changes() {
  echo "zone $(date +%z)"
  for log in /var/log/dpkg.log.1 /var/log/dpkg.log /var/log/dnf.rpm.log; do
    [ -r "$log" ] || continue
    echo "log $log"
    tail -n 5000 "$log" | grep -E '^[-0-9]+ [:0-9]+ (install|upgrade|remove) | SUBDEBUG (Installed|Upgrade|Downgrade|Erase): ' |
      tail -n 200 | sed 's/^/change /'
  done
  for database in /var/lib/dpkg/status /lib/apk/db/installed /var/lib/rpm/rpmdb.sqlite /var/lib/rpm/Packages /var/lib/pacman/local; do
    stat -L -c 'database %Y %n' "$database" 2>/dev/null
  done
  return 0
}
`;

export const LOG_FUNCTIONS = LATEST_OF_EACH_KIND + KERNEL_LOG + PACKAGE_CHANGES;
