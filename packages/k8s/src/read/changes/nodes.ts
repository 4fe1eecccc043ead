// Nodes that joined, left, were cordoned, tainted or labelled, or changed their health.
import { groupBy, listSome } from '@bowline/kit';
import { pathEditsOf, type PathEdit } from '../../objects/edits.ts';
import { NODES, type Node } from '../../objects/kinds.ts';
import { conditionsOf } from '../../objects/object.ts';
import { keyOf, refOf } from '../../objects/object-ref.ts';
import { secondsOf, type Change } from './change.ts';
import { readOccurrences, type Occurrence } from './events.ts';
import { describeEdit } from './object-changes.ts';
import type { ChangeReader } from './reader.ts';

/** A new node is labelled, loses its first taints and becomes ready within this time, as part of joining. */
const JOINING_SECONDS = 180;
/** A kubelet reports a cordon with its next status, within about 10 s. */
const REPORT_SECONDS = 30;

const TROUBLES = new Set(['MemoryPressure', 'DiskPressure', 'PIDPressure', 'NetworkUnavailable']);

/** What leaves no trace on the node once it is over. */
const WHAT_BY_REASON = new Map([
  ['NodeNotSchedulable', 'cordoned'],
  ['NodeSchedulable', 'uncordoned'],
  ['NodeNotReady', 'became not ready'],
  ['Rebooted', 'rebooted'],
  ['RemovingNode', 'left the cluster'],
]);

function describeNodeEdit(node: Node, { paths, manager, isExact }: PathEdit): string[] {
  const owns = (field: string): boolean => paths.some(([top, key]) => top === 'spec' && key === field);
  // The other taints only repeat a cordon or a condition.
  const taints = (node.spec?.taints ?? [])
    .filter(({ key }) => !key.startsWith('node.kubernetes.io/'))
    .map(({ key, value, effect }) => `${key}${value ? `=${value}` : ''}:${effect}`);
  const labels = paths.filter(([, field]) => field === 'labels');
  const whats: string[] = [];
  if (owns('unschedulable')) whats.push('cordoned');
  if (owns('taints') && taints.length > 0 && manager !== 'kube-controller-manager')
    whats.push(`had its taints edited, now ${listSome(taints)}`);
  if (labels.length > 0 && manager !== 'kubelet') whats.push(describeEdit(refOf(node), labels, isExact));
  return whats;
}

export function nodeChangesOf(node: Node): Change[] {
  const subject = refOf(node);
  const joined = secondsOf(node.metadata.creationTimestamp);
  const changes: Change[] = [];

  for (const edit of pathEditsOf(node)) {
    const time = secondsOf(edit.time);
    const isJoining = time - joined <= JOINING_SECONDS && !/^(?:kubectl|bowline)/.test(edit.manager);
    if (edit.isCreation || isJoining) continue;
    for (const what of describeNodeEdit(node, edit))
      changes.push({ ...subject, time, type: 'edit', what, by: edit.manager });
  }
  for (const { type, status, reason, lastTransitionTime } of conditionsOf(node)) {
    const time = secondsOf(lastTransitionTime);
    const add = (what: string): number => changes.push({ ...subject, time, type: 'state', what });
    if (type === 'Ready' && status !== 'True') add(`became not ready${reason ? ` (${reason})` : ''}`);
    if (type === 'Ready' && status === 'True' && time - joined > JOINING_SECONDS) add('became ready');
    if (TROUBLES.has(type) && status === 'True') add(`began to report ${type}`);
  }
  return [...changes, { ...subject, time: joined, type: 'creation', what: 'joined' }];
}

/** Adds what the events tell and the nodes do not. */
export function withNodeEvents(changes: readonly Change[], events: readonly Occurrence[]): Change[] {
  const byNode = groupBy(changes, keyOf);
  const told = events.flatMap(({ reason, name, time }): Change[] => {
    const what = WHAT_BY_REASON.get(reason);
    if (!what) return [];
    const type = what.endsWith('cordoned') ? 'edit' : 'state';
    const change: Change = { kind: NODES.kind, name, time, type, what };
    const isKnown = byNode
      .get(keyOf(change))
      ?.some((known) => known.what.startsWith(what) && Math.abs(known.time - time) <= REPORT_SECONDS);
    return isKnown ? [] : [change];
  });
  return [...told, ...changes];
}

export async function readNodeChanges(reader: ChangeReader): Promise<Change[]> {
  if (!reader.asksAbout(NODES)) return [];
  const [changes, events] = await Promise.all([
    reader.collect(NODES, {}, (node) => {
      reader.noteIfUntracked(node);
      return nodeChangesOf(node);
    }),
    // The events of what has no namespace are kept in `default`.
    readOccurrences(reader, { 'involvedObject.kind': NODES.kind }, { namespace: 'default', label: 'events of nodes' }),
  ]);
  return withNodeEvents(changes, events).filter(({ name }) => reader.asksAboutName(name));
}
