// The one script that ssh_diagnose runs. It is the same for every host and call. It writes no file, and so has no
// here-document, which a shell may keep in one.
import { DISK_SEARCH_FUNCTIONS } from './disk-search.ts';
import { LOG_FUNCTIONS } from './logs.ts';
import { MOUNT_FUNCTIONS } from './mounts.ts';
import { PROBE_FUNCTIONS, PROBE_SECONDS } from './probe.ts';
import { PROCESS_FUNCTIONS } from './processes.ts';
import { KUBELET_UNITS, UNIT_FUNCTIONS } from './units.ts';

/** Prints `NAME VALUE…` for each of the kernel's counters that is there. */
const COUNTERS = String.raw`
counters() {
  exec 2>/dev/null
  echo "uid $(id -u)"
  echo "cores $(grep -c '^cpu[0-9]' /proc/stat)"
  for file in uptime loadavg pressure/memory pressure/io sys/fs/file-nr \
    sys/net/netfilter/nf_conntrack_count sys/net/netfilter/nf_conntrack_max; do
    sed "s|^|$file |" "/proc/$file"
  done
  grep -hE '^(MemTotal:|MemAvailable:|SwapTotal:|SwapFree:|oom_kill )' /proc/meminfo /proc/vmstat
  grep '^size ' /proc/spl/kstat/zfs/arcstats | sed 's/^/zfs-cache /'
  return 0
}
`;

/** The shell has read all of the script by the time `main` runs, so no program can take a part of it as its input. */
const MAIN = String.raw`
main() {
  exec </dev/null 2>/dev/null
  cd / || exit
  LC_ALL=C
  PATH=$PATH:/usr/sbin:/sbin
  SYSTEMD_COLORS=0
  export LC_ALL PATH SYSTEMD_COLORS
  unset QUOTING_STYLE TIME_STYLE

  probe clock-first ${PROBE_SECONDS} date +%s
  probe counters ${PROBE_SECONDS} counters
  mounts=$(probe mounts ${PROBE_SECONDS} list_mounts)
  printf '%s\n' "$mounts"
  usages=$(probe usages ${PROBE_SECONDS} measure_mounts)
  printf '%s\n' "$usages"
  probe memory-users ${PROBE_SECONDS} memory_users
  probe cpu-users ${PROBE_SECONDS} cpu_users
  probe descriptors ${PROBE_SECONDS} descriptors
  probe kernel ${PROBE_SECONDS} kernel_log
  probe packages ${PROBE_SECONDS} package_changes
  probe node-files ${PROBE_SECONDS} node_files
  units=$(probe units ${PROBE_SECONDS * 2} list_units)
  printf '%s\n' "$units"
  read_unit_logs
  if printf '%s\n' "$units" | grep -qE ' Id=(${KUBELET_UNITS.join('|')})( |$)'; then
    probe kubelet-log ${PROBE_SECONDS} kubelet_log
  fi
  search_full_disks
  probe clock-last ${PROBE_SECONDS} date +%s
  exit 0
}

main
`;

export const SCRIPT = [
  PROBE_FUNCTIONS,
  COUNTERS,
  MOUNT_FUNCTIONS,
  DISK_SEARCH_FUNCTIONS,
  PROCESS_FUNCTIONS,
  LOG_FUNCTIONS,
  UNIT_FUNCTIONS,
  MAIN,
].join('');
