// Joins what the watch has stored with what the cluster still says, so that each change is listed once.
import { groupBy } from '@bowline/kit';
import type { StoredHistory } from '../../cluster/history/history.ts';
import { recall, type Recalled } from '../../cluster/history/recall.ts';
import { isReplicas } from '../../objects/edits.ts';
import { putBackOf } from '../../objects/history/put-back.ts';
import { diffOf, isOfSecret, pathsOf, subjectOf, timeOf } from '../../objects/history/remembered-change.ts';
import type { RememberedChange } from '../../objects/history/remembered-change.ts';
import { keyOf } from '../../objects/object-ref.ts';
import { hasRollouts } from '../../objects/workloads/rollout.ts';
import { formatTime, isNear, REACTION_SECONDS, type Change } from './change.ts';
import { describeEdit, isChangeCause } from './object-changes.ts';
import type { ChangeReader } from './reader.ts';
import { isInTemplate } from './rollouts.ts';

const wholeSeconds = (milliseconds: number): number => Math.floor(milliseconds / 1000);

/** Undefined if nothing is stored, or it cannot be read. */
export async function readRemembered(
  reader: ChangeReader,
  stored: StoredHistory | undefined,
): Promise<Recalled | undefined> {
  if (!stored) return undefined;
  const { namespace, since, until } = reader.question;
  const isWanted = ({ resource, name, seenAt }: RememberedChange): boolean =>
    reader.asksAbout(resource) && reader.asksAboutName(name) && wholeSeconds(seenAt) <= until + REACTION_SECONDS;
  const query = { namespace, since: since * 1000, isWanted };
  return reader.unread.attempt('the history', () => recall(reader.cluster, stored, query));
}

/** What the cluster may show of it, the most telling first. */
function typesOf(change: RememberedChange): [Change['type'], ...Change['type'][]] {
  if (change.verb !== 'edit') return [change.verb === 'create' ? 'creation' : 'deletion'];
  const paths = hasRollouts(change.resource) ? pathsOf(change) : [];
  if (paths.some(isInTemplate)) return ['rollout', 'edit'];
  return paths.length > 0 && paths.every(isReplicas) ? ['scaling', 'edit'] : ['edit'];
}

function describe(change: RememberedChange, type: Change['type']): string {
  if (change.verb !== 'edit') return change.verb === 'create' ? 'created' : 'deleted';
  const [first] = change.fields;
  if (type === 'scaling' && first) return `scaled from ${String(first.before)} to ${String(first.after)}`;
  const isExact = !change.fields.some(({ isUnsure }) => isUnsure);
  return describeEdit(subjectOf(change), pathsOf(change), isExact);
}

function formatBetween({ notBefore, seenAt }: RememberedChange): string {
  if (notBefore === undefined) return '';
  return ` (changed between ${formatTime(wholeSeconds(notBefore))} and ${formatTime(wholeSeconds(seenAt))})`;
}

/** A change that was found after a gap stands at the gap's end. */
function changeOf(remembered: RememberedChange, later: () => RememberedChange[], reader: ChangeReader): Change {
  const { id, notBefore, seenAt, by, unit, fields } = remembered;
  const [type] = typesOf(remembered);
  const time = wholeSeconds(notBefore === undefined ? timeOf(remembered) : seenAt);
  const from = notBefore === undefined ? undefined : wholeSeconds(notBefore);
  const cause = isOfSecret(remembered) ? undefined : fields.find(({ path }) => isChangeCause(path))?.after;
  const diff = (): string[] => diffOf(remembered, reader.redactor);
  const hasDetails = type !== 'creation' && type !== 'scaling';
  return {
    ...subjectOf(remembered),
    time,
    type,
    what: describe(remembered, type) + formatBetween(remembered),
    by,
    cause: typeof cause === 'string' ? cause : undefined,
    unit,
    readDetails: hasDetails ? () => Promise.resolve(diff()) : undefined,
    remembered: { id, notBefore: from, diff, putBack: () => putBackOf(remembered, later(), reader.redactor) },
  };
}

/** Whether a change that the cluster shows is the remembered one, or a part of it. */
function isTraceOf(remembered: RememberedChange, trace: Change): boolean {
  const { notBefore, seenAt, writtenAt, by } = remembered;
  if (!typesOf(remembered).includes(trace.type) || trace.type === 'deletion') return false;
  if (notBefore !== undefined) return trace.time >= wholeSeconds(notBefore) && trace.time <= wholeSeconds(seenAt);
  // A controller acts a little after the write. The write itself has one exact time.
  if (trace.type === 'rollout' || trace.type === 'scaling') return isNear(trace.time, wholeSeconds(timeOf(remembered)));
  return writtenAt === trace.time * 1000 && (trace.type === 'creation' || trace.by === by);
}

/** The changes of one object. Both lists are newest first, and so is the result. */
function join(traces: readonly Change[], history: readonly RememberedChange[], reader: ChangeReader): Change[] {
  const left = new Set(traces);
  const joined = history.map((remembered, index) => {
    const change = changeOf(remembered, () => history.slice(0, index), reader);
    const own = [...left].filter((trace) => isTraceOf(remembered, trace));
    const effects = own.filter(({ type }) => type === 'rollout' || type === 'scaling');
    for (const trace of own) if (!effects.includes(trace)) left.delete(trace);

    // The cluster knows more of these than the watch does: a revision's number, or who scaled.
    const toSameSize = ` to ${String(remembered.fields[0]?.after)} `;
    const effect = effects.find(({ type, what }) => type === 'rollout' || `${what} `.includes(toSameSize));
    if (!effect) return change.type === 'rollout' ? { ...change, type: 'edit' as const } : change;
    left.delete(effect);
    const joint = { ...change, by: effect.by ?? change.by, cause: effect.cause ?? change.cause };
    // What was found after a gap may be the sum of several changes, and so keeps its own times.
    if (remembered.notBefore !== undefined) return { ...joint, what: effect.what + formatBetween(remembered) };
    return { ...joint, time: effect.time, what: effect.what };
  });
  return [...joined, ...left];
}

/** `history` is newest first. */
export function withRemembered(
  seen: readonly Change[],
  history: readonly RememberedChange[],
  reader: ChangeReader,
): Change[] {
  const historyByObject = groupBy(history, (change) => keyOf(subjectOf(change)));
  const seenByObject = groupBy(seen, keyOf);
  const joined = [...historyByObject].flatMap(([key, own]) => {
    const traces = (seenByObject.get(key) ?? []).toSorted((a, b) => b.time - a.time);
    return join(traces, own, reader);
  });
  // Within one second, they keep the order in which the watch saw them.
  const places = new Map(history.map(({ id }, index) => [id, index]));
  const placeOf = ({ remembered }: Change): number => places.get(remembered?.id ?? '') ?? places.size;
  const others = seen.filter((change) => !historyByObject.has(keyOf(change)));
  return [...joined.sort((a, b) => placeOf(a) - placeOf(b)), ...others];
}
