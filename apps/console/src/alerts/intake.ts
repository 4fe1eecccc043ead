// Puts each alert into an incident: the one that has it already, one of related alerts, or a new one.
import { CONSOLE_CALLER, formatDuration, plural, sumOf } from '@bowline/kit';
import { firesByDesign, workloadNameOf, type Labels } from '@bowline/kit/metrics';
import type { StoredAlert, StoredIncident } from '../incidents/format.ts';
import type { Incidents } from '../incidents/incidents.ts';
import { firingAlerts, msSince, nameOfAlert, now } from '../incidents/state.ts';
import type { Limits } from '../limits/limits.ts';
import { clusterOf, namespaceOf, objectOf } from '../incidents/labels.ts';
import type { ReceivedAlert, Webhook } from './webhook.ts';

/** The workload that an alert is about or, failing that, its name. */
function topicOf(labels: Labels): string {
  const object = objectOf(labels);
  if (!object) return nameOfAlert({ labels });
  return object.kind === 'Pod' ? workloadNameOf(object.name) : object.name;
}

export class Intake {
  readonly #incidents: Incidents;
  readonly #clusterLabel: string;
  readonly #limits: Limits;

  constructor(incidents: Incidents, clusterLabel: string, limits: Limits) {
    this.#incidents = incidents;
    this.#clusterLabel = clusterLabel;
    this.#limits = limits;
  }

  /** Resolves once the alerts are on disk. If it throws, the same may be sent again. */
  async receive({ alerts, leftOut }: Webhook): Promise<void> {
    const touched = new Set<StoredIncident>();
    let refused = 0;
    for (const alert of alerts) {
      const incident = alert.status === 'firing' ? this.#fire(alert) : this.#resolve(alert);
      if (incident === 'full') refused++;
      else if (incident) touched.add(incident);
    }
    for (const incident of touched) {
      this.#noteLeftOut(incident, leftOut);
      this.closeIfOver(incident);
    }
    await Promise.all([...touched].map((incident) => this.#incidents.flush(incident)));
    if (refused > 0)
      throw new Error(
        `${plural(refused, 'alert')} found no room: open incidents hold up to ${this.#limits.openAlerts} alerts.`,
      );
  }

  /** Closes an incident whose alerts have all resolved, or have not been heard of for a long time. */
  closeIfOver(incident: StoredIncident): void {
    if (incident.closed || incident.group === 'person') return;
    const { silenceMs } = this.#limits;
    const firing = firingAlerts(incident);
    if (firing.length === 0) {
      const which = incident.alerts_left_out > 0 ? 'The alerts that Alertmanager sent' : 'Its alerts';
      this.#incidents.close(incident, 'resolved', `${which} have resolved.`);
    } else if (firing.every((alert) => msSince(alert.heard_at) > silenceMs)) {
      const text = `Alertmanager has not sent its alerts for ${formatDuration(silenceMs)}. Whether they have resolved is not known.`;
      this.#incidents.close(incident, 'silence', text);
    }
  }

  #resolve(alert: ReceivedAlert): StoredIncident | undefined {
    const incident = this.#incidents.withAlert(alert.fingerprint);
    const known = incident?.alerts.get(alert.fingerprint);
    if (!incident || !known) return undefined;
    // A retry, or a second Alertmanager, can bring the end of an earlier firing late.
    const isOfEarlierFiring = known.times_fired > 1 && (alert.ends_at ?? known.starts_at) < known.starts_at;
    if (known.status === 'firing' && !isOfEarlierFiring)
      this.#incidents.putAlert(incident, {
        ...known,
        status: 'resolved',
        ends_at: alert.ends_at ?? now(),
        heard_at: now(),
      });
    return incident;
  }

  #fire(alert: ReceivedAlert): StoredIncident | 'full' | undefined {
    if (firesByDesign(alert.labels)) return undefined;
    const earlier = this.#incidents.withAlert(alert.fingerprint);
    const known = earlier?.alerts.get(alert.fingerprint);
    const fresh: StoredAlert = {
      ...alert,
      starts_at: alert.starts_at ?? now(),
      ends_at: undefined,
      heard_at: now(),
      times_fired: 1,
    };

    if (earlier && known?.status === 'firing') {
      // Its `resolved` may have been lost, or never sent.
      const beganAnew = (alert.starts_at ?? '') > known.starts_at;
      // What a person has closed stays closed, for as long as the same firing lasts.
      const isRepeat = !beganAnew && (!earlier.closed || earlier.closed.because === 'person');
      if (isRepeat) {
        this.#incidents.putAlert(earlier, { ...known, annotations: alert.annotations, heard_at: now() });
        return earlier;
      }
    }

    const isFlapping = earlier && known && this.#mayFireAgainIn(earlier, fresh);
    const incident = isFlapping ? earlier : this.#incidentFor(fresh);
    if (!incident) return 'full';
    // It can be firing in only one incident, or the other would never close.
    if (earlier && known?.status === 'firing' && earlier !== incident && !earlier.closed)
      this.#incidents.putAlert(earlier, { ...known, status: 'resolved', ends_at: fresh.starts_at });
    const isLongAfter = isFlapping && known.ends_at !== undefined && msSince(known.ends_at) >= this.#limits.reopenMs;
    if (incident.closed) this.#incidents.reopen(incident, `Reopened, since ${nameOfAlert(alert)} fires again.`);
    else if (isLongAfter) this.#incidents.renew(incident, `${nameOfAlert(alert)} fires again, long after it resolved.`);
    incident.last_fired_at = now();
    this.#incidents.putAlert(incident, isFlapping ? { ...fresh, times_fired: known.times_fired + 1 } : fresh);
    return incident;
  }

  #mayFireAgainIn({ closed, scope, attempts }: StoredIncident, { labels }: StoredAlert): boolean {
    const { openIncidents, attemptsOfIncident, reopenMs } = this.#limits;
    // An alert that came from another namespace, by a shared cause, may have a cause of its own this time.
    if (!scope.all_namespaces && scope.namespace !== namespaceOf(labels)) return false;
    if (!closed) return true;
    const hasRoom = this.#incidents.open().length < openIncidents && attempts.length < attemptsOfIncident / 2;
    return hasRoom && closed.because === 'resolved' && msSince(closed.at) < reopenMs;
  }

  /** Undefined if the open incidents hold all the alerts that they may. */
  #incidentFor(alert: StoredAlert): StoredIncident | undefined {
    const limits = this.#limits;
    const open = this.#incidents.open();
    if (sumOf(open, ({ alerts }) => alerts.size) >= limits.openAlerts) return undefined;
    const withRoom = open.filter(({ group, alerts }) => group !== 'person' && alerts.size < limits.alertsOfIncident);
    const cluster = clusterOf(alert.labels, this.#clusterLabel);
    const namespace = namespaceOf(alert.labels);
    const topic = topicOf(alert.labels);

    const neighbours = withRoom.filter(
      (one) => one.group !== 'storm' && one.cluster === cluster && one.scope.namespace === namespace,
    );
    const related =
      neighbours.findLast((one) => msSince(one.last_fired_at) < limits.joinMs) ??
      neighbours.find((one) => firingAlerts(one).some(({ labels }) => topicOf(labels) === topic));
    if (related) return related;

    const isFull = open.length >= limits.openIncidents;
    const recent = open.filter((one) => one.group !== 'person' && msSince(one.opened_at) < limits.stormMs);
    const storms = withRoom.filter(
      (one) => one.group === 'storm' && (isFull || msSince(one.last_fired_at) < limits.stormMs),
    );
    const opening = `Opened by the alert ${nameOfAlert(alert)}.`;
    const isStorm = isFull || recent.length >= limits.stormIncidents || storms.some((one) => one.cluster === cluster);
    if (!isStorm) {
      const scope = namespace === undefined ? { all_namespaces: true } : { namespace };
      const group = namespace === undefined ? 'cluster' : 'namespace';
      return this.#incidents.create({ group, cluster, scope, owner: CONSOLE_CALLER }, opening);
    }

    // A storm across many clusters ends in one incident that has no cluster of its own.
    const storm = storms.find((one) => one.cluster === cluster);
    const isLastResort = isFull || storms.length >= limits.stormIncidents;
    const shared = isLastResort ? storms.find((one) => one.cluster === undefined) : undefined;
    const fields = {
      group: 'storm',
      cluster: isLastResort ? undefined : cluster,
      scope: { all_namespaces: true },
      owner: CONSOLE_CALLER,
    } as const;
    return (
      storm ?? shared ?? this.#incidents.create(fields, `${opening} So many are firing that further ones join it.`)
    );
  }

  #noteLeftOut(incident: StoredIncident, leftOut: number): void {
    if (leftOut <= incident.alerts_left_out) return;
    incident.alerts_left_out = leftOut;
    const text = `Alertmanager left ${plural(leftOut, 'alert')} out of its message. Set max_alerts to 0 in its receiver to get all.`;
    this.#incidents.note(incident, 'alert', text);
  }
}
