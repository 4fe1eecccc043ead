// One incident on disk. The first line has all of it, and each later line has alerts that came since. So an alert costs
// one short write, however large its incident is.
import { constants } from 'node:fs';
import { open, readFile, rm } from 'node:fs/promises';
import { jsonIn, whyUnreadable, writeStateFile } from '@bowline/kit';
import { z } from 'zod';
import { INCIDENT_VERSION, incidentFields, storedAlert, type StoredAlert, type StoredIncident } from './format.ts';

/** The file is written anew once the later lines hold this many more alerts than the incident has. */
const MOST_OUTDATED_ALERTS = 100;

const laterLine = z.object({ alerts: z.array(storedAlert) });
const firstLine = laterLine.extend({ version: z.literal(INCIDENT_VERSION), incident: incidentFields });

/** Throws if the file is damaged, or of a later format. A last line that a crash broke off was never acknowledged. */
export async function readIncident(path: string): Promise<StoredIncident> {
  const lines = (await readFile(path, 'utf8')).split('\n');
  const [first, ...later] = lines.map((line) => jsonIn(Buffer.from(line)));
  const whole = firstLine.safeParse(first).data;
  if (!whole) throw new Error(`${whyUnreadable(path, first, INCIDENT_VERSION)}.`);
  const alerts = [...whole.alerts, ...later.flatMap((line) => laterLine.safeParse(line).data?.alerts ?? [])];
  return { ...whole.incident, alerts: new Map(alerts.map((alert) => [alert.fingerprint, alert])) };
}

export class IncidentFile {
  readonly #path: string;
  readonly #incident: StoredIncident;
  readonly #changedAlerts = new Set<StoredAlert>();
  #hasChanged = false;
  /** Only a file that this process wrote whole is known to end with a whole line. */
  #mayAppend = false;
  #appendedAlerts = 0;
  #lastWrite: Promise<unknown> = Promise.resolve();

  constructor(path: string, incident: StoredIncident) {
    this.#path = path;
    this.#incident = incident;
  }

  /** Notes that this alert has changed or, with none, anything else. */
  markChanged(alert?: StoredAlert): void {
    if (alert) this.#changedAlerts.add(alert);
    else this.#hasChanged = true;
  }

  /** Resolves once all that was marked is on disk. Calls that overlap share a write. */
  flush(): Promise<void> {
    const written = this.#lastWrite.then(() => this.#write());
    this.#lastWrite = written.catch(() => {});
    return written;
  }

  async remove(): Promise<void> {
    await this.#lastWrite;
    await rm(this.#path, { force: true });
  }

  async #write(): Promise<void> {
    const alerts = [...this.#changedAlerts];
    if (!this.#hasChanged && alerts.length === 0) return;
    const isBloated = this.#appendedAlerts > this.#incident.alerts.size + MOST_OUTDATED_ALERTS;
    const isWhole = this.#hasChanged || isBloated || !this.#mayAppend;
    this.#changedAlerts.clear();
    this.#hasChanged = false;
    try {
      await (isWhole ? this.#writeWhole() : this.#append(alerts));
    } catch (error) {
      this.#hasChanged = true;
      throw error;
    }
  }

  async #writeWhole(): Promise<void> {
    const { alerts, ...incident } = this.#incident;
    const line = JSON.stringify({ version: INCIDENT_VERSION, incident, alerts: [...alerts.values()] });
    await writeStateFile(this.#path, `${line}\n`);
    this.#mayAppend = true;
    this.#appendedAlerts = 0;
  }

  async #append(alerts: StoredAlert[]): Promise<void> {
    const file = await open(this.#path, constants.O_WRONLY | constants.O_APPEND);
    try {
      await file.writeFile(`${JSON.stringify({ alerts })}\n`);
      await file.datasync();
    } finally {
      await file.close();
    }
    this.#appendedAlerts += alerts.length;
  }
}
