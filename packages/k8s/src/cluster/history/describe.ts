// The lines of `bowline doctor` on `k8s.history`.
import { formatBytes, formatTime, groupBy, listSome, messageOf, plural, sumOf, type Check } from '@bowline/kit';
import type { Cluster } from '../cluster.ts';
import type { Clusters } from '../reachable-clusters.ts';
import { coverageOf } from './coverage.ts';
import { filesIn, HOUR_MS } from './files.ts';
import type { History, StoredHistory } from './history.ts';
import { isRunning, type Run } from './run.ts';

function whatIsWatched({ watches, namespaces }: Run): string {
  const working = watches.filter(({ refusal }) => refusal === undefined);
  const kinds = new Set(working.map(({ kind }) => kind));
  const isWide = working.some(({ namespaced, namespace }) => namespaced && namespace === undefined);
  const singles = [...new Set(working.flatMap(({ namespace }) => namespace ?? []))];
  const wide = namespaces[0] ? `the namespaces ${listSome(namespaces[0])}` : 'all namespaces';
  return `${plural(kinds.size, 'kind')} in ${isWide ? wide : listSome(singles) || 'no namespace'}`;
}

function storeChecks({ context, config }: Cluster, { folder, runs }: StoredHistory): Check[] {
  const { hours, megabytes } = config.history;
  const now = Date.now();
  const running = runs.find((run) => isRunning(run, now));
  const state = running
    ? `watching ${whatIsWatched(running)}`
    : `not watched since ${formatTime(runs[0]?.aliveAt ?? now)}`;
  const size = formatBytes(sumOf(filesIn(folder), (file) => file.size));
  const text = `history of ${context.name}: ${state}; ${size} of ${megabytes} MB, kept for ${hours} h, in ${folder}`;
  if (!running) return [{ status: 'ok', text }];

  const { gaps, unwatched } = coverageOf(runs, { namespace: undefined, keptFrom: now - hours * HOUR_MS, now });
  const refusals = [...groupBy(unwatched, ({ why }) => why)].map(([why, alike]) => {
    const names = alike.map(({ what }) => what);
    return `not watched (${why}): ${listSome(names.sort(), 30)}`;
  });
  const openGaps = gaps
    .filter(({ to }) => to === undefined)
    .map(({ from, why }) => `a gap since ${formatTime(from)}: ${why}`);
  const warnings = [...refusals, ...openGaps].map((line): Check => ({ status: 'warn', text: `history: ${line}` }));
  return [{ status: 'ok', text }, ...warnings];
}

async function contextChecks(history: History, cluster: Cluster): Promise<Check[]> {
  const { context, config } = cluster;
  const fault = history.faults.get(context.name);
  if (fault) return [{ status: 'warn', text: `history of ${context.name}: the watch has not begun. ${fault}` }];
  const stored = await history.stored(cluster);
  if (stored) return storeChecks(cluster, stored);
  const namespaces = config.history.namespaces ?? config.scope.namespaces;
  const where = namespaces ? listSome(namespaces) : 'all namespaces';
  const when = config.history.enabled ? 'a console, a server or a chat runs' : 'bowline console runs';
  return [{ status: 'ok', text: `history of ${context.name}: none stored; it watches ${where} while ${when}` }];
}

export async function historyChecks(history: History, clusters: Clusters, signal: AbortSignal): Promise<Check[]> {
  if (clusters.config.history.enabled === false) return [{ status: 'ok', text: 'history: off' }];
  try {
    const names = await history.contextNames();
    if (names.length === 0)
      return [{ status: 'warn', text: 'history: k8s.history.contexts matches no context in scope' }];
    const checks = await Promise.all(
      names.map(async (name) => contextChecks(history, await clusters.open(name, signal))),
    );
    return checks.flat();
  } catch (error) {
    return [{ status: 'warn', text: `history: ${messageOf(error)}` }];
  }
}
