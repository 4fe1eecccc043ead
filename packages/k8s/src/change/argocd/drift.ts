// How an application differs from its source, as Argo CD last compared them.
import { ageOf, oneLine } from '@bowline/kit';
import { destinationOf, revisionsOf, type Application } from '../../cluster/argocd-applications.ts';
import { titleOf } from '../../objects/object.ts';

/** What the user approves. The sync is refused if this has changed by the time of the write. */
export function driftOf(application: Application) {
  // Argo CD marks a hook that is in the cluster as requiring pruning, and yet never prunes it.
  const differing = (application.status?.resources ?? []).filter(
    ({ status, requiresPruning, hook }) => !hook && (requiresPruning || status === 'OutOfSync'),
  );
  const titles = (isExtra: boolean): string[] =>
    differing
      .filter(({ requiresPruning = false }) => requiresPruning === isExtra)
      .map((each) => titleOf(each.kind, each))
      .sort();
  return { spec: application.spec, revisions: revisionsOf(application), outOfSync: titles(false), extra: titles(true) };
}

/** Argo CD tells only of the hooks that are in the cluster, and of those that the last sync ran. */
function knownHooksOf({ status }: Application): string[] {
  const inCluster = (status?.resources ?? []).filter(({ hook }) => hook);
  const lastRun = (status?.operationState?.syncResult?.resources ?? []).filter(({ hookType }) => hookType);
  return [...new Set([...inCluster, ...lastRun].map((each) => titleOf(each.kind, each)))].sort();
}

export function driftLines(application: Application, prune: boolean): string[] {
  const { outOfSync, extra, spec, revisions } = driftOf(application);
  const hooks = knownHooksOf(application);
  const sources = (spec?.sources ?? [spec?.source ?? {}]).map(
    ({ repoURL, path, chart }, index) =>
      `from ${[repoURL, path ?? chart].filter(Boolean).join(' ')} at ${revisions[index]}`,
  );
  const section = (heading: string, sign: string, titles: string[]): string[] =>
    titles.length > 0 ? [`${heading}:`, ...titles.map((title) => `${sign} ${oneLine(title)}`)] : [];
  const extraLines = prune
    ? section('would be pruned', '-', extra)
    : section('no longer in the source, and left in place without prune', ' ', extra);
  const outOfSyncLines = outOfSync.length > 0 ? section('out of sync', '+', outOfSync) : ['nothing is out of sync'];
  const hookLines =
    hooks.length > 0
      ? section('the hooks in the source will run again; earlier syncs ran', ' ', hooks)
      : ['any hooks in the source will run'];
  return [
    ...[...sources, `to ${destinationOf(application)}`].map(oneLine),
    `as Argo CD compared them ${ageOf(application.status?.reconciledAt)} ago`,
    ...extraLines,
    ...outOfSyncLines,
    ...hookLines,
  ];
}
