// What there is to ask for: contexts and kinds.
import { columns, matcherFor, pageOf, plural } from '@bowline/kit';
import { apiVersionOf } from '../../objects/resource.ts';
import { defaultNamespaceOf, type Cluster } from '../../cluster/cluster.ts';
import type { Clusters } from '../../cluster/reachable-clusters.ts';
import { allowsKind, mayWrite } from '../../cluster/scope.ts';
import { type ViewRequest } from './request.ts';

type Listing = Pick<ViewRequest, 'filter' | 'cursor' | 'maxBytes'>;

function listing(
  noun: string,
  head: string[],
  rows: string[][],
  { filter, cursor, maxBytes }: Listing,
  note = '',
): string {
  const matches = matcherFor(filter);
  const [heading, ...lines] = columns([head, ...rows.filter((row) => matches(row.join(' ')))]);
  return pageOf(`${plural(lines.length, noun)}.${note}\n${heading}`, lines, cursor, maxBytes, 'narrow with filter');
}

export async function contextsView(clusters: Clusters, request: Listing): Promise<string> {
  const { current, contexts } = await clusters.list();
  const { config } = clusters;
  const rows = contexts.map((context) => [
    context.name === current ? `${context.name} (default)` : context.name,
    defaultNamespaceOf(context, clusters.configFor(context)),
    mayWrite(config, context.name) ? 'allowed' : 'off',
    context.cluster.server?.replace(/\/\/[^/]*@/, '//') ?? '-',
  ]);
  return listing('context', ['NAME', 'NAMESPACE', 'WRITES', 'SERVER'], rows, request);
}

export async function resourcesView(cluster: Cluster, request: Listing): Promise<string> {
  const catalogue = await cluster.catalogue(0);
  const readable = catalogue.preferred.filter(
    (resource) => resource.verbs.includes('list') && allowsKind(cluster.config.scope, catalogue, resource),
  );
  const rows = readable.map((resource) => [
    [resource.plural, ...resource.shortNames].join(','),
    `${apiVersionOf(resource)} ${resource.kind}${resource.namespaced ? '' : ' (no namespace)'}`,
  ]);
  const down =
    catalogue.unavailable.length > 0 ? ` These APIs do not answer: ${catalogue.unavailable.join(', ')}.` : '';
  return listing('kind', ['NAMES', 'API VERSION AND KIND'], rows, request, down);
}
