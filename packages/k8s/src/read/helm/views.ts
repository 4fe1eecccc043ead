import { ageOf, columns, didYouMean, pageOf, plural, UsageError, type ResultContext } from '@bowline/kit';
import { SECRETS } from '../../objects/kinds.ts';
import type { Cluster } from '../../cluster/cluster.ts';
import { namespaceToRead, formatPlace, type Where } from '../../cluster/places.ts';
import { readHistory, readReleases, type ReleaseRevision } from './releases.ts';

const HEADING = ['REVISION', 'STATUS', 'AGE', 'CHART', 'APP VERSION'];
const cellsOf = ({ revision, status, updated, chart, appVersion }: ReleaseRevision): string[] => [
  String(revision),
  status,
  ageOf(updated),
  chart || '-',
  appVersion || '-',
];
const isTroubled = ({ status }: ReleaseRevision): boolean => status !== 'deployed' && status !== 'uninstalled';

export async function releasesView(
  cluster: Cluster,
  args: Where & { cursor?: string | undefined },
  output: ResultContext,
): Promise<string> {
  const namespace = namespaceToRead(cluster, SECRETS, args);
  const place = formatPlace(cluster, { resource: SECRETS, namespace });
  const releases = await readReleases(cluster, namespace, output.redactor);
  if (releases.length === 0) return `No Helm releases ${place}. Charts that Argo CD installs leave none.`;
  const nameOf = (each: ReleaseRevision): string =>
    (namespace === undefined ? `${each.namespace}/` : '') + each.release;
  releases.sort((a, b) => Number(isTroubled(b)) - Number(isTroubled(a)) || nameOf(a).localeCompare(nameOf(b)));
  const troubled = releases.filter(isTroubled).length;
  const order = troubled > 0 ? ` First the ${troubled} failed or unfinished; helm_history says why.` : '';
  const [head, ...lines] = columns([['NAME', ...HEADING], ...releases.map((each) => [nameOf(each), ...cellsOf(each)])]);
  const heading = `${plural(releases.length, 'Helm release')} ${place}.${order}\n${head}`;
  return pageOf(heading, lines, args.cursor, output.maxBytes, 'name one namespace');
}

export async function historyView(
  cluster: Cluster,
  args: { release: string; namespace?: string | undefined; cursor?: string | undefined },
  { redactor, maxBytes }: ResultContext,
): Promise<string> {
  const { release, namespace = cluster.defaultNamespace } = args;
  const place = formatPlace(cluster, { resource: SECRETS, namespace });
  const revisions = await readHistory(cluster, namespace, release, redactor);
  if (revisions.length === 0) {
    const names = (await readReleases(cluster, namespace, redactor)).map((each) => each.release);
    throw new UsageError(`There is no Helm release "${release}" ${place}.${didYouMean(release, names)}`);
  }
  const [head, ...lines] = columns([
    [...HEADING, 'DESCRIPTION'],
    ...revisions.map((each) => [...cellsOf(each), each.description]),
  ]);
  return pageOf(`Helm release ${release} ${place}, newest first.\n${head}`, lines, args.cursor, maxBytes, 'stop here');
}
