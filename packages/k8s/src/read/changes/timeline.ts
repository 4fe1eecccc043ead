// Puts changes in order, and joins those that are one act.
import { groupBy } from '@bowline/kit';
import { REACTION_SECONDS, type Change } from './change.ts';

/** Creations that follow each other within this time share a line. */
const SAME_BATCH_SECONDS = 120;
/** How long after its start a release may write, with its hooks and waves. */
const RELEASE_SECONDS = 900;

/** One change, or several creations, newest first. */
export type Entry = [Change, ...Change[]];

/** Within one second, a release comes before what it wrote, and a creation before an edit. */
const ORDER_IN_A_SECOND: Partial<Record<Change['type'], number>> = { release: 2, creation: 1 };

export function newestFirst(changes: readonly Change[]): Change[] {
  const rank = ({ type }: Change): number => ORDER_IN_A_SECOND[type] ?? 0;
  return changes.toSorted((a, b) => b.time - a.time || rank(a) - rank(b));
}

function wrote(release: Change, edit: Change): boolean {
  // An application lives in Argo CD's namespace, and a Helm release with its objects.
  const isItsWriter =
    release.by === 'helm'
      ? release.namespace === edit.namespace && edit.by?.includes('helm')
      : edit.by?.startsWith('argocd');
  const delay = edit.time - release.time;
  return isItsWriter === true && delay >= -REACTION_SECONDS && delay <= RELEASE_SECONDS;
}

/** A release often writes to all its objects, if only to renew a label. Those edits go below it. */
function withEditsInReleases(changes: readonly Change[]): Change[] {
  const all = changes.map((change): Change => (change.type === 'release' ? { ...change, parts: [] } : change));
  const releases = groupBy(
    all.filter(({ type }) => type === 'release'),
    ({ unit = '' }) => unit,
  );
  const rest: Change[] = [];
  for (const change of all) {
    const candidates = change.type === 'edit' && change.unit ? (releases.get(change.unit) ?? []) : [];
    const possible = candidates.filter((release) => wrote(release, change));
    const release = possible.find(({ time }) => time <= change.time) ?? possible.at(-1);
    (release?.parts ?? rest).push(change);
  }
  return rest;
}

/** Newest first. */
export function timelineOf(changes: readonly Change[]): Entry[] {
  const entries: Entry[] = [];
  const batches = new Map<string, Entry>();
  for (const change of withEditsInReleases(newestFirst(changes))) {
    if (change.type !== 'creation') {
      entries.push([change]);
      // No batch reaches across another change, since their order may matter.
      batches.clear();
      continue;
    }
    const key = `${change.namespace ?? ''}/${change.what}`;
    const batch = batches.get(key);
    if (batch && batch[0].time - change.time <= SAME_BATCH_SECONDS) {
      batch.push(change);
    } else {
      const entry: Entry = [change];
      batches.set(key, entry);
      entries.push(entry);
    }
  }
  return entries;
}
