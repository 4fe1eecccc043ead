// `k8s_changes`: what changed, from what the cluster's objects and events still say of it, and what the watch has stored.
import {
  byteLength,
  listSome,
  mapInParallel,
  plural,
  UsageError,
  type Redactor,
  type ResultContext,
  type ToolResult,
} from '@bowline/kit';
import { periodOf } from '@bowline/kit/metrics';
import { isAllKinds } from '../../cluster/api/catalogue.ts';
import type { Cluster } from '../../cluster/cluster.ts';
import type { StoredHistory } from '../../cluster/history/history.ts';
import type { Recalled } from '../../cluster/history/recall.ts';
import { resolveKindList } from '../../cluster/kind-list.ts';
import { namespaceToRead, notFound, type Where } from '../../cluster/places.ts';
import { requireNamespace } from '../../cluster/scope.ts';
import { NAMESPACES, NODES, PODS } from '../../objects/kinds.ts';
import { isSameResource } from '../../objects/resource.ts';
import { hasRollouts } from '../../objects/workloads/rollout.ts';
import { readSyncs } from './argocd.ts';
import { formatTime, type Change } from './change.ts';
import { EVENT_SECONDS } from './events.ts';
import { timelineLines } from './format.ts';
import { configurationKinds } from '../../cluster/configuration-kinds.ts';
import { historyNotes } from './history-notes.ts';
import { readNodeChanges } from './nodes.ts';
import { readObjectChanges } from './object-changes.ts';
import { readOwnWrites, withOwnWrites, type OwnWritesReader } from './own-writes.ts';
import { ChangeReader, type Question } from './reader.ts';
import { readRemembered, withRemembered } from './remembered.ts';
import { timelineData } from './timeline-data.ts';
import { timelineOf } from './timeline.ts';
import { readWorkloadChanges } from './workloads.ts';

const DEFAULT_PERIOD_MS = 3_600_000;

const WHO =
  '"By" names the program that wrote (its field manager), not the person: only an audit log has that. With no "by", no writer is on record.';
const AMONG = '"Among" lists all that the program owns there, since Kubernetes does not keep which of it changed.';
const UNKNOWABLE =
  "old values, except in rollouts; what others deleted, be it an object or a key; a program's earlier edits of an object.";

export interface ChangesArguments extends Where {
  kind?: string | undefined;
  name?: string | undefined;
  since?: string | undefined;
  until?: string | undefined;
}

const onlyKind = (kinds: Question['kinds']) => (kinds?.length === 1 ? kinds[0] : undefined);

const hasNamespace = (kinds: Question['kinds']): boolean => kinds?.some(({ namespaced }) => namespaced) ?? true;

async function questionOf(cluster: Cluster, args: ChangesArguments, now: number): Promise<Question> {
  const period = periodOf(args, DEFAULT_PERIOD_MS, now * 1000);
  const since = Math.floor(period.start / 1000);
  // The cluster's clock may be ahead of this machine's.
  const until = args.until === undefined ? Infinity : Math.floor(period.end / 1000);
  if (args.kind?.includes('/'))
    throw new UsageError('Give the kind and the name apart, as kind "deploy" and name "web".');

  const kinds =
    args.kind === undefined || isAllKinds(args.kind) ? undefined : await resolveKindList(cluster, args.kind);
  const only = onlyKind(kinds);
  const isNamespace = only && isSameResource(only, NAMESPACES) && args.name !== undefined;
  const placed = kinds?.find(({ namespaced }) => namespaced) ?? kinds?.[0] ?? PODS;
  // To ask about a namespace is to ask about all that is in it.
  const question = isNamespace
    ? { namespace: args.name, kinds: undefined, name: undefined }
    : { namespace: namespaceToRead(cluster, placed, args), kinds, name: args.name };
  if (hasNamespace(question.kinds)) requireNamespace(cluster.config.scope, question.namespace);
  return { ...question, since, until };
}

async function readClusterChanges(reader: ChangeReader): Promise<Change[]> {
  const withoutOwnReader = reader.question.kinds?.filter((kind) => !hasRollouts(kind) && !isSameResource(kind, NODES));
  const kinds = withoutOwnReader ?? configurationKinds(await reader.cluster.catalogue());
  const changes = await Promise.all([
    readWorkloadChanges(reader),
    mapInParallel(kinds, (kind) => readObjectChanges(reader, kind)),
    readSyncs(reader),
    readNodeChanges(reader),
  ]);
  reader.unread.requireAnyRead();
  return changes.flat(2);
}

/** A mistyped name must not get "No changes". */
async function requireExisting({ cluster, question }: ChangeReader): Promise<void> {
  const { namespace, kinds, name } = question;
  const resource = onlyKind(kinds);
  const isMissing = (ref: Parameters<Cluster['find']>[0]): Promise<boolean> =>
    cluster.find(ref).then(
      (object) => object === undefined,
      () => false,
    );
  if (namespace !== undefined && (await isMissing({ resource: NAMESPACES, name: namespace })))
    throw new Error(`There is no namespace "${namespace}" (context ${cluster.context.name}).`);
  if (resource && name !== undefined && (await isMissing({ resource, namespace, name })))
    throw await notFound(cluster, { resource, namespace, name });
}

function headingOf({ cluster, question, unread }: ChangeReader, changes: readonly Change[], now: number): string {
  const { namespace, kinds, name, since, until } = question;
  const clusterWide = namespace === undefined ? 0 : changes.filter((change) => change.namespace === undefined).length;
  const count = changes.length - clusterWide;
  const kindNames = kinds?.map((resource) => (name ? resource.kind : resource.plural));
  const subject = [kindNames?.join(', '), name].filter(Boolean).join(' ');
  const parts = [
    count > 0 ? plural(count, 'change') : 'No changes found',
    subject && `to ${subject}`,
    hasNamespace(kinds) && `in ${namespace ?? 'all namespaces'}`,
    clusterWide > 0 && `${count > 0 ? 'and' : 'but'} ${clusterWide} to the cluster as a whole`,
    `(context ${cluster.context.name}) from ${formatTime(since)} to ${formatTime(Math.min(until, now))}`,
  ];
  const order = changes.length > 0 ? ', newest first, in UTC' : '';
  return `${parts.filter(Boolean).join(' ')}${order}.${unread.isEmpty ? '' : ' Some kinds could not be read: see below.'}`;
}

function notesOf(
  reader: ChangeReader,
  changes: readonly Change[],
  recalled: Recalled | undefined,
  now: number,
): string[] {
  const { question, unread, untracked, redactor } = reader;
  const { kinds, name, since } = question;
  const notes = unread.lines((text) => redactor.redact(text));
  if (name !== undefined && !reader.hasSeenName && changes.length === 0)
    notes.push('No object that was read has that name.');
  if (untracked.length > 0)
    notes.push(`Not known, since they have no managedFields: edits to ${listSome(untracked.sort(), 5)}.`);
  if (changes.some(({ by }) => by)) notes.push(WHO);
  if (changes.some(({ isExact }) => isExact === false)) notes.push(AMONG);
  if (recalled) notes.push(...historyNotes(recalled, question));
  const isWatched = recalled?.coverage.since !== undefined;
  notes.push(`Cannot be known${isWatched ? ' beyond the watch' : ''}: ${UNKNOWABLE}`);
  if (now - since > EVENT_SECONDS) notes.push('Events are usually kept for an hour, so older scaling may be missing.');
  if (kinds ?? name) notes.push('Not looked at: other objects, such as the ConfigMaps that a workload uses.');
  else
    notes.push('Not looked at: pods, Jobs and most custom kinds (name one as kind), and anything outside Kubernetes.');
  return notes;
}

/** The changes alone, for another answer to mark. It throws if it finds none and could not read everything. */
export async function readChanges(cluster: Cluster, args: ChangesArguments, redactor: Redactor): Promise<Change[]> {
  const question = await questionOf(cluster, args, Math.ceil(Date.now() / 1000));
  const reader = new ChangeReader(cluster, question, redactor);
  const all = await readClusterChanges(reader);
  const changes = all.filter(({ time, namespace }) => time >= question.since && namespace === question.namespace);
  if (changes.length === 0 && !reader.unread.isEmpty) throw new Error('some kinds could not be read. See k8s_changes.');
  return changes;
}

/** What Bowline itself has stored. */
export interface Records {
  ownWrites: OwnWritesReader;
  history: StoredHistory | undefined;
}

export async function listChanges(
  cluster: Cluster,
  args: ChangesArguments,
  { ownWrites, history }: Records,
  { redactor, maxBytes, dataBytes }: ResultContext & { dataBytes: number },
): Promise<ToolResult> {
  const now = Math.ceil(Date.now() / 1000);
  const question = await questionOf(cluster, args, now);
  const reader = new ChangeReader(cluster, question, redactor);
  const seen = await readClusterChanges(reader);
  // Read after the cluster, so that the watch has had the time to store what the cluster has just shown.
  const [recalled, writes] = await Promise.all([readRemembered(reader, history), readOwnWrites(reader, ownWrites)]);
  const all = withOwnWrites(withRemembered(seen, recalled?.changes ?? [], reader), writes);
  const changes = all.filter(({ time }) => time >= question.since && time <= question.until);
  if (!changes.some(({ namespace }) => namespace === question.namespace)) await requireExisting(reader);

  const heading = headingOf(reader, changes, now);
  const notes = notesOf(reader, changes, recalled, now);
  const room = maxBytes - byteLength([heading, ...notes].join('\n'));
  const lines = await timelineLines(timelineOf(changes), question.namespace, { redactor, maxBytes: room });
  const text = [heading, ...lines, '', ...notes].join('\n');
  if (dataBytes === 0) return { text };
  return { text, data: { timeline: await timelineData(reader, changes, recalled, { now, maxBytes: dataBytes }) } };
}
