// The objects on the way from a symptom to its cause, for a picture.
import type { FindingEdit, PathStep } from '@bowline/kit';
import { isA, SERVICES } from '../objects/kinds.ts';
import { keyOf, refOf } from '../objects/object-ref.ts';
import { topOwnerOf } from '../relations/owners.ts';
import { routesTo, servicesOf } from '../relations/traffic.ts';
import type { CauseGroup, Observation } from './cause-groups.ts';
import type { Snapshot } from './snapshot.ts';

/** What is wrong with the object in which the cause lies. */
const WORDS_BY_RULE: Readonly<Record<string, string>> = {
  'cannot-start': 'cannot start',
  crash: 'keeps crashing',
  'dependency-down': 'has no working endpoint',
  'dns-policy': "does not ask the cluster's DNS",
  'errors-after-edit': 'was edited',
  'errors-after-rollout': 'was rolled out',
  forbidden: 'lacks a permission',
  'host-alias': "overrides a Service's name",
  'image-pull': 'cannot pull its image',
  'listens-on-loopback': 'listens on loopback only',
  'listens-on-other-port': 'has the wrong port',
  'missing-key': 'lacks a key',
  'network-policy': 'stops the call',
  'node-down': 'is down',
  'not-ready': 'is not ready',
  'out-of-memory': 'runs out of memory',
  'probe-kills': 'is killed by its probe',
  'refuses-connections': 'refuses connections',
  'scaled-to-zero': 'is scaled to 0',
  'selector-matches-nothing': 'selects no pod',
  'stale-value': 'has an outdated value',
  'target-port': 'has the wrong port',
  'unexplained-errors': 'logs errors',
  'unknown-host': 'names an unknown host',
  'wrong-port': 'has the wrong port',
  'wrong-protocol': 'has the wrong protocol',
};

function wordsOf(rule: string): string {
  return WORDS_BY_RULE[rule] ?? (rule.startsWith('missing-') ? 'does not exist' : 'has the cause');
}

/** For a cause that no log leads to: what stands in front of the object that shows it. */
function stepsInFrontOf({ subject }: Observation, snapshot: Snapshot): PathStep[] {
  const [service] = isA(SERVICES, subject) ? [subject] : servicesOf(subject, snapshot);
  const [route] = service ? routesTo(service, snapshot) : [];
  const steps = [
    route && { object: refOf(route), text: 'routes requests' },
    service && { object: refOf(service), text: 'is affected' },
  ];
  return steps.filter((step) => step !== undefined);
}

/** Undefined if the symptom and the cause are in one object. */
export function symptomPath(
  group: CauseGroup,
  main: Observation,
  edit: FindingEdit | undefined,
  snapshot: Snapshot,
): PathStep[] | undefined {
  const [longest] = [...(group.trails?.values() ?? [])].sort((a, b) => b.length - a.length);
  const steps = new Map<string, PathStep>();
  const add = (step: PathStep): void => void steps.set(keyOf(step.object), step);
  const isInFront = main.cause.severity !== 'warning';
  for (const step of longest ?? (isInFront ? stepsInFrontOf(main, snapshot) : [])) add(step);
  const owner = refOf(topOwnerOf(main.subject, snapshot));
  if (!steps.has(keyOf(owner))) add({ object: owner, text: 'is affected' });

  const causes = [{ object: group.object, text: wordsOf(main.cause.rule) }];
  if (edit && keyOf(edit.object) !== keyOf(group.object)) causes.push({ object: edit.object, text: 'was edited' });
  for (const step of causes) {
    // The cause comes last, also if the way has passed its object before.
    steps.delete(keyOf(step.object));
    add(step);
  }
  return steps.size > 1 ? [...steps.values()] : undefined;
}
