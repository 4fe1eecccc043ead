import { randomBytes } from 'node:crypto';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { ifAbsent, messageOf, oneLine, shorten, sumOf } from '@bowline/kit';
import type { IncidentEvent } from './types.ts';
import type { Limits } from '../limits/limits.ts';
import { IncidentFile, readIncident } from './file.ts';
import type { StoredAlert, StoredIncident } from './format.ts';
import { isActive, isUnanswered, msSince, now } from './state.ts';

const INCIDENT_FILE = /^[\da-f]{12}\.jsonl$/;
const LONGEST_EVENT_BYTES = 2500;
/** When a timeline is full, its start stays, and the oldest line after that goes. */
const EVENTS_OF_START = 50;

type NewIncident = Pick<StoredIncident, 'group' | 'cluster' | 'scope' | 'owner' | 'title'>;
type Closing = NonNullable<StoredIncident['closed']>['because'];

export interface IncidentsOptions {
  folder: string;
  limits: Limits;
  warn: (message: string) => void;
}

/** All incidents, in memory and on disk. Whoever changes one says so, and it is then written and its listeners told. */
export class Incidents {
  readonly #options: IncidentsOptions;
  /** Oldest first. */
  readonly #files = new Map<StoredIncident, IncidentFile>();
  readonly #byId = new Map<string, StoredIncident>();
  readonly #open = new Set<StoredIncident>();
  /** For each fingerprint, the incident that has its latest firing. */
  readonly #byAlert = new Map<string, StoredIncident>();
  readonly #listeners = new Set<(incident: StoredIncident) => void>();
  readonly #untold = new Set<StoredIncident>();
  /** Why each of these is not on disk. */
  readonly #faults = new Map<StoredIncident, string>();

  constructor(options: IncidentsOptions) {
    this.#options = options;
  }

  /** Reads what earlier processes left. A file that cannot be read is reported, and stays as it is. */
  async load(): Promise<void> {
    const { folder, warn } = this.#options;
    const names = await readdir(folder).catch(ifAbsent([]));
    const loaded: StoredIncident[] = [];
    for (const name of names) {
      const path = join(folder, name);
      try {
        // A crash leaves the draft of a write behind.
        if (name.endsWith('.tmp')) await rm(path);
        if (INCIDENT_FILE.test(name)) loaded.push(await readIncident(path));
      } catch (error) {
        warn(`${messageOf(error)} It is passed over.`);
      }
    }
    for (const incident of loaded.sort((a, b) => a.opened_at.localeCompare(b.opened_at))) this.#admit(incident);
  }

  /** Set while an incident cannot be written. */
  get fault(): string | undefined {
    return this.#faults.values().next().value;
  }

  get(id: string): StoredIncident | undefined {
    return this.#byId.get(id);
  }

  /** Oldest first. */
  all(): StoredIncident[] {
    return [...this.#byId.values()];
  }

  open(): StoredIncident[] {
    return [...this.#open];
  }

  withAlert(fingerprint: string): StoredIncident | undefined {
    return this.#byAlert.get(fingerprint);
  }

  /** The listener is told soon after each change, and once for several that come together. */
  subscribe(listener: (incident: StoredIncident) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  create(fields: NewIncident, firstEvent: string): StoredIncident {
    const time = now();
    const incident: StoredIncident = {
      id: randomBytes(6).toString('hex'),
      ...fields,
      opened_at: time,
      updated_at: time,
      last_fired_at: time,
      round: 0,
      revision: 0,
      alerts_left_out: 0,
      alerts: new Map(),
      causes: [],
      attempts: [],
      background: {},
      events: [],
      conversations: [],
    };
    this.#admit(incident);
    this.note(incident, 'opened', firstEvent);
    return incident;
  }

  /** Call it after changing anything in an incident but its alerts. */
  changed(incident: StoredIncident): void {
    this.#mark(incident);
  }

  /** Adds an alert, or replaces the one with its fingerprint. */
  putAlert(incident: StoredIncident, alert: StoredAlert): void {
    incident.alerts.set(alert.fingerprint, alert);
    this.#byAlert.set(alert.fingerprint, incident);
    this.#mark(incident, alert);
  }

  /** Adds a line to the timeline. */
  note(incident: StoredIncident, kind: IncidentEvent['kind'], text: string, at = now()): void {
    const { events } = incident;
    events.push({ at, kind, text: shorten(oneLine(text), LONGEST_EVENT_BYTES) });
    if (events.length > this.#options.limits.eventsOfIncident) events.splice(EVENTS_OF_START, 1);
    this.#mark(incident);
  }

  /** Its unanswered questions are marked to be withdrawn, except an undo that a person asked for. */
  close(incident: StoredIncident, because: Closing, text: string): void {
    incident.closed = { at: now(), because };
    this.#open.delete(incident);
    for (const attempt of incident.attempts.filter(isUnanswered)) {
      if (attempt.is_automatic || attempt.undoes === undefined) attempt.unwanted = text;
    }
    this.note(incident, 'closed', text);
  }

  reopen(incident: StoredIncident, text: string): void {
    incident.closed = undefined;
    incident.round++;
    incident.revision++;
    this.#open.add(incident);
    this.note(incident, 'opened', text);
  }

  /** Begins a new round of an open incident, in which what had expired is asked again and what was posted is posted anew. */
  renew(incident: StoredIncident, text: string): void {
    // Alerts that come back together make one round.
    if (incident.renewed_at !== undefined && msSince(incident.renewed_at) < this.#options.limits.reopenMs) return;
    incident.renewed_at = now();
    incident.round++;
    incident.revision++;
    this.note(incident, 'alert', text);
  }

  /** Resolves once the incident is on disk as it now stands. */
  async flush(incident: StoredIncident): Promise<void> {
    try {
      await this.#files.get(incident)?.flush();
      this.#faults.delete(incident);
    } catch (error) {
      const fault = `Incidents cannot be stored in ${this.#options.folder}: ${messageOf(error)}`;
      if (this.#faults.size === 0) this.#options.warn(fault);
      this.#faults.set(incident, fault);
      throw new Error(fault);
    }
  }

  /** Tries to write whatever is not on disk yet. */
  async flushAll(): Promise<void> {
    for (const incident of this.all()) await this.flush(incident).catch(() => {});
  }

  /** Removes the closed incidents that are past a limit, the one that closed first before the others. */
  async forgetOld(): Promise<void> {
    const { keptIncidents, keptAlerts, keptMs } = this.#options.limits;
    const closedAt = (incident: StoredIncident): string => incident.closed?.at ?? now();
    const isOver = (incident: StoredIncident): boolean => Boolean(incident.closed) && !incident.attempts.some(isActive);
    const over = this.all().filter(isOver);
    over.sort((a, b) => closedAt(a).localeCompare(closedAt(b)));
    let alertCount = sumOf(this.all(), ({ alerts }) => alerts.size);
    const removals: Promise<void>[] = [];
    for (const [index, incident] of over.entries()) {
      const isPast =
        over.length - index > keptIncidents || alertCount > keptAlerts || msSince(closedAt(incident)) > keptMs;
      if (!isPast) break;
      alertCount -= incident.alerts.size;
      removals.push(this.remove(incident));
    }
    await Promise.all(removals);
  }

  async remove(incident: StoredIncident): Promise<void> {
    const file = this.#files.get(incident);
    this.#files.delete(incident);
    this.#byId.delete(incident.id);
    this.#open.delete(incident);
    this.#untold.delete(incident);
    this.#faults.delete(incident);
    for (const fingerprint of incident.alerts.keys()) {
      if (this.#byAlert.get(fingerprint) === incident) this.#byAlert.delete(fingerprint);
    }
    await file?.remove().catch((error: unknown) => this.#options.warn(messageOf(error)));
  }

  #admit(incident: StoredIncident): void {
    this.#files.set(incident, new IncidentFile(join(this.#options.folder, `${incident.id}.jsonl`), incident));
    this.#byId.set(incident.id, incident);
    if (!incident.closed) this.#open.add(incident);
    for (const { fingerprint, heard_at: heardAt } of incident.alerts.values()) {
      const other = this.#byAlert.get(fingerprint)?.alerts.get(fingerprint);
      if (!other || other.heard_at < heardAt) this.#byAlert.set(fingerprint, incident);
    }
  }

  #mark(incident: StoredIncident, alert?: StoredAlert): void {
    const file = this.#files.get(incident);
    if (!file) return;
    incident.updated_at = now();
    file.markChanged(alert);
    if (this.#untold.size === 0) setImmediate(() => this.#tell());
    this.#untold.add(incident);
  }

  #tell(): void {
    const changed = [...this.#untold];
    this.#untold.clear();
    for (const incident of changed) {
      for (const listener of this.#listeners) listener(incident);
      // A failure is kept as `fault`, and `flushAll` tries again.
      this.flush(incident).catch(() => {});
    }
  }
}
