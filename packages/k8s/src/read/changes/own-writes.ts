// Bowline's record of its own writes adds what the cluster does not keep: deletions, and which fields changed.
import { groupBy, type ObjectRef, type OwnChange } from '@bowline/kit';
import { listableAmong } from '../../cluster/history/recall.ts';
import { allowsKind, allowsNamespace } from '../../cluster/scope.ts';
import { isLastApplied, type FieldPath } from '../../objects/field-changes.ts';
import { NAMESPACES } from '../../objects/kinds.ts';
import { isSameResource, type Resource } from '../../objects/resource.ts';
import { keyOf } from '../../objects/object-ref.ts';
import { REACTION_SECONDS, secondsOf, type Change } from './change.ts';
import { describeEdit } from './object-changes.ts';
import type { ChangeReader } from './reader.ts';
import { isInTemplate } from './rollouts.ts';

const FIELD_MANAGER = 'bowline';
/** A record has the time at which its first write began, by this machine's clock. */
const LONGEST_WRITE_SECONDS = 60;

interface OwnStep {
  resource: Resource;
  namespace?: string | undefined;
  name: string;
  subresource?: string | undefined;
  verb: 'create' | 'change' | 'delete' | 'leave';
  state: 'pending' | 'written';
  reversal?: { changes?: { path: FieldPath }[] | undefined } | undefined;
}

/** As much of a stored change as is read here. */
export interface OwnWrite {
  id: string;
  time: string;
  summary: string;
  state: 'pending' | 'partial' | 'done';
  undoes?: string | undefined;
  steps: OwnStep[];
}

/** Gives the writes from a time on, in milliseconds, newest first. */
export type OwnWritesReader = (since: number) => Promise<OwnWrite[]>;

const refOfStep = ({ resource, namespace, name }: OwnStep): ObjectRef => ({ kind: resource.kind, namespace, name });

/** Undefined where the record does not keep them, as for a Secret. */
function pathsOf({ reversal }: OwnStep): FieldPath[] | undefined {
  return reversal?.changes?.filter((change) => !isLastApplied(change)).map(({ path }) => path);
}

function typesCausedBy(step: OwnStep): Change['type'][] {
  if (step.verb === 'create') return ['creation'];
  if (step.verb === 'delete') return ['deletion'];
  if (step.subresource === 'scale') return ['scaling'];
  const paths = pathsOf(step);
  const types: Change['type'][] = ['edit'];
  if (paths?.some(isInTemplate) ?? true) types.push('rollout');
  if (paths?.some(([, field]) => field === 'replicas') ?? true) types.push('scaling');
  return types;
}

/** What the cluster shows of a step, among the changes to its object. */
function findTrace(seen: readonly Change[], type: Change['type'], written: number): Change | undefined {
  const candidates = seen.filter(({ time, by, type: other }) => {
    if (other !== type) return false;
    if (by === FIELD_MANAGER) return Math.abs(time - written) <= LONGEST_WRITE_SECONDS;
    return by === undefined && time >= written && time - written <= REACTION_SECONDS;
  });
  const distance = ({ time }: Change): number => Math.abs(time - written);
  return candidates.sort((a, b) => Number(!a.by) - Number(!b.by) || distance(a) - distance(b))[0];
}

function changeOfStep(step: OwnStep, { summary, undoes }: OwnWrite, time: number): Change {
  const subject = refOfStep(step);
  if (step.verb === 'create') return { ...subject, time, type: 'creation', what: 'created' };
  if (step.verb === 'delete') return { ...subject, time, type: 'deletion', what: 'deleted' };
  if (step.subresource === 'scale') {
    const size = undoes ? undefined : / to \d+$/.exec(summary)?.[0];
    return { ...subject, time, type: 'scaling', what: `scaled${size ?? ''}` };
  }
  const paths = pathsOf(step);
  return { ...subject, time, type: 'edit', what: paths?.length ? describeEdit(subject, paths, true) : 'edited' };
}

/** By the ID of each write. An undo that was taken back in turn has undone nothing. */
function ownChangesOf(newestFirst: readonly OwnWrite[]): Map<string, OwnChange> {
  const undoOfChange = new Map<string, string>();
  const changes = new Map<string, OwnChange>();
  for (const { id, undoes, state, steps } of newestFirst) {
    const undoneBy = undoOfChange.get(id);
    const canUndo = !undoneBy && steps.some(({ reversal }) => reversal);
    changes.set(id, { id, undoes, undone_by: undoneBy, can_undo: canUndo });
    if (undoes && state === 'done' && !undoneBy) undoOfChange.set(undoes, id);
  }
  return changes;
}

/** Names Bowline's change on what the cluster shows of it, and adds the steps of which it shows nothing. */
export function withOwnWrites(changes: readonly Change[], writes: readonly OwnWrite[]): Change[] {
  const all = changes.map((change) => ({ ...change }));
  const byObject = groupBy(all, keyOf);
  const ownChanges = ownChangesOf(writes);
  for (const write of writes) {
    const ownChange = ownChanges.get(write.id);
    const time = secondsOf(write.time);
    const by = `Bowline (change ${write.id}${write.undoes ? `, the undo of ${write.undoes}` : ''})`;
    for (const step of write.steps) {
      const own = changeOfStep(step, write, time);
      const seen = byObject.get(keyOf(own)) ?? [];
      const traces = typesCausedBy(step).flatMap((type) => findTrace(seen, type, time) ?? []);
      for (const trace of traces) {
        trace.by = by;
        trace.ownChange = ownChange;
        if (trace.isExact === false && pathsOf(step)?.length) Object.assign(trace, { what: own.what, isExact: true });
      }
      const doubt = step.state === 'pending' ? ' (under way, or interrupted)' : '';
      if (traces.length === 0) all.push({ ...own, what: own.what + doubt, by, ownChange });
    }
  }
  return all;
}

/** The writes with only those of their steps that are asked about, and that the caller may see. */
export async function readOwnWrites(reader: ChangeReader, read: OwnWritesReader): Promise<OwnWrite[]> {
  const { cluster, question } = reader;
  const { scope } = cluster.config;
  const catalogue = await cluster.catalogue();
  const isWanted = ({ resource, namespace, name, verb }: OwnStep): boolean => {
    const home = isSameResource(resource, NAMESPACES) ? name : namespace;
    const isHere = home === undefined || ((question.namespace ?? home) === home && allowsNamespace(scope, home));
    const isAsked = reader.asksAbout(resource) && reader.asksAboutName(name);
    return verb !== 'leave' && isHere && isAsked && allowsKind(scope, catalogue, resource);
  };
  const readShown = async (): Promise<OwnWrite[]> => {
    const writes = await read(question.since * 1000);
    const wanted = writes.flatMap(({ steps }) => steps.filter(isWanted));
    const shown = new Set(await listableAmong(cluster, wanted));
    return writes.map((write) => ({ ...write, steps: write.steps.filter((step) => shown.has(step)) }));
  };
  return (await reader.unread.attempt("Bowline's own writes", readShown)) ?? [];
}
