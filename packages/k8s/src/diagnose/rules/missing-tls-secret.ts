import { isA, SECRETS } from '../../api/builtin.ts';
import type { Cause } from '../finding.ts';
import { GATEWAYS, type Gateway, type GatewayReference, type Ingress } from '../kinds.ts';
import { othersThan } from '../near-miss.ts';
import { MINUTE, type Snapshot } from '../snapshot.ts';

function certificatesOf(entry: Ingress | Gateway): GatewayReference[] {
  if (isA(GATEWAYS, entry)) return (entry.spec?.listeners ?? []).flatMap(({ tls }) => tls?.certificateRefs ?? []);
  const { ingressClassName, tls = [] } = (entry as Ingress).spec ?? {};
  // Istio looks in its gateway's namespace, and the AWS load balancer in no Secret at all.
  const controller = ingressClassName ?? entry.metadata.annotations?.['kubernetes.io/ingress.class'];
  if (controller === 'istio' || controller === 'alb') return [];
  return tls.flatMap(({ secretName }) => (secretName ? { name: secretName } : []));
}

export function missingTlsSecret(entry: Ingress | Gateway, snapshot: Snapshot): Cause[] {
  const { annotations = {}, creationTimestamp } = entry.metadata;
  const isIssued = Object.keys(annotations).some((key) => /^cert-manager\.io\/|tls-acme$/.test(key));
  if (isIssued && snapshot.isRecent(creationTimestamp, 10 * MINUTE)) return [];
  return certificatesOf(entry).flatMap(
    ({ kind = 'Secret', name, namespace = entry.metadata.namespace }): Cause | Cause[] => {
      const names = kind === 'Secret' ? snapshot.names(SECRETS, namespace) : undefined;
      if (!names || names.includes(name)) return [];
      return {
        rule: 'missing-tls-secret',
        severity: 'error',
        object: { kind, namespace, name },
        cause: `does not exist, and ${entry.kind} ${entry.metadata.name} needs it for TLS${othersThan(name, names)}`,
        next: isIssued
          ? `Diagnose the Certificate ${name}, which cert-manager has not issued.`
          : 'Create the Secret, or correct the name.',
      };
    },
  );
}
