import { ageOf, listSome, oneLine, shorten } from '@bowline/kit';
import { isA, NODES, PODS, SERVICES } from '../../../objects/kinds.ts';
import type { Cluster } from '../../../cluster/cluster.ts';
import { eventLines, eventsAbout } from '../../../cluster/events/read.ts';
import { withQuotesMasked } from '../../../cluster/masking/pod-output.ts';
import { showable } from '../../../objects/masking/show.ts';
import { without } from '../../../objects/json.ts';
import { conditionsOf, controllerOf, formatCondition, titleOf, type KubeObject } from '../../../objects/object.ts';
import { podSelectorOf } from '../../../objects/selector.ts';
import { isBadCondition } from '../../../objects/workloads/conditions.ts';
import { managerOf } from '../../../objects/workloads/managers.ts';
import { isWorkload } from '../../../objects/workloads/rollout.ts';
import { formatYaml } from '../../../objects/format-yaml.ts';
import { podsSection } from '../pods-section.ts';
import { readNamed, type ViewRequest } from '../request.ts';
import { fetchedSection, formatSections, type Section } from '../sections.ts';
import { describeNode } from './node.ts';
import { describePod } from './pod.ts';
import { describeService } from './service.ts';
import { describeWorkload } from './workload.ts';

const LONGEST_OWNER_CHAIN = 4;
const MOST_EVENTS = 15;

/** The object's owners, from the nearest outwards, as far as they may be read. */
async function ownerChain(cluster: Cluster, object: KubeObject): Promise<{ titles: string[]; top: KubeObject }> {
  const titles: string[] = [];
  let top = object;
  while (titles.length < LONGEST_OWNER_CHAIN) {
    const owner = controllerOf(top) ?? top.metadata.ownerReferences?.[0];
    if (!owner) break;
    titles.push(`${owner.kind} ${owner.name}`);
    const next = await cluster
      .resolve(owner.kind, owner.apiVersion)
      .then((resource) => cluster.find({ ...cluster.within(resource, object.metadata.namespace), name: owner.name }))
      .catch(() => undefined);
    if (!next) break;
    top = next;
  }
  return { titles, top };
}

function problemsOf(object: KubeObject): string[] {
  const { deletionTimestamp, finalizers = [] } = object.metadata;
  const held = finalizers.length > 0 ? `, held by the finalizers ${listSome(finalizers)}` : '';
  const deleting = deletionTimestamp ? [`being deleted, due ${ageOf(deletionTimestamp)} ago${held}`] : [];
  return [
    ...deleting,
    ...conditionsOf(object)
      .filter(isBadCondition)
      .map((condition) => oneLine(formatCondition(condition))),
  ];
}

function metadataLines({ metadata }: KubeObject): string[] {
  const line = (title: string, pairs: Record<string, string> = {}): string[] => {
    const items = Object.entries(pairs).map(([key, value]) => `${key}=${shorten(oneLine(value), 120)}`);
    return items.length > 0 ? [`${title}: ${listSome(items, 12)}`] : [];
  };
  return [...line('Labels', metadata.labels), ...line('Annotations', metadata.annotations)];
}

async function describeOther(cluster: Cluster, object: KubeObject): Promise<Section[]> {
  const fields = Object.entries<unknown>({ ...without(object, ['apiVersion', 'kind', 'metadata']) });
  const parts = fields.map(([key, value]) => ({
    lines: formatYaml({ [key]: value }).split('\n'),
    advice: `use the view "yaml" with fields ["${key}"]`,
  }));
  const selector = object.metadata.namespace && podSelectorOf(object);
  return selector ? [await podsSection(cluster, object.metadata.namespace, selector), ...parts] : parts;
}

async function bodyOf(cluster: Cluster, object: KubeObject): Promise<Section[]> {
  if (isA(PODS, object)) return describePod(object);
  if (isA(NODES, object)) return describeNode(cluster, object);
  if (isA(SERVICES, object)) return describeService(cluster, object);
  return isWorkload(object) ? describeWorkload(cluster, object) : describeOther(cluster, object);
}

export async function describeView(request: ViewRequest): Promise<string> {
  const { cluster, redactor } = request;
  const stored = await readNamed(request, 'describe');
  const readEvents = async (): Promise<string[]> => {
    const groups = (await eventsAbout(cluster, stored)).groups();
    const lines = await eventLines(cluster, groups.slice(0, MOST_EVENTS), redactor);
    const more = groups.length > MOST_EVENTS ? [`and ${groups.length - MOST_EVENTS} more: use the view "events"`] : [];
    return lines.length > 0 ? [...lines, ...more] : ['none in the last hour or so'];
  };
  const eventSection = fetchedSection('Events', readEvents, 'use the view "events"');
  const [masked = stored] = await withQuotesMasked(cluster, [stored]);
  const object = showable(masked, redactor);
  const [{ titles, top }, body] = await Promise.all([ownerChain(cluster, stored), bodyOf(cluster, object)]);

  const manager = managerOf(top);
  const heading = `${titleOf(stored.kind, stored.metadata)} (context ${cluster.context.name}), ${ageOf(object.metadata.creationTimestamp)} old`;
  const origin: string[] = [];
  if (titles.length > 0) origin.push(`Owned by: ${titles.join(' ← ')}`);
  if (manager) origin.push(`Managed by: ${manager.tool} ${manager.unit}`);
  const sections = [
    { lines: [heading] },
    { title: 'Problems', lines: problemsOf(object) },
    ...body,
    { lines: [...origin, ...metadataLines(object)] },
    await eventSection,
  ];
  return formatSections(sections, request.maxBytes);
}
