// Finds the pods worth reading from the server's table, which is fifty times smaller than the pods.
import { groupBy, messageOf, plural } from '@bowline/kit';
import { NODES, PODS, type Pod } from '../../objects/kinds.ts';
import type { Cluster } from '../../cluster/cluster.ts';
import { cellText, tablePages } from '../../cluster/table.ts';
import { fallsShort, healthByColumns, RANK } from '../../cluster/workloads/health.ts';
import { type Gap } from '../finding.ts';
import type { ReadLimiter } from './read-limiter.ts';
import { familyOf, ReadyPodCounter } from './ready-pods.ts';
import { slim } from './slim.ts';
import type { Suspects } from './source.ts';

/** Past this many, one pass over the list costs less than a request for each. */
const MOST_READ_SINGLY = 300;
const MOST_HELD = 3000;
const LIST_SECONDS = 30;

interface Suspect {
  namespace: string | undefined;
  name: string;
  status: string;
}

async function nodesDown(cluster: Cluster): Promise<Set<string>> {
  const down = new Set<string>();
  for await (const { columns, rows } of tablePages(cluster, { resource: NODES })) {
    const statusAt = columns.findIndex(({ name }) => name === 'Status');
    for (const { name, cells } of rows) if (!cellText(cells[statusAt]).startsWith('Ready')) down.add(name);
  }
  return down;
}

async function scan(cluster: Cluster, namespace: string | undefined, down: Promise<Set<string> | undefined>) {
  const suspects: Suspect[] = [];
  const ready = new ReadyPodCounter();
  for await (const { columns, rows } of tablePages(cluster, { resource: PODS, namespace })) {
    const healthOf = healthByColumns(PODS, columns);
    const indexOf = (column: string): number => columns.findIndex(({ name }) => name === column);
    const nodeAt = indexOf('Node');
    const readyAt = indexOf('Ready');
    const gatesAt = indexOf('Readiness Gates');
    const downNodes = await down;
    for (const row of rows) {
      const { rank, status } = healthOf(row.cells);
      // A pod on a dead node goes on reading "1/1 Running", as does one that a readiness gate holds back.
      const isHidden =
        status === 'Running' &&
        (downNodes?.has(cellText(row.cells[nodeAt])) || fallsShort(cellText(row.cells[gatesAt])));
      if (rank !== RANK.fine || isHidden) suspects.push({ namespace: row.namespace, name: row.name, status });
      if (status === 'Running' && !isHidden) ready.add(row.namespace, row.name, parseInt(cellText(row.cells[readyAt])));
    }
  }
  return { suspects, ready: ready.all() };
}

/** One of each workload and status, then a second of each: a flood of one fault must not crowd out another. */
function fairSample(suspects: readonly Suspect[]): Suspect[] {
  const alike = groupBy(suspects, ({ namespace, name, status }) => `${familyOf(namespace, name)}/${status}`);
  const placed = [...alike.values()].flatMap((group) => group.map((suspect, place) => ({ suspect, place })));
  return placed
    .sort((a, b) => a.place - b.place)
    .slice(0, MOST_HELD)
    .map(({ suspect }) => suspect);
}

async function readInOnePass(cluster: Cluster, namespace: string | undefined, wanted: Suspect[]): Promise<Pod[]> {
  const keys = new Set(wanted.map((suspect) => `${suspect.namespace}/${suspect.name}`));
  const pods: Pod[] = [];
  for await (const page of cluster.pages({ resource: PODS, namespace })) {
    pods.push(...page.filter(({ metadata }) => keys.has(`${metadata.namespace}/${metadata.name}`)).map(slim));
    if (pods.length === keys.size) break;
  }
  return pods;
}

export async function readSuspects(limiter: ReadLimiter, namespace: string | undefined): Promise<Suspects> {
  const gaps: Gap[] = [];
  // If nodes cannot be read, the diagnosis says so when a rule asks for one.
  const down = limiter.run(nodesDown).catch(() => undefined);
  const { suspects, ready } = await limiter.run((cluster) => scan(cluster, namespace, down), LIST_SECONDS);
  const downNodes = await down;
  if (suspects.length > MOST_READ_SINGLY) {
    const wanted = fairSample(suspects);
    const left = suspects.length - wanted.length;
    if (left > 0) gaps.push({ what: plural(left, 'more unhealthy pod'), why: `only ${MOST_HELD} are read` });
    return {
      pods: await limiter.run((cluster) => readInOnePass(cluster, namespace, wanted), LIST_SECONDS),
      ready,
      downNodes,
      gaps,
    };
  }
  const read = async (suspect: Suspect): Promise<Pod | undefined> => {
    try {
      return await limiter.run((cluster) => cluster.find({ resource: PODS, ...suspect }));
    } catch (error) {
      gaps.push({ what: `pod ${suspect.name}`, why: messageOf(error) });
      return undefined;
    }
  };
  const pods = await Promise.all(suspects.map(read));
  return { pods: pods.filter((pod) => pod !== undefined).map(slim), ready, downNodes, gaps };
}
