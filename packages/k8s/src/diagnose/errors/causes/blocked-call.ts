// A call that the cluster's objects show cannot work: its name, its port, the pod's DNS settings or a NetworkPolicy.
import { SERVICES, type NetworkPolicy } from '../../../objects/kinds.ts';
import { formatAddress } from '../../../relations/address.ts';
import { callsIn, type Call } from '../../../relations/calls.ts';
import { topOwnerOf } from '../../../relations/owners.ts';
import { serviceAt, type Block } from '../../../relations/reach.ts';
import { refOf } from '../../../objects/object-ref.ts';
import { deletionOf, formatWhen } from '../../facts/history.ts';
import type { Cause, Fix } from '../../finding.ts';
import { templateFix } from '../../fixes.ts';
import type { Snapshot } from '../../snapshot.ts';
import { textOf, kindsOf, type LoggedError } from '../logged-errors.ts';
import { settingFix } from '../setting-fix.ts';
import { pathFrom, sourceOf, type Target } from '../targets.ts';
import { correctionOf } from '../../similar-names.ts';
import { wrongPort } from './wrong-port.ts';

const STOPS_LOOKUP = new Set<Block['kind']>([
  'no-such-service',
  'other-namespace',
  'incomplete-name',
  'external-name',
  'no-such-pod',
  'dns-policy',
  'dns-egress',
  'dns-down',
]);

const NO_ANSWER =
  /\b50[234]\b|unavailable|bad gateway|upstream|\b(?:call|request|rpc)\w* (?:to|for) \S+ (?:has )?fail/i;
const ENVIRONMENT = /(?<![a-z])(?:prod|production|live|stag(?:e|ing)|dev|test|qa|uat|preview|sandbox)(?![a-z])/;

const argumentOf = ({ host: { setting } }: Call): string => (setting.place.type === 'argument' ? setting.text : '');

/** Whether a call that is blocked in this way would fail with this error. */
export function fitsError({ kind }: Block, { link, call }: Target, error: LoggedError): boolean {
  const kinds = kindsOf(error);
  // The other side has answered.
  if (kinds.has('credential') || kinds.has('tls')) return false;
  if (STOPS_LOOKUP.has(kind)) {
    const timesOut = kind === 'dns-egress' && kinds.has('connection') && !kinds.has('refused');
    // Many programs say only that they cannot connect. An argument may be a script, which names the host to print it.
    const isSetToCall = link === 'named' && call !== undefined && !/\s/.test(argumentOf(call));
    return kinds.has('name') || timesOut || isSetToCall;
  }
  // A headless Service with no endpoint has no DNS record.
  if (kinds.has('name') && !kinds.has('connection')) return kind === 'no-endpoints' && link !== 'guessed';
  // Not every network plugin enforces policies, so they count only if no connection was made.
  if (kind.endsWith('-policy')) return kinds.has('connection') || (link !== 'guessed' && !kinds.has('reply'));
  // A proxy on the way says that it got no answer. Any other reply came from a program that was reached.
  return link === 'named' || kinds.has('connection') || NO_ANSWER.test(textOf(error));
}

/** A call must not be sent from one environment into another, as from staging to production's database. */
function isOtherEnvironment(from: string, to: string): boolean {
  const [own, other] = [from, to].map((namespace) => ENVIRONMENT.exec(namespace)?.[0]);
  return other !== undefined && other !== own;
}

/** The one host that the program can have meant. A name that is merely similar may be another shard or system. */
function hostMeant(block: Block): string | undefined {
  if (block.kind === 'incomplete-name') return block.fullName;
  if (block.kind === 'other-namespace') {
    const [only, second] = block.elsewhere;
    const { name, namespace = '' } = only?.metadata ?? {};
    return only && !second && !isOtherEnvironment(block.namespace, namespace) ? `${name}.${namespace}` : undefined;
  }
  if (block.kind !== 'no-such-service') return undefined;
  const withoutSuffix = (name: string): string => name.replace(/-?(?:svc|service)$/, '');
  const namesake = block.similar.find((name) => withoutSuffix(name) === withoutSuffix(block.name));
  return correctionOf(block.name, block.similar) ?? namesake;
}

function hostFix(block: Block, { address, call }: Target, error: LoggedError, snapshot: Snapshot): Fix | undefined {
  if (!call) return undefined;
  const meant = hostMeant(block);
  const corrected = meant && block.kind === 'no-such-service' ? address.host.replace(block.name, meant) : meant;
  // A variable that overrides a ConfigMap's key may be a leftover, and that key the right value.
  const { overrides } = call.host.setting;
  const host = corrected ?? (overrides && callsIn([overrides])[0]?.address.host);
  if (!host) return undefined;
  // A similar name settles it only if a call to that name would get through.
  if (pathFrom(error.pod, { ...address, host }, snapshot).verdict === 'blocked') return undefined;
  return settingFix(`Call ${host}`, error, call.host, host, snapshot);
}

/** Of the policies that select a pod: one that was written for it, or else the one that denies everything. */
function policyToBlame(policies: readonly NetworkPolicy[]): NetworkPolicy | undefined {
  const isForSome = ({ spec }: NetworkPolicy): boolean => Object.keys(spec?.podSelector ?? {}).length > 0;
  const deniesAll = ({ spec }: NetworkPolicy): boolean => !spec?.ingress?.length && !spec?.egress?.length;
  return policies.find(isForSome) ?? policies.find(deniesAll) ?? policies[0];
}

/** The host is right, and its Service has been deleted. */
function deletedService(block: Block, error: LoggedError, snapshot: Snapshot): Cause | undefined {
  if (block.kind !== 'no-such-service' && block.kind !== 'other-namespace') return undefined;
  const object = { kind: SERVICES.kind, namespace: block.namespace, name: block.name };
  const deletion = deletionOf(object, snapshot);
  if (!deletion) return undefined;
  const caller = topOwnerOf(error.pod, snapshot);
  return {
    rule: 'missing-service',
    severity: 'critical',
    object,
    cause: `it was deleted ${formatWhen(deletion.change)}, and ${caller.kind} ${caller.metadata.name} still calls it`,
    edit: deletion,
    next: 'Create the Service again, or point its callers elsewhere.',
  };
}

/** Undefined where the fault lies behind the Service. */
export function blockedCall(block: Block, target: Target, error: LoggedError, snapshot: Snapshot): Cause | undefined {
  const { address, path, link } = target;
  const called = formatAddress(address);
  const deleted = deletedService(block, error, snapshot);
  if (deleted) return deleted;
  switch (block.kind) {
    case 'no-such-service':
    case 'other-namespace':
    case 'incomplete-name':
    case 'no-such-pod':
      return {
        rule: 'unknown-host',
        detail: address.host,
        mayBeRollout: true,
        cause: `it ${link === 'guessed' ? 'is set to call' : 'calls'} host ${address.host}${sourceOf(target)}, which does not resolve: ${block.reason}`,
        fix: hostFix(block, target, error, snapshot),
        next: 'Correct the host, or create the Service.',
      };
    case 'external-name': {
      const alias = serviceAt(address, error.pod.metadata.namespace ?? '', snapshot);
      return {
        rule: 'unknown-host',
        object: alias ? refOf(alias) : undefined,
        cause: block.reason,
        next: 'Correct externalName.',
      };
    }
    case 'wrong-port':
    case 'wrong-protocol':
      return path.service && wrongPort(block, path.service, target, error, snapshot);
    case 'dns-policy':
      return {
        rule: 'dns-policy',
        cause: block.reason,
        mayBeRollout: true,
        fix: templateFix(`Set dnsPolicy to ${block.needed}`, error.pod, { dnsPolicy: block.needed }, snapshot),
        next: `Set dnsPolicy to ${block.needed}.`,
      };
    case 'dns-egress':
    case 'egress-policy':
    case 'ingress-policy': {
      const policy = policyToBlame(block.policies);
      const caller = topOwnerOf(error.pod, snapshot);
      const needed = block.kind === 'dns-egress' ? "egress to the cluster's DNS on UDP and TCP 53, and to" : 'calls to';
      return {
        rule: 'network-policy',
        object: policy && refOf(policy),
        cause: `it stops ${caller.kind} ${caller.metadata.name} from calling ${called}: ${block.reason}`,
        next: `If that is meant to work, allow ${needed} ${called}. A wider policy is never offered as a ready fix.`,
      };
    }
    case 'dns-down':
    case 'no-endpoints':
    case 'target-port':
      return undefined;
  }
}
