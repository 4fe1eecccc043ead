import type { Agent, Seat, Team } from '@bowline/agent';
import { callerKey, type Caller } from '@bowline/kit';
import type { StoredIncident } from '../incidents/format.ts';
import type { Incidents } from '../incidents/incidents.ts';

/** An incident links to this many conversations, the first and the latest. Each restart begins a new one. */
const MOST_LINKED = 50;

/** Gives each incident a conversation for each caller who acts in it, so that it can link to its part of the record. */
export class Conversations {
  readonly #team: Team;
  readonly #incidents: Incidents;
  readonly #seats = new Map<StoredIncident, Map<string, Seat>>();

  constructor(team: Team, incidents: Incidents) {
    this.#team = team;
    this.#incidents = incidents;
  }

  agentOf(incident: StoredIncident, caller: Caller = incident.owner): Agent {
    const seats = this.#seats.get(incident) ?? new Map<string, Seat>();
    this.#seats.set(incident, seats);
    const known = seats.get(callerKey(caller));
    if (known) return known.agent;
    const seat = this.#team.seat(caller);
    seats.set(callerKey(caller), seat);
    this.link(incident, seat.agent, caller);
    return seat.agent;
  }

  link(incident: StoredIncident, { id }: Agent, caller: Caller): void {
    incident.conversations.push({ id, caller });
    if (incident.conversations.length > MOST_LINKED) incident.conversations.splice(MOST_LINKED / 2, 1);
    this.#incidents.changed(incident);
  }

  async leave(incident: StoredIncident): Promise<void> {
    const seats = [...(this.#seats.get(incident)?.values() ?? [])];
    this.#seats.delete(incident);
    await Promise.all(seats.map(({ leave }) => leave()));
  }
}
