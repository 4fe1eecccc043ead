// Which findings explain which alerts. Pure.
import { isSameObject } from '@bowline/agent';
import { SEVERITIES, UNEXPLAINED_ALERT, type Finding, type ObjectRef } from '@bowline/kit';
import { mayExplainAlert, podNamePattern, severityRank, type Labels } from '@bowline/kit/metrics';
import type { StoredAlert, StoredCause } from '../incidents/format.ts';
import { nameOfAlert } from '../incidents/state.ts';
import { namespaceOf, objectOf, subjectsOf } from '../incidents/labels.ts';

/** What the labels `service`, `app` and `job` may name. */
const APPLICATION_KINDS = ['Service', 'Deployment', 'StatefulSet', 'DaemonSet'];

/** Whether a finding is a fault. The others only say that an alert fires. */
export const isFault = ({ rule }: Finding): boolean => rule !== UNEXPLAINED_ALERT;

/** A pod that has been replaced since the alert is still known by its workload. */
function isPodOf(pod: string, { kind, name }: ObjectRef): boolean {
  const pattern = pod.startsWith(name.slice(0, 50)) ? podNamePattern(kind, name) : undefined;
  return pattern !== undefined && new RegExp(`^(?:${pattern})$`).test(pod);
}

/** Makes the test of whether an object is one that these labels name. */
function namedBy(labels: Labels): (object: ObjectRef) => boolean {
  const namespace = namespaceOf(labels);
  if (namespace === undefined) {
    const node = objectOf(labels);
    return (object) => node !== undefined && isSameObject(node, object);
  }
  const subjects = subjectsOf(labels);
  return (object) =>
    object.namespace === namespace &&
    subjects.some(({ kind, name, isOfTarget }) => {
      if (kind === 'Pod') return isPodOf(name, object);
      return name === object.name && (isOfTarget ? APPLICATION_KINDS.includes(object.kind) : kind === object.kind);
    });
}

function pathOf(finding: Finding, symptom: ObjectRef | undefined): ObjectRef[] {
  const steps = finding.path?.map(({ object }) => object) ?? [finding.object];
  const isOnPath = symptom === undefined || steps.some((step) => isSameObject(step, symptom));
  return isOnPath ? steps : [symptom, ...steps];
}

/** The findings of a diagnosis that a person asked for. Each is a cause, since nothing narrows them down. */
export function causesWithoutAlerts(findings: readonly Finding[], link: StoredCause['link']): StoredCause[] {
  return findings.filter(isFault).map((finding) => ({ finding, alerts: [], link, path: pathOf(finding, undefined) }));
}

interface Link {
  finding: Finding;
  link: StoredCause['link'];
  symptom?: ObjectRef | undefined;
}

function linksOf(
  alert: StoredAlert,
  findings: readonly Finding[],
  namesNothing: (alert: StoredAlert) => boolean,
): Link[] {
  const name = nameOfAlert(alert);
  const namespace = namespaceOf(alert.labels);
  const isNamed = namedBy(alert.labels);
  const objectsOf = ({ object, affected }: Finding): ObjectRef[] => [object, ...affected];
  const possible = findings.filter(({ rule, severity, error_interval: interval }) =>
    mayExplainAlert(name, { rule, severity, logsErrors: interval !== undefined }),
  );

  const direct = possible.flatMap((finding): Link[] => {
    const symptom = objectsOf(finding).find(isNamed);
    return symptom ? [{ finding, link: 'object', symptom }] : [];
  });
  if (direct.length > 0) return direct;
  // The diagnosis knows a node by its address too, if it saw the same alert in Prometheus.
  if (namespace === undefined) {
    const isOfNode = (finding: Finding): boolean => finding.object.kind === 'Node';
    const sawAlert = (finding: Finding): boolean => finding.alerts?.some((seen) => seen.name === name) ?? false;
    return possible.filter((one) => isOfNode(one) && sawAlert(one)).map((finding) => ({ finding, link: 'object' }));
  }
  if (!namesNothing(alert)) return [];
  const inNamespace = possible.filter((finding) => objectsOf(finding).some((object) => object.namespace === namespace));
  return inNamespace.map((finding) => ({ finding, link: 'namespace' }));
}

/** The alerts that at least one of these findings explains. */
export function explainedAmong(
  alerts: readonly StoredAlert[],
  findings: readonly Finding[],
  namesNothing: (alert: StoredAlert) => boolean,
): StoredAlert[] {
  return alerts.filter((alert) => linksOf(alert, findings, namesNothing).length > 0);
}

/**
 * The findings that explain at least one alert, the best explanation first. An alert that names an object is explained
 * only by what involves that object. One that `namesNothing` but a namespace is explained by what fails there.
 */
export function causesOf(
  alerts: readonly StoredAlert[],
  findings: readonly Finding[],
  namesNothing: (alert: StoredAlert) => boolean,
): StoredCause[] {
  const found = new Map<Finding, { cause: StoredCause; worst: number; count: number }>();
  for (const alert of alerts) {
    const name = nameOfAlert(alert);
    for (const { finding, link, symptom } of linksOf(alert, findings, namesNothing)) {
      const entry = found.get(finding) ?? {
        cause: { finding, alerts: [], link, path: pathOf(finding, symptom) },
        worst: Infinity,
        count: 0,
      };
      found.set(finding, entry);
      if (link === 'object') entry.cause.link = link;
      if (!entry.cause.alerts.includes(name)) entry.cause.alerts.push(name);
      entry.worst = Math.min(entry.worst, severityRank(alert.labels.severity));
      entry.count++;
    }
  }
  const isLoose = ({ link }: StoredCause): number => Number(link === 'namespace');
  const mildness = ({ finding }: StoredCause): number => SEVERITIES.indexOf(finding.severity);
  const ranked = [...found.values()].sort(
    (a, b) =>
      isLoose(a.cause) - isLoose(b.cause) ||
      a.worst - b.worst ||
      b.count - a.count ||
      mildness(a.cause) - mildness(b.cause),
  );
  return ranked.map(({ cause }) => cause);
}
