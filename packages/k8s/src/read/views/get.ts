import { listSome, UsageError, type CallContext, type ToolResult } from '@bowline/kit';
import type { Resource } from '../../objects/resource.ts';
import { namesSeveralKinds, type ServedKind } from '../../cluster/api/catalogue.ts';
import { resolveKindList } from '../../cluster/kind-list.ts';
import type { Clusters } from '../../cluster/reachable-clusters.ts';
import { namespaceToRead, type Where } from '../../cluster/places.ts';
import { describeView } from './describe/describe.ts';
import { diffView } from './diff.ts';
import { eventsView, isEvents } from './events.ts';
import { contextsView, resourcesView } from './contexts-and-kinds.ts';
import type { LogOptions } from './logs/options.ts';
import { logsView, patternsView } from './logs/view.ts';
import type { ViewRequest } from './request.ts';
import { rolloutView, type RolloutPart } from './rollout.ts';
import { severalKindsView, type KindRequest } from './several-kinds.ts';
import { tableView } from './table.ts';
import { clusterUsage, topView } from './top.ts';
import { yamlView } from './yaml.ts';

export const VIEW_NAMES = [
  'table',
  'wide',
  'describe',
  'yaml',
  'logs',
  'patterns',
  'events',
  'rollout',
  'top',
  'diff',
] as const;
type ViewName = (typeof VIEW_NAMES)[number];

export interface GetArguments extends LogOptions, Where {
  kind: string;
  name?: string | undefined;
  context?: string | undefined;
  selector?: string | undefined;
  field_selector?: string | undefined;
  view?: ViewName | undefined;
  filter?: string | undefined;
  cursor?: string | undefined;
  fields?: string[] | undefined;
  against?: string | undefined;
  /** For the tools that each show one half of a rollout. */
  only?: RolloutPart | undefined;
}

interface View {
  /** The arguments that only some views take. One that a view would ignore is refused. */
  takes: readonly (keyof GetArguments)[];
  show(request: ViewRequest, args: GetArguments, clusters: Clusters): Promise<string | ToolResult>;
}

const LIST_ARGUMENTS = ['selector', 'field_selector', 'cursor'] as const;
const LOG_ARGUMENTS = ['selector', 'filter', 'exclude', 'container', 'previous', 'tail', 'since', 'until'] as const;
const VIEWS: Record<ViewName, View> = {
  table: { takes: [...LIST_ARGUMENTS, 'filter'], show: (request) => tableView(request) },
  wide: { takes: [...LIST_ARGUMENTS, 'filter'], show: (request) => tableView(request, true) },
  describe: { takes: [], show: describeView },
  yaml: { takes: [...LIST_ARGUMENTS, 'fields'], show: (request, { fields }) => yamlView(request, fields) },
  logs: { takes: [...LOG_ARGUMENTS, 'around'], show: logsView },
  patterns: { takes: LOG_ARGUMENTS, show: patternsView },
  events: { takes: [...LIST_ARGUMENTS, 'filter', 'since'], show: (request, { since }) => eventsView(request, since) },
  rollout: { takes: [], show: (request, { only }) => rolloutView(request, only) },
  top: { takes: [...LIST_ARGUMENTS, 'filter'], show: topView },
  diff: { takes: [...LIST_ARGUMENTS, 'against'], show: diffView },
};

const VIEWS_OF_SEVERAL_KINDS = ['table', 'wide', 'describe', 'yaml'];
const VIEW_SPECIFIC_ARGUMENTS = new Set(Object.values(VIEWS).flatMap(({ takes }) => takes));

function defaultViewFor(args: GetArguments, resource: Resource): ViewName {
  if (args.fields) return 'yaml';
  if (args.against) return 'diff';
  // A name with no namespace can only be searched for.
  const isList = args.name === undefined || (args.all_namespaces && resource.namespaced);
  return isList ? 'table' : 'describe';
}

function viewFor(args: GetArguments, resource: Resource): ViewName {
  const asked = args.view ?? defaultViewFor(args, resource);
  // Events always get their own view. The server's table neither merges them nor says which pod's secrets to mask.
  const name = isEvents(resource) && ['table', 'wide', 'describe'].includes(asked) ? 'events' : asked;
  if (args.name !== undefined && args.selector !== undefined) throw new UsageError('Give name or selector, not both.');
  for (const key of VIEW_SPECIFIC_ARGUMENTS) {
    // A model that fills in every argument gives 0 or false for those of the other views.
    if (!args[key] || VIEWS[name].takes.includes(key)) continue;
    const takers = VIEW_NAMES.filter((other) => VIEWS[other].takes.includes(key));
    throw new UsageError(`${key} does nothing in the view "${name}". It is for: ${listSome(takers)}.`);
  }
  return name;
}

function refuseForSeveralKinds({ view, against, cursor }: GetArguments): void {
  const asked = view ?? (against && 'diff');
  if (asked && !VIEWS_OF_SEVERAL_KINDS.includes(asked))
    throw new UsageError(`The view "${asked}" takes one kind. For several: ${listSome(VIEWS_OF_SEVERAL_KINDS)}.`);
  if (cursor !== undefined) throw new UsageError('A cursor belongs to one kind. Give that kind alone.');
}

/** All that `k8s_get` reads from a cluster or a kubeconfig. */
export async function get(
  args: GetArguments,
  { clusters, signal, redactor, maxBytes, dataBytes }: CallContext & { clusters: Clusters },
): Promise<string | ToolResult> {
  const { name, filter, cursor } = args;
  const listing = { filter: filter ?? name, cursor, maxBytes };
  const word = args.kind.trim().toLowerCase();
  if (/^contexts?$/.test(word)) return contextsView(clusters, listing);
  const cluster = await clusters.open(args.context, signal);
  if (/^api-?resources$/.test(word)) return resourcesView(cluster, listing);
  if (word === 'cluster' && args.view === 'top') return clusterUsage(cluster);

  if (word.includes('/')) throw new UsageError('Give the kind and the name apart, as kind "deploy" and name "web".');
  const selectors = { labelSelector: args.selector, fieldSelector: args.field_selector };
  const requestFor = (resource: ServedKind): KindRequest => {
    const namespace = namespaceToRead(cluster, resource, args);
    const view = viewFor(args, resource);
    return {
      request: {
        cluster,
        resource,
        namespace,
        name,
        selectors,
        filter,
        cursor,
        redactor,
        maxBytes,
        wantsData: dataBytes > 0,
      },
      view,
      show: (request) => VIEWS[view].show(request, args, clusters),
    };
  };
  if (namesSeveralKinds(word)) {
    refuseForSeveralKinds(args);
    const kinds = await resolveKindList(cluster, args.kind);
    return severalKindsView(kinds.map(requestFor));
  }
  const { request, show } = requestFor(await cluster.resolve(args.kind));
  return show(request);
}
