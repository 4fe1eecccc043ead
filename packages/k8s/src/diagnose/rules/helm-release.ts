import { ageOf, groupBy } from '@bowline/kit';
import { SECRETS } from '../../objects/kinds.ts';
import type { KubeObject } from '../../objects/object.ts';
import { type Cause } from '../finding.ts';
import { MINUTE, type Snapshot } from '../snapshot.ts';

/** Twice Helm's default time-out. */
const STUCK_SECONDS = 10 * MINUTE;

export interface Release extends KubeObject {
  /** The newest first. */
  revisions: { number: number; status: string; at: string | undefined }[];
}

/** From the labels of Helm's Secrets. Their data holds the release's values, and is not read. */
export function releasesIn(snapshot: Snapshot): Release[] {
  const current = { key: 'status', operator: 'NotIn', values: ['superseded'] };
  const labels = { matchLabels: { owner: 'helm' }, matchExpressions: [current] };
  const records = (snapshot.all(SECRETS, { labels, metadataOnly: true }, 'Helm releases') ?? []).map(
    ({ metadata }) => metadata,
  );
  return [...groupBy(records, (record) => `${record.namespace}/${record.labels?.name}`).values()].map((group) => ({
    apiVersion: 'helm.sh/v3',
    kind: 'Helm release',
    metadata: { namespace: group[0]?.namespace, name: group[0]?.labels?.name ?? '' },
    revisions: group
      .map(({ labels: { version, status = '', modifiedAt } = {}, creationTimestamp }) => ({
        number: Number(version),
        status,
        at: /^\d{1,11}$/.test(modifiedAt ?? '') ? new Date(Number(modifiedAt) * 1000).toISOString() : creationTimestamp,
      }))
      .sort((a, b) => b.number - a.number),
  }));
}

export function helmRelease(
  { metadata: { name, namespace }, revisions }: Release,
  snapshot: Snapshot,
): Cause | undefined {
  const [latest] = revisions;
  if (!latest) return undefined;
  const isStuck = /^pending-|^uninstalling$/.test(latest.status) && snapshot.hasLasted(latest.at, STUCK_SECONDS);
  if (!isStuck && latest.status !== 'failed') return undefined;
  const age = ageOf(latest.at, snapshot.now);
  const good = revisions.find(({ status }) => status === 'deployed');
  const what = isStuck ? `has been ${latest.status} for ${age}, which blocks further upgrades` : `failed ${age} ago`;
  const firstStep = isStuck ? 'Make sure that no helm still runs' : `\`helm history ${name} -n ${namespace}\` says why`;
  const rollback = good ? `; \`helm rollback ${name} ${good.number} -n ${namespace}\` goes back` : '';
  const lastDeployed = good ? `revision ${good.number} is the last that was deployed` : 'no revision is deployed';
  return {
    rule: 'helm-release',
    severity: 'error',
    cause: `revision ${latest.number} ${what}; ${lastDeployed}`,
    next: `${firstStep}${rollback}.`,
  };
}
