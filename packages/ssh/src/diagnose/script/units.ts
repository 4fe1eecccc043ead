// Asks systemd for the units that have failed or restarted, and for those of a Kubernetes node.
import { PROBE_SECONDS } from './probe.ts';

export const KUBELET_UNITS = [
  'kubelet',
  'k3s',
  'k3s-agent',
  'rke2-server',
  'rke2-agent',
  'k0sworker',
  'snap.microk8s.daemon-kubelite',
].map((name) => `${name}.service`);
export const RUNTIME_UNITS = ['containerd.service', 'crio.service', 'docker.service'];
export const MAX_UNIT_LOGS = 10;
export const KUBELET_LOG_MINUTES = 10;

const NODE_UNITS = [...KUBELET_UNITS, ...RUNTIME_UNITS].join(' ');
const KUBELET_MATCHES = KUBELET_UNITS.map((unit) => `_SYSTEMD_UNIT=${unit}`).join(' ');
const PROPERTIES = [
  'Id,LoadState,ActiveState,SubState,UnitFileState,Result,NRestarts,ExecMainCode,ExecMainStatus',
  'ExecMainStartTimestampMonotonic,StateChangeTimestampMonotonic',
].join(',');

/** Prints `unit KEY=VALUE…` for each, those that are down first. A unit's name holds no space. */
const LIST_UNITS = String.raw`
list_units() {
  command -v systemctl >/dev/null || { echo 'there is no systemctl'; return 1; }
  listing=$(systemctl list-units --all --plain --no-legend --full --no-pager) || return
  [ -n "$listing" ] || return
  printf '%s\n' "$listing" | awk '$3 == "failed" || ($1 ~ /\.service$/ && $3 != "inactive") { print $1 }' | tr '\n' '\0' |
    xargs -0 systemctl show --no-pager -p ${PROPERTIES} -- ${NODE_UNITS} | awk -v nodeUnits=' ${NODE_UNITS} ' '
    BEGIN { RS = "" }
    {
      row = "unit"
      for (n = 1; n <= NF; n++) { row = row " " $n; if ($n ~ /^Id=/) id = substr($n, 4) }
      if (seen[id]++) next
      if (row ~ /ActiveState=failed|SubState=auto-restart/) print row
      else if (row ~ /NRestarts=[1-9]/ || (index(nodeUnits, " " id " ") && row ~ /LoadState=loaded/)) later[++count] = row
    }
    END { for (n = 1; n <= count; n++) print later[n]; if (NR > 0) print "answered" }'
}
`;

/** `_SYSTEMD_UNIT` gives what the unit itself wrote. `-u` would add systemd's lines about it, which crowd those out. */
const READ_UNIT_LOGS = String.raw`
read_unit_logs() {
  printf '%s\n' "$units" | grep -E 'ActiveState=failed|SubState=auto-restart|NRestarts=[1-9]' |
    sed -n 's/^|unit.* Id=\([^ ]*\).*/\1/p' | head -n ${MAX_UNIT_LOGS} | while read -r unit; do
    logged=$(probe "log-$unit" ${PROBE_SECONDS} journalctl -q --no-pager -o cat -n 60 "_SYSTEMD_UNIT=$unit")
    printf '%s\n' "$logged"
    # A journal that is too slow for one unit is too slow for the next.
    printf '%s\n' "$logged" | grep -q '^ended 0$' || break
  done
}
`;

const READ_KUBELET_LOG = String.raw`
kubelet_log() {
  logged=$(journalctl -q --no-pager -o cat --since=-${KUBELET_LOG_MINUTES}min -n 5000 ${KUBELET_MATCHES}) || return
  printf '%s' "$logged" | latest_of_each_kind "$KUBELET_PATTERNS"
}

node_files() {
  for file in /var/lib/kubelet/config.yaml /etc/kubernetes/kubelet.conf; do
    if [ -e "$file" ]; then echo "$file"; fi
  done
}
`;

export const UNIT_FUNCTIONS = LIST_UNITS + READ_UNIT_LOGS + READ_KUBELET_LOG;
