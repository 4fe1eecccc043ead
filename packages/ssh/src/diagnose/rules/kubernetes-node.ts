// On a Kubernetes node: the kubelet and its container runtime.
import { gap, type Note, problem } from '../notes.ts';
import type { HostOutput } from '../output.ts';
import { seesAllProcesses } from '../programs.ts';
import type { KUBELET_PATTERNS } from '../script/logs.ts';
import { KUBELET_LOG_MINUTES, KUBELET_UNITS, RUNTIME_UNITS } from '../script/units.ts';
import { describeUnit, gapsOfLog, JOURNAL_CLOSED, type Unit, unitsOf } from '../units.ts';

const COMPLAINTS: Record<keyof typeof KUBELET_PATTERNS, string> = {
  runtime: 'that its container runtime is unwell',
  network: 'that the pod network is not ready',
  'api-server': 'that it cannot report to the API server',
  eviction: 'that it must free memory or disk',
};
/** Fewer lines than this are a hiccup. */
const REPEATED = 3;

const isRunning = ({ ActiveState: state }: Unit): boolean => state === 'active' || state === 'reloading';

const isMeantToRun = (unit: Unit): boolean => unit.ActiveState !== 'inactive' || unit.UnitFileState === 'enabled';

/** A kubelet that is only installed does not make a node. */
function kubeletsOf(host: HostOutput): Unit[] {
  const hasJoined = host.lines('node-files').length > 0;
  return unitsOf(host).filter((unit) => KUBELET_UNITS.includes(unit.Id) && (hasJoined || isMeantToRun(unit)));
}

/** The kubelet if it does not run, and the runtime if none does. k3s and its like bring their own runtime. */
export function stoppedNodeUnits(host: HostOutput): Unit[] {
  const kubelets = kubeletsOf(host);
  const needsRuntime = kubelets.some(({ Id }) => Id === 'kubelet.service');
  const runtimes = needsRuntime ? unitsOf(host).filter(({ Id }) => RUNTIME_UNITS.includes(Id)) : [];
  return [kubelets, runtimes].flatMap((units) => (units.some(isRunning) ? [] : units));
}

function* complaints(host: HostOutput): Generator<Note> {
  const what = 'the kubelet’s log';
  const [linesRead] = host.numbers('kubelet-log', 'read');
  if (!linesRead && !host.isRoot && !host.timedOut('kubelet-log')) yield gap(what, JOURNAL_CLOSED);
  else yield* host.gapsOf('kubelet-log', what);
  for (const [kind, complaint] of Object.entries(COMPLAINTS)) {
    const lines = host.rows('kubelet-log', kind).flat();
    if (lines.length < REPEATED) continue;
    // Without the header, which has the time and the source file, hosts that complain alike are grouped.
    const messages = lines.map((line) => line.replace(/^[IWEF]\d{4} [^\]]+\] /, ''));
    yield problem({
      rule: 'kubelet-unwell',
      about: kind,
      severity: 'error',
      cause: `In the last ${KUBELET_LOG_MINUTES} minutes the kubelet kept logging ${complaint}`,
      evidence: host.quoteLast(messages, 1).map((line) => `log: ${line}`),
    });
  }
}

/** For a node whose kubelet is no unit of systemd. */
function* kubeletProcess(host: HostOutput): Generator<Note> {
  const [file] = host.lines('node-files');
  if (file === undefined) return;
  yield gap('the kubelet’s log and its container runtime', 'systemd showed no unit for it');
  const sawAll = seesAllProcesses(host) && host.gapsOf('memory-users', '').length === 0;
  if (!sawAll) {
    yield gap('whether the kubelet runs', 'not all processes could be seen');
  } else if (!host.lines('memory-users').includes('kubelet')) {
    const evidence = [`${host.quote(file)} is there, but no process of the kubelet.`];
    yield problem({ rule: 'kubelet-down', severity: 'critical', cause: 'The kubelet is not running', evidence });
  }
}

export function* judgeKubernetesNode(host: HostOutput): Generator<Note> {
  if (kubeletsOf(host).length === 0) {
    yield* kubeletProcess(host);
    return;
  }
  for (const unit of stoppedNodeUnits(host)) {
    const isKubelet = KUBELET_UNITS.includes(unit.Id);
    yield problem({
      rule: isKubelet ? 'kubelet-down' : 'runtime-down',
      about: unit.Id,
      severity: 'critical',
      cause: `The ${isKubelet ? 'kubelet' : 'container runtime'} (${unit.Id}) is not running`,
      evidence: describeUnit(unit, host),
    });
    yield* gapsOfLog(unit, host);
  }
  yield* complaints(host);
}
