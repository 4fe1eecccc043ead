// Joins each firing alert to the finding that explains it. An alert that none explains is a finding of its own.
import { ageOf, formatTime, UNEXPLAINED_ALERT, type FindingAlert, type Lead } from '@bowline/kit';
import {
  alertName,
  alertNamespaceOf,
  alertRunbook,
  alertSummary,
  firesByDesign,
  groupAlerts,
  isAboutNode,
  mayExplainAlert,
  mayNameExporter,
  nodeNamedBy,
  severityRank,
  type Alert,
} from '@bowline/kit/metrics';
import { isA, NODES, PODS, SERVICES, type Node } from '../objects/kinds.ts';
import { keyOf, refOf } from '../objects/object-ref.ts';
import type { KubeObject } from '../objects/object.ts';
import { topOwnerOf } from '../relations/owners.ts';
import { hasSelector, podMakersBehind } from '../relations/traffic.ts';
import type { CauseGroup, CauseGroups } from './cause-groups.ts';
import type { Snapshot } from './snapshot.ts';
import { resourcesNamedBy } from './sources/alert-labels.ts';

/** Each costs a request. Further alerts about pods are reported by their name alone. */
const MOST_PODS_READ = 60;

function explains({ observations: [{ cause }], errors }: CauseGroup, name: string): boolean {
  return mayExplainAlert(name, { rule: cause.rule, severity: cause.severity, logsErrors: errors !== undefined });
}

/** The exporter of a node is often known only by the node's address. */
function nodeOf({ labels }: Alert, snapshot: Snapshot): KubeObject | undefined {
  const named = nodeNamedBy(labels);
  if (named === undefined) return undefined;
  const hasAddress = ({ status }: Node) => status?.addresses?.some(({ address }) => address === named);
  return snapshot.among(NODES, undefined, named) ?? snapshot.all(NODES)?.find(hasAddress);
}

/** Null if it is about a pod that no longer exists, and undefined if it names nothing that is known. */
function subjectOf(alert: Alert, podsRead: Set<string>, snapshot: Snapshot): KubeObject | null | undefined {
  const { labels } = alert;
  const namespace = alertNamespaceOf(labels);
  if (snapshot.namespace === undefined && (namespace === undefined || isAboutNode(labels)))
    return nodeOf(alert, snapshot);
  for (const { resource, name } of resourcesNamedBy(labels)) {
    if (resource !== PODS) {
      const object = snapshot.among(resource, namespace, name);
      if (object) return object;
      continue;
    }
    const key = keyOf({ kind: PODS.kind, namespace, name });
    if (podsRead.size < MOST_PODS_READ) podsRead.add(key);
    if (!podsRead.has(key)) continue;
    const pod = snapshot.find(PODS, namespace, name);
    if (pod !== null || !mayNameExporter(labels)) return pod;
  }
  return undefined;
}

function describe(alert: Alert): FindingAlert {
  return {
    name: alertName(alert),
    severity: alert.labels.severity,
    since: alert.activeAt === undefined ? undefined : formatTime(alert.activeAt),
    summary: alertSummary(alert),
    runbook_url: alertRunbook(alert),
  };
}

/** Adds the alerts to `groups`. Gives as leads those that only inform, or whose pod is gone. */
export function joinAlerts(alerts: readonly Alert[], groups: CauseGroups, snapshot: Snapshot): Lead[] {
  const leads = new Map<string, Lead>();
  const podsRead = new Set<string>();
  for (const alert of groupAlerts(alerts).flatMap((group) => group.alerts)) {
    const described = describe(alert);
    const { name, severity, since } = described;
    const rank = severityRank(severity);
    if (firesByDesign(alert.labels)) continue;

    const found = subjectOf(alert, podsRead, snapshot);
    const subject = found ?? {
      apiVersion: '',
      kind: 'Alert',
      metadata: { namespace: alertNamespaceOf(alert.labels), name },
    };
    const owner = refOf(topOwnerOf(subject, snapshot));
    const near = [...groups.touching(refOf(subject)), ...(isA(PODS, subject) ? groups.touching(owner) : [])];
    let group = near.find((one) => explains(one, name));
    const firing = `alert ${name} ${since ? `has been active for ${ageOf(since, snapshot.now)}` : 'is firing'}`;
    if (!group && (found === null || rank >= severityRank('info'))) {
      const why = found === null ? 'for a pod that is gone' : 'and only informs';
      leads.set(`${keyOf(owner)} ${name}`, { object: owner, text: `${firing}, ${why}` });
      continue;
    }
    group ??= groups.add({
      subject,
      cause: {
        rule: UNEXPLAINED_ALERT,
        detail: name,
        severity: rank <= severityRank('error') ? 'error' : 'warning',
        cause: `${firing}, and no finding explains it`,
        next: "Follow the alert's runbook, or look at the metrics with k8s_metrics.",
      },
    });
    // Somebody who asks about a workload must hear of an alert that names only its Service.
    if (group.observations[0].cause.rule === UNEXPLAINED_ALERT && isA(SERVICES, subject) && hasSelector(subject))
      groups.addAffected(group, podMakersBehind(subject, snapshot));
    group.alerts ??= [];
    if (!group.alerts.some((known) => known.name === name)) group.alerts.push(described);
  }
  return [...leads.values()];
}
