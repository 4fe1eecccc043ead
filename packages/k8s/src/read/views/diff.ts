// The view `diff`: an object, all of a kind, or a namespace, against its like in another namespace or context.
import { listSome, mapInParallel, pageOf, plural, shorten, UsageError } from '@bowline/kit';
import type { Selectors } from '../../cluster/cluster.ts';
import { notFound, type Where } from '../../cluster/places.ts';
import type { Clusters } from '../../cluster/reachable-clusters.ts';
import { isControllersOwn } from '../../objects/edits.ts';
import { DAEMON_SETS, DEPLOYMENTS, NAMESPACES, SECRETS, STATEFUL_SETS } from '../../objects/kinds.ts';
import { knowingSecretsAmong } from '../../objects/masking/show.ts';
import type { KubeObject } from '../../objects/object.ts';
import { apiVersionOf, fullNameOf, isSameResource, type Resource } from '../../objects/resource.ts';
import { configurationKinds } from '../../cluster/configuration-kinds.ts';
import { UnreadKinds } from '../unread-kinds.ts';
import { differenceLines } from './diff-objects.ts';
import { AGAINST_SYNTAX, formatSide, openOtherSide, requireSide, type Side } from './diff-sides.ts';
import type { ViewRequest } from './request.ts';

const LONGEST_LINE_BYTES = 400;
const MOST_NAMES = 30;

const LEFT_OUT = 'Left out: status, and what the cluster assigns, such as UIDs, times, cluster IPs and node ports.';
const OTHER_KINDS =
  'Not compared: pods, Jobs, most custom kinds (name one as kind), and what controllers keep for themselves.';

/** The objects of one kind on each side, by name. */
interface Pairing {
  kind: string;
  first: Map<string, KubeObject>;
  second: Map<string, KubeObject>;
}

type Read = (side: Side, resource: Resource<KubeObject>) => Promise<KubeObject[]>;

/** The kind as that cluster serves it, in the same version if it has that. */
async function servedOn({ cluster }: Side, resource: Resource): Promise<Resource<KubeObject> | undefined> {
  const catalogue = await cluster.catalogue();
  const served =
    catalogue.findExact(apiVersionOf(resource), resource.kind) ??
    catalogue.preferred.find((other) => isSameResource(other, resource));
  if (!served && catalogue.unavailable.some((api) => api.startsWith(`${resource.group}/`)))
    throw new Error(`The API ${resource.group} does not answer in the context ${cluster.context.name}.`);
  return served;
}

async function readPairing(sides: readonly Side[], resource: Resource, read: Read): Promise<Pairing> {
  const [first = [], second = []] = await Promise.all(
    sides.map(async (side) => {
      const served = await servedOn(side, resource);
      return served ? read(side, served) : [];
    }),
  );
  // Two namespaces are compared with each other, whatever their names.
  const nameOf = ({ metadata }: KubeObject): string =>
    isSameResource(resource, NAMESPACES) ? '(itself)' : metadata.name;
  const byName = (objects: KubeObject[]) => new Map(objects.map((object) => [nameOf(object), object]));
  return { kind: resource.kind, first: byName(first), second: byName(second) };
}

function readOne(name: string | undefined): Read {
  return async ({ cluster, namespace }, resource) => {
    const ref = name === undefined ? { resource, name: namespace ?? '' } : { resource, namespace, name };
    const object = await cluster.find(ref);
    return object ? [object] : [];
  };
}

function readAll(selectors: Selectors): Read {
  return async ({ cluster, namespace }, resource) => {
    // Helm's records are large, and always differ.
    const notHelms = isSameResource(resource, SECRETS) ? 'type!=helm.sh/release.v1' : undefined;
    const fieldSelector = [selectors.fieldSelector, notHelms].filter(Boolean).join(',') || undefined;
    const objects = await cluster.list({ resource, namespace }, { ...selectors, fieldSelector });
    return objects.filter((object) => !isControllersOwn(object));
  };
}

async function readNamespaces(sides: readonly Side[], selectors: Selectors, unread: UnreadKinds): Promise<Pairing[]> {
  const catalogues = await Promise.all(sides.map(({ cluster }) => cluster.catalogue()));
  const all = [DEPLOYMENTS, STATEFUL_SETS, DAEMON_SETS, ...catalogues.flatMap(configurationKinds)];
  const kinds = new Map(all.filter(({ namespaced }) => namespaced).map((kind) => [fullNameOf(kind), kind]));
  const pairings = await mapInParallel([...kinds.values(), NAMESPACES], (resource) => {
    const read = resource === NAMESPACES ? readOne(undefined) : readAll(selectors);
    return unread.attempt(resource.plural, () => readPairing(sides, resource, read));
  });
  unread.requireAnyRead();
  return pairings.filter((pairing) => pairing !== undefined);
}

/** The counts, and the lines: first the objects that one side lacks, then those that differ. */
function compare(pairings: readonly Pairing[], request: ViewRequest): { counts: string; lines: string[] } {
  const objects = pairings.flatMap(({ first, second }) => [...first.values(), ...second.values()]);
  const redactor = knowingSecretsAmong(objects, request.redactor);
  const missing: string[] = [];
  const differences: string[][] = [];
  let alike = 0;
  let oneSided = 0;
  for (const { kind, first, second } of pairings) {
    for (const [sign, own, other] of [['-', first, second] as const, ['+', second, first] as const]) {
      const names = [...own.keys()].filter((name) => !other.has(name));
      oneSided += names.length;
      if (names.length > 0) missing.push(`${sign} ${kind} ${listSome(names, MOST_NAMES)}: only on this side`);
    }
    for (const [name, object] of first) {
      const counterpart = second.get(name);
      if (!counterpart) continue;
      const lines = differenceLines(object, counterpart, redactor);
      const shown = lines.map((line) => `  ${shorten(redactor.redact(line), LONGEST_LINE_BYTES)}`);
      if (lines.length > 0) differences.push([`${kind} ${name}:`, ...shown]);
      else alike++;
    }
  }
  const counts = `${plural(differences.length, 'object differs', 'objects differ')}, ${oneSided} only on one side, ${alike} alike.`;
  return { counts, lines: [...missing, ...differences.flat()] };
}

export async function diffView(
  request: ViewRequest,
  args: Where & { against?: string | undefined },
  clusters: Clusters,
): Promise<string> {
  const { cluster, resource, name, selectors, cursor, maxBytes, redactor } = request;
  if (args.against === undefined) throw new UsageError(`The view "diff" needs against: ${AGAINST_SYNTAX}.`);
  if (args.all_namespaces) throw new UsageError('The view "diff" compares one namespace, not all_namespaces.');
  const isNamespace = isSameResource(resource, NAMESPACES);
  const namespace = isNamespace ? (name ?? args.namespace ?? cluster.defaultNamespace) : request.namespace;
  const here = { cluster, namespace };
  const there = await openOtherSide(args.against.trim(), here, clusters);
  const sides = [here, there];
  await Promise.all(sides.map(requireSide));

  const unread = new UnreadKinds(cluster.signal);
  const read = name === undefined ? readAll(selectors) : readOne(name);
  const pairings = isNamespace
    ? await readNamespaces(sides, selectors, unread)
    : [await readPairing(sides, resource, read)];
  const isNowhere = pairings.every(({ first, second }) => first.size + second.size === 0);
  if (isNowhere && !isNamespace && name !== undefined) throw await notFound(cluster, { resource, namespace, name });

  const { counts, lines } = compare(pairings, request);
  const heading = [
    `Compared ${formatSide(here)}, shown as -, with ${formatSide(there)}, shown as +: ${counts}`,
    ...unread.lines((text) => redactor.redact(text)),
    isNamespace ? `${LEFT_OUT} ${OTHER_KINDS}` : LEFT_OUT,
  ];
  return pageOf(heading.join('\n'), lines, cursor, maxBytes, 'name one kind or object');
}
