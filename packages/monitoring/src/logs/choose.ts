// From a namespace and a workload to what a store can match, and why that matched nothing.
import { didYouMean, listSome, type Redactor } from '@bowline/kit';
import { escapeRegex, nearNames } from '@bowline/kit/metrics';
import type { LogFields } from '../config.ts';
import type { Choice, OpenStore, Role, TimeSpan } from './store.ts';

const KIND =
  /^(?:deploy(?:ment)?s?|sts|statefulsets?|ds|daemonsets?|rs|replicasets?|jobs?|cj|cronjobs?|pods?|po|svc|services?)\//i;
/** Kubernetes makes hashes and random suffixes with no vowels, which tells them from words such as "cache". */
const GENERATED = '[0-9bcdfghjklmnpqrstvwxz]';
/** What controllers add to a name: an ordinal, or five random characters, perhaps after a hash, a time or an index. */
const POD_SUFFIX = `(-[0-9]+|(-[0-9]+|-${GENERATED}{4,10})?-${GENERATED}{5})?`;

export interface Subject {
  namespace?: string | undefined;
  workload?: string | undefined;
}

export interface Attempt {
  choice: Choice;
  /** Says how the workload was matched, if that is not the usual way. */
  note?: string;
}

/** As text within a pattern. In Lucene's syntax a double quote has a meaning too. */
const literal = (text: string): string => escapeRegex(text).replaceAll('"', '\\"');

/** The ways to find a subject's lines, the most exact first. */
export function attemptsFor({ namespace, workload }: Subject, { names }: OpenStore, fields: LogFields): Attempt[] {
  const within: Choice = namespace === undefined ? {} : { namespace };
  if (workload === undefined) return [{ choice: within }];
  const name = workload.replace(KIND, '');
  const byName = { choice: { ...within, workload: name } };
  const byPods = { choice: { ...within, pod: { pattern: literal(name) + POD_SUFFIX } } };
  if (names.pod === undefined) return [byName];
  if (fields.workload !== undefined) return [byName, { choice: { ...within, pod: name } }];
  const byStart = {
    choice: { ...within, pod: { pattern: `${literal(name)}-.*` } },
    note: `No pod is named as those of a workload ${name} would be. These are the pods whose names begin so.`,
  };
  if (names.workload === undefined) return [byPods, byStart];
  return [
    byPods,
    { ...byName, note: `No pod is named after ${name}. These lines have it as ${names.workload}.` },
    byStart,
  ];
}

/** Says which of the namespace and the workload has no lines, and what there is instead. */
export async function explainNoLines(
  store: OpenStore,
  { namespace, workload }: Subject,
  span: TimeSpan,
  redactor: Redactor,
): Promise<string> {
  const instead = (role: Role, wanted: string, values: string[]): string => {
    const nearestFirst = [...new Set([...nearNames(wanted, values), ...values])];
    if (values.length === 0)
      return `No line of this period has ${store.names[role]} at all. Check monitoring.logs.fields.${role}.`;
    return redactor.redact(`${store.names[role]} has: ${listSome(nearestFirst, 20)}.${didYouMean(wanted, values)}`);
  };
  const { entries } = await store.page({ ...span, choice: {}, end: 'newest', limit: 1 });
  if (entries.length === 0) return 'The store has no lines at all in this period. Try an earlier since.';

  if (namespace !== undefined) {
    const own = await store.page({ ...span, choice: { namespace }, end: 'newest', limit: 1 });
    if (own.entries.length === 0)
      return `The namespace has none. ${instead('namespace', namespace, await store.values('namespace', {}, span))}`;
  }
  const role = store.names.pod === undefined ? 'workload' : 'pod';
  const values = await store.values(role, namespace === undefined ? {} : { namespace }, span);
  return `Other workloads have lines. ${instead(role, workload ?? '', values)}`;
}
