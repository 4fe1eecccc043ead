import { matcherFor, pageOf, plural, UsageError } from '@bowline/kit';
import { periodOf } from '@bowline/kit/metrics';
import { EVENTS } from '../../objects/kinds.ts';
import type { Resource } from '../../objects/resource.ts';
import { formatPlace } from '../../cluster/places.ts';
import type { EventMerger } from '../../cluster/events/merge.ts';
import { eventLines, eventsAbout, mergeEvents } from '../../cluster/events/read.ts';
import { fieldSelector } from '../../objects/selector.ts';
import { healthOfSelectedPods } from '../../cluster/workloads/selected-pods.ts';
import type { ViewRequest } from './request.ts';

export const isEvents = ({ group, plural }: Resource): boolean =>
  plural === EVENTS.plural && ['', 'events.k8s.io'].includes(group);

async function readEvents({ cluster, resource, namespace, name, selectors }: ViewRequest): Promise<EventMerger> {
  const about = (fields: Record<string, string>): string | undefined =>
    [fieldSelector(fields), selectors.fieldSelector].filter(Boolean).join() || undefined;
  if (selectors.labelSelector !== undefined) {
    if (resource.kind !== 'Pod')
      throw new UsageError('Events have no labels. To select those of some pods, use kind "pods" with view "events".');
    const pods = new Set(
      (await healthOfSelectedPods(cluster, namespace, selectors.labelSelector)).map((member) => member.name),
    );
    return mergeEvents(cluster, namespace, about({ 'involvedObject.kind': 'Pod' }), (event) =>
      pods.has(event.involvedObject.name ?? ''),
    );
  }
  const nameField: Record<string, string> = name === undefined ? {} : { 'involvedObject.name': name };
  if (isEvents(resource)) return mergeEvents(cluster, namespace, about(nameField));
  const namesOneObject =
    name !== undefined && selectors.fieldSelector === undefined && (namespace !== undefined || !resource.namespaced);
  const object = namesOneObject ? await cluster.find({ resource, namespace, name }) : undefined;
  if (object) return eventsAbout(cluster, object);
  // The object may be gone, but its events outlive it.
  return mergeEvents(
    cluster,
    resource.namespaced ? namespace : 'default',
    about({ 'involvedObject.kind': resource.kind, ...nameField }),
  );
}

export async function eventsView(request: ViewRequest, since?: string): Promise<string> {
  const { cluster, namespace, filter, redactor } = request;
  const from = since === undefined ? 0 : periodOf({ since }).start;
  const merger = await readEvents(request);
  const matches = matcherFor(filter);
  const recent = merger.groups().filter(({ lastSeen }) => !(Date.parse(lastSeen) < from));
  const lines = (await eventLines(cluster, recent, redactor, namespace === undefined)).filter(matches);
  const about = `${request.name === undefined ? '' : `about ${request.name} `}${formatPlace(cluster, request)}`;
  if (lines.length === 0)
    return `No ${filter || since ? 'such ' : ''}events ${about}. A cluster keeps them for about an hour.`;
  const warnings = lines.filter((line) => line.startsWith('Warning')).length;
  const dropped = merger.overflowed ? ' The oldest were too many to keep.' : '';
  const heading = `${plural(lines.length, 'event')} ${about}, repeats merged: ${plural(warnings, 'warning')} first, then the newest.${dropped}`;
  return pageOf(heading, lines, request.cursor, request.maxBytes, 'narrow with filter or since');
}
