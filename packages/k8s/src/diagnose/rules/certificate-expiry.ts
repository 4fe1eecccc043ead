import { ageOf, listSome } from '@bowline/kit';
import type { PodSpec } from 'kubernetes-types/core/v1.d.ts';
import type { CertificateDates, SecretWithDates } from '../../objects/certificates.ts';
import { DEPLOYMENTS, SECRETS, type Gateway, type Ingress } from '../../objects/kinds.ts';
import type { KubeObject } from '../../objects/object.ts';
import { allReferencesOf, type Reference } from '../../objects/workloads/pod-references.ts';
import { lookUpBy } from '../../relations/look-up.ts';
import { templateOf } from '../../relations/owners.ts';
import { certificatesOf } from '../../relations/traffic.ts';
import { refOf } from '../../objects/object-ref.ts';
import type { Cause, Severity } from '../finding.ts';
import { isIdle } from '../facts/workloads.ts';
import { HOUR, MINUTE, type Snapshot } from '../snapshot.ts';

const WARNING_SECONDS = 14 * 24 * HOUR;
/** Issuers renew with a third or a fifth of the lifetime left, so a certificate with a sixth left is overdue. */
const OVERDUE_FRACTION = 1 / 6;
const CLOCK_SKEW_SECONDS = 5 * MINUTE;
/** With more Deployments than this, a Secret that is not of the type for TLS is read only if a name hints at it. */
const FEW_DEPLOYMENTS = 10;
const HINT = /tls|ssl|cert|crt|pem|pki|\bca\b/i;

const byFullName = lookUpBy<KubeObject>(({ metadata }) => [`${metadata.namespace}/${metadata.name}`]);

interface Use {
  namespace: string | undefined;
  name: string;
  /** "Ingress www" */
  user: string;
  usesKey: (key: string) => boolean;
  /** Whether it is worth a request of its own, if it is not of the type for TLS. */
  isLikely: boolean;
  /** Of an expired certificate. */
  severity: Severity;
}

function secretOf({ namespace, name, isLikely }: Use, snapshot: Snapshot): SecretWithDates | null | undefined {
  const typed = snapshot.all(SECRETS, { fields: { type: 'kubernetes.io/tls' } });
  const [listed] = byFullName(typed, `${namespace}/${name}`);
  return listed ?? (typed && isLikely ? snapshot.find(SECRETS, namespace, name) : undefined);
}

function verdictOn(
  { notBefore, notAfter }: CertificateDates,
  now: number,
): { text: string; isValid: boolean } | undefined {
  const start = Date.parse(notBefore);
  const end = Date.parse(notAfter);
  const format = (time: string): string => `${time.slice(0, 16).replace('T', ' ')} UTC`;
  if (end <= now) return { text: `expired ${ageOf(notAfter, now)} ago, on ${format(notAfter)}`, isValid: false };
  if (start > now + CLOCK_SKEW_SECONDS * 1000)
    return { text: `is not valid before ${format(notBefore)}`, isValid: false };
  if (end - now > Math.min(WARNING_SECONDS * 1000, (end - start) * OVERDUE_FRACTION)) return undefined;
  return { text: `expires in ${ageOf(new Date(now).toISOString(), end)}, on ${format(notAfter)}`, isValid: true };
}

function checkUse(use: Use, snapshot: Snapshot): Cause[] {
  const secret = secretOf(use, snapshot);
  if (!secret) return [];
  // A self-signed certificate is often there twice, as its own authority.
  const seen = new Set<string>();
  const causes: Cause[] = [];
  const inUse = (secret.certificates ?? []).filter(({ key }) => use.usesKey(key));
  for (const certificate of inUse.toSorted((a, b) => Number(b.key === 'tls.crt') - Number(a.key === 'tls.crt'))) {
    const verdict = verdictOn(certificate, snapshot.now);
    if (!verdict || seen.has(verdict.text)) continue;
    seen.add(verdict.text);
    const names = certificate.names.length > 0 ? ` for ${listSome(certificate.names, 3)}` : '';
    causes.push({
      rule: verdict.isValid ? 'certificate-expiring' : 'certificate-expired',
      severity: verdict.isValid ? 'warning' : use.severity,
      object: refOf(secret),
      detail: certificate.key,
      cause: `its certificate${names} (${certificate.key}) ${verdict.text}; ${use.user} uses it`,
      next: 'Renew it. If an issuer such as cert-manager should have, diagnose its Certificate.',
    });
  }
  return causes;
}

export function servedCertificateExpiry(entry: Ingress | Gateway, snapshot: Snapshot): Cause[] {
  const user = `${entry.kind} ${entry.metadata.name}`;
  const usesKey = (key: string): boolean => key !== 'ca.crt';
  return certificatesOf(entry).flatMap(({ kind = 'Secret', name, namespace = entry.metadata.namespace }) =>
    kind === 'Secret'
      ? checkUse({ namespace, name, user, usesKey, isLikely: true, severity: 'critical' }, snapshot)
      : [],
  );
}

function mountedSecretsOf(spec: PodSpec): Reference[] {
  if (!spec.volumes?.some(({ secret, projected }) => secret ?? projected)) return [];
  return allReferencesOf(spec).filter(({ kind, use }) => kind === 'Secret' && use.startsWith('volume '));
}

/** For a workload, or a pod that has none. */
export function mountedCertificateExpiry(holder: KubeObject, snapshot: Snapshot): Cause[] {
  const spec = templateOf(holder)?.spec;
  if (!spec || isIdle(holder)) return [];
  const { namespace } = holder.metadata;
  return mountedSecretsOf(spec).flatMap(({ name, key, use }) => {
    const isLikely =
      HINT.test(`${name} ${key} ${use}`) ||
      snapshot.isNamed(holder) ||
      (snapshot.all(DEPLOYMENTS)?.length ?? 0) <= FEW_DEPLOYMENTS;
    const user = `${use} of ${holder.kind} ${holder.metadata.name}`;
    const usesKey = (held: string): boolean => key === undefined || key === held;
    return checkUse({ namespace, name, user, usesKey, isLikely, severity: 'error' }, snapshot);
  });
}
