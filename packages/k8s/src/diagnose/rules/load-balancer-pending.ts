import { ageOf } from '@bowline/kit';
import type { Event, Service } from '../../objects/kinds.ts';
import { lastSeenOf } from '../../cluster/events/merge.ts';
import { editsOf } from '../../objects/edits.ts';
import { conditionsOf, formatCondition } from '../../objects/object.ts';
import { isBadCondition } from '../../objects/workloads/conditions.ts';
import type { Cause } from '../finding.ts';
import { eventsAbout, firstSeenOf } from '../facts/events.ts';
import { isManifest } from '../manifest-marks.ts';
import { MINUTE, type Snapshot } from '../snapshot.ts';

/** A cloud takes a few minutes to make a load balancer. */
const PROVISION_SECONDS = 10 * MINUTE;

/** The other events of a Service are about its endpoints, or note that its type was changed. */
const isOfLoadBalancer = ({ reason = '' }: Event): boolean => !/Endpoint|Topology|^Type$/.test(reason);

/** An old Service may only just have been given this type. */
function startOfWaiting(service: Service): { time: string | undefined; what: string } {
  const edit = editsOf(service).find(({ fields, isCreation }) => !isCreation && fields.includes('spec.type'));
  return edit ? { time: edit.time, what: 'edited' } : { time: service.metadata.creationTimestamp, what: 'made' };
}

export function loadBalancerPending(service: Service, snapshot: Snapshot): Cause | undefined {
  const { spec, status, metadata } = service;
  if (spec?.type !== 'LoadBalancer' || isManifest(service)) return undefined;
  if (status?.loadBalancer?.ingress?.length || spec.externalIPs?.length) return undefined;

  const events = (eventsAbout(service, snapshot) ?? []).filter(isOfLoadBalancer);
  const warning = events.find(({ type }) => type === 'Warning');
  const badConditions = conditionsOf(service).filter(isBadCondition);
  const hasFailed = warning !== undefined || badConditions.some(({ status: value }) => value === 'True');
  const hasJustBegun =
    events.length > 0 && events.every((event) => snapshot.isRecent(firstSeenOf(event), PROVISION_SECONDS));
  if (hasJustBegun && !hasFailed) return undefined;

  const { time, what } = startOfWaiting(service);
  const hasLasted = snapshot.hasLasted(time, PROVISION_SECONDS);
  const age = time ? `, ${ageOf(time, snapshot.now)} after it was ${what}` : '';
  const [latest] = events;
  const isTakenUp = latest !== undefined || Boolean(metadata.finalizers?.length) || badConditions.length > 0;
  const controller = spec.loadBalancerClass
    ? `controller for the class ${spec.loadBalancerClass}`
    : 'load balancer controller';
  const shown = warning ?? latest;
  return {
    rule: 'load-balancer-pending',
    severity: hasFailed || hasLasted ? 'error' : 'warning',
    cause: `is a LoadBalancer with no address${age}${hasFailed ? ': its controller reports a failure' : ''}`,
    evidence: [
      shown && `${shown.reason}, ${ageOf(lastSeenOf(shown), snapshot.now)} ago: ${shown.message}`,
      ...badConditions.map(formatCondition),
    ],
    next: isTakenUp
      ? `Read the log of the ${controller}.`
      : `Nothing shows a controller at work on it. See whether the cluster has a ${controller}.`,
  };
}
