// Alerts that a diagnosis shows to have one cause belong in one incident.
import type { StoredCause, StoredIncident } from '../incidents/format.ts';
import { headlineOf, liveCauses, now, titleOfIncident, unexplainedAlerts } from '../incidents/state.ts';
import type { Services } from './services.ts';

/** Whether its causes explain all its alerts, and nothing has been asked yet. A storm is too mixed to move as a whole. */
function mayJoinAnother(incident: StoredIncident): boolean {
  const { closed, group, attempts } = incident;
  if (closed || group === 'person' || group === 'storm' || attempts.length > 0) return false;
  return liveCauses(incident).length > 0 && unexplainedAlerts(incident).length === 0;
}

function sameCauseIn(incident: StoredIncident, { finding }: StoredCause): StoredCause | undefined {
  return liveCauses(incident).find((cause) => cause.finding.id === finding.id);
}

/** If another open incident has all of this one's causes, its alerts move there, and it closes. */
export async function joinIfSameCause({ incidents, limits }: Services, incident: StoredIncident): Promise<void> {
  if (!mayJoinAnother(incident)) return;
  const causes = liveCauses(incident);
  const other = incidents.open().find((one) => {
    const isNeighbour = one !== incident && one.group !== 'person' && one.cluster === incident.cluster;
    const hasRoom = one.alerts.size + incident.alerts.size <= limits.alertsOfIncident;
    return isNeighbour && hasRoom && causes.every((cause) => sameCauseIn(one, cause));
  });
  if (!other) return;

  for (const alert of incident.alerts.values()) incidents.putAlert(other, { ...alert, heard_at: now() });
  for (const cause of causes) {
    const same = sameCauseIn(other, cause);
    if (same) same.alerts = [...new Set([...same.alerts, ...cause.alerts])];
  }
  incidents.note(
    other,
    'alert',
    `The alerts of the incident ${incident.id} joined it, since they have the same cause.`,
  );
  incident.joined = other.id;
  incidents.close(incident, 'joined', headlineOf(incident));
  // It lets go of its alerts only once they are on disk in the other.
  await incidents.flush(other);
  incident.title = titleOfIncident(incident);
  incident.alerts.clear();
  incidents.changed(incident);
}
