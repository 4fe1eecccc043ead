import { ageOf, oneLine, shorten, type Redactor } from '@bowline/kit';
import type { Event } from '../../objects/kinds.ts';
import { podQuotedBy, type QuotedPod } from '../masking/pod-output.ts';

const MOST_GROUPS = 5000;
const MOST_NAMES = 3;
const LONGEST_MESSAGE_BYTES = 600;

/** Events that say the same, about any number of objects of one kind. */
export interface EventGroup {
  isWarning: boolean;
  reason: string;
  /** The latest. */
  message: string;
  count: number;
  lastSeen: string;
  kind: string;
  namespace: string | undefined;
  names: Set<string>;
  /** The pod whose output the message may hold. */
  quotes?: QuotedPod | undefined;
}

export function lastSeenOf({ series, lastTimestamp, eventTime, metadata }: Event): string {
  return series?.lastObservedTime ?? lastTimestamp ?? eventTime ?? metadata.creationTimestamp ?? '';
}

export const countOf = ({ series, count }: Event): number => series?.count ?? (count || 1);

/** Merges events as they are read. Past its limit it keeps the warnings and the newest. */
export class EventMerger {
  /** Whether some events were dropped to stay within the limit. */
  overflowed = false;
  #groups = new Map<string, EventGroup>();

  add(event: Event): void {
    const { kind = '', name = '', namespace, uid } = event.involvedObject;
    const { reason = '', message = '' } = event;
    // Messages that differ only in the object's own name or UID count as the same.
    let pattern = message;
    if (name) pattern = pattern.replaceAll(name, '');
    if (uid) pattern = pattern.replaceAll(uid, '');
    const key = JSON.stringify([event.type, reason, kind, namespace, pattern]);
    const lastSeen = lastSeenOf(event);
    const group = this.#groups.get(key) ?? {
      isWarning: event.type === 'Warning',
      reason,
      message,
      count: 0,
      lastSeen,
      kind,
      namespace,
      names: new Set(),
      quotes: podQuotedBy(event),
    };
    if (lastSeen > group.lastSeen) {
      group.lastSeen = lastSeen;
      group.message = message;
      group.quotes = podQuotedBy(event);
    }
    group.count += countOf(event);
    group.names.add(name);
    this.#groups.set(key, group);
    if (this.#groups.size >= 2 * MOST_GROUPS) this.#dropLeastUrgent();
  }

  #dropLeastUrgent(): void {
    const mostUrgentFirst = [...this.#groups].sort(([, a], [, b]) => byUrgency(a, b));
    this.#groups = new Map(mostUrgentFirst.slice(0, MOST_GROUPS));
    this.overflowed = true;
  }

  /** Warnings first, then the newest. */
  groups(): EventGroup[] {
    return [...this.#groups.values()].sort(byUrgency);
  }
}

function byUrgency(a: EventGroup, b: EventGroup): number {
  return Number(b.isWarning) - Number(a.isWarning) || Date.parse(b.lastSeen) - Date.parse(a.lastSeen);
}

export function formatEventGroup(group: EventGroup, redactor: Redactor, withNamespace = false): string {
  const { isWarning, reason, message, count, lastSeen, kind, namespace, names } = group;
  const more = names.size > MOST_NAMES ? ` and ${names.size - MOST_NAMES} more` : '';
  const about = `${kind} ${withNamespace && namespace ? `${namespace}/` : ''}${[...names].slice(0, MOST_NAMES).join(', ')}${more}`;
  const text = shorten(oneLine(redactor.redact(message)), LONGEST_MESSAGE_BYTES);
  const type = isWarning ? 'Warning' : 'Normal';
  const times = count > 1 ? `×${count}, ` : '';
  return `${type} ${reason} (${times}${ageOf(lastSeen)} ago) ${about}: ${text}`;
}
