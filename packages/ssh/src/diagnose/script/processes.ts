// Sums up the processes from /proc. It reads no command line: one may hold a secret, and reading one can hang.
import { AWK_HEAVIEST } from './probe.ts';

/** From this load for each core, a host is busy. */
export const BUSY_LOAD = 2;

/** grep carries on when a process has gone, which awk does not, and puts the file's name before each line. */
const OF_EACH_PROCESS = String.raw`
of_each_process() {
  printf "%s/$1\n" /proc/[0-9]* | xargs grep -sE "$2" /dev/null
}
`;

/** Prints `memory KB COUNT PID NAME` for the programs that hold most, and `kubelet` if one runs. */
const MEMORY_USERS = String.raw`
memory_users() {
  [ -r /proc/1/status ] || echo hidden
  of_each_process status '^(Name|VmRSS):' | awk '${AWK_HEAVIEST}
    $1 ~ /:Name:$/ { name = substr($0, index($0, "\t") + 1) }
    $1 ~ /:VmRSS:$/ {
      kb[name] += $2
      count[name]++
      if ($2 + 0 > most[name] + 0) { most[name] = $2; split($1, parts, "/"); pid[name] = parts[3] }
      if (name ~ /^(kubelet|kubelite|k3s.*)$/) print "kubelet"
    }
    END { for (name in kb) keep("memory", kb[name], count[name] " " pid[name] " " name); show("memory") }'
}
`;

/** On a busy host, samples twice. Prints `cpu PERCENT COUNT PID NAME` and `blocked COUNT COUNT PID NAME`. */
const CPU_USERS = String.raw`
cpu_users() {
  awk -v cores="$(grep -c '^cpu[0-9]' /proc/stat)" '{ exit ($1 < cores * ${BUSY_LOAD}) }' /proc/loadavg || return 0
  { cat /proc/uptime; of_each_process stat .; sleep 1; cat /proc/uptime; of_each_process stat .; } | awk '${AWK_HEAVIEST}
    /^[0-9]/ { started = now; now = $1; sample++; next }
    {
      split($1, parts, "/")
      id = parts[3]
      # A name may hold brackets and line breaks. The numbers follow its last bracket.
      if (!match($0, /\) [A-Za-z] [-0-9 ]+$/) || split(substr($0, RSTART + 2), field, " ") < 20) next
      ticks = field[12] + field[13]
      if (sample == 1) { before[id] = ticks; next }
      name = substr($0, 1, RSTART - 1)
      sub(/^[^:]*:([0-9]+ \()?/, "", name)
      spent = ticks - before[id]
      if (spent > 0) { cpu[name] += spent; count[name]++ }
      if (spent > most[name] + 0) { most[name] = spent; pid[name] = id }
      if (field[1] == "D") { blocked[name]++; blockedPid[name] = id }
    }
    END {
      seconds = now - started > 1 ? now - started : 1
      for (name in cpu) keep("cpu", cpu[name] / seconds, count[name] " " pid[name] " " name)
      for (name in blocked) keep("blocked", blocked[name], blocked[name] " " blockedPid[name] " " name)
      show("cpu"); show("blocked")
    }'
}
`;

/** Prints `open PERCENT OPEN LIMIT PID NAME` for the processes nearest their limit, and how many could not be read. */
const DESCRIPTORS = String.raw`
count_descriptors() {
  for process in /proc/[0-9]*; do
    if [ -r "$process/fd" ]; then
      set -- "$process"/fd/*
      echo "$process/fd $#"
    elif [ -d "$process" ]; then
      echo denied
    fi
  done
}

descriptors() {
  [ -d /proc/self/fd ] || { echo 'there is no /proc'; return 1; }
  { count_descriptors; of_each_process status '^Name:'; of_each_process limits '^Max open files'; } | awk '${AWK_HEAVIEST}
    $1 == "denied" { denied++; next }
    { split($1, parts, "/"); id = parts[3] }
    $1 ~ /fd$/ { open[id] = $2 }
    $1 ~ /:Name:$/ { name[id] = substr($0, index($0, "\t") + 1) }
    # A sandbox sets a limit of 0 or 1 to forbid opening anything, as sshd does before a login.
    $1 ~ /:Max$/ && $4 + 0 > 3 { keep("open", open[id] * 100 / $4, open[id] " " $4 " " id " " name[id]) }
    END { show("open"); print "denied", denied + 0 }'
}
`;

export const PROCESS_FUNCTIONS = OF_EACH_PROCESS + MEMORY_USERS + CPU_USERS + DESCRIPTORS;
