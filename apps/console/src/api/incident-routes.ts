import { isSameObject, isSamePerson } from '@bowline/agent';
import { messageOf, objectRef, oneLine, UNKNOWN_PERSON, type Caller, type Redactor } from '@bowline/kit';
import { HttpError, sendJson } from '@bowline/kit/serve';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { StoredAttempt, StoredIncident } from '../incidents/format.ts';
import { isActive, isUnderWay, liveCauses, needsDiagnosis } from '../incidents/state.ts';
import {
  activeAttemptFor,
  addAttempt,
  fixSubject,
  hasRoomForAttempt,
  offersUndo,
  undoSubject,
} from '../respond/attempts.ts';
import type { Services } from '../respond/services.ts';
import * as input from './input.ts';
import type { ApiRequest, Route } from './router.ts';
import type { Asked, Incident } from './types.ts';
import { incidentView, maySeeWorkOf, summaryView } from './views.ts';
import { writeUp } from './write-up.ts';

/** Under the minute after which proxies commonly give up. */
const PLAN_WAIT_MS = 50_000;

const startRequest = z
  .strictObject({
    context: input.context,
    namespace: input.namespace,
    all_namespaces: z.boolean().optional(),
    kind: input.kind,
    name: input.name,
    title: z.string().max(200).optional(),
  })
  .refine(({ kind, name }) => (kind === undefined) === (name === undefined), 'Give kind and name together, or neither')
  .refine(
    ({ namespace, all_namespaces: isAll }) => !isAll || namespace === undefined,
    'Give namespace or all_namespaces, not both',
  );
const fixRequest = z.strictObject({ finding: z.string(), fix: z.string(), object: objectRef.optional() });
const closeRequest = z.strictObject({ reason: z.string().max(2000).optional() });

export interface IncidentRoutesOptions {
  services: Services;
  redactor: Redactor;
  notifyProblemOf: (incident: string) => string | undefined;
}

const nameOf = ({ name }: Caller): string => name ?? UNKNOWN_PERSON;

export function incidentRoutes({ services, redactor, notifyProblemOf }: IncidentRoutesOptions): Route[] {
  const { incidents, team, limits } = services;

  function find(request: ApiRequest): StoredIncident {
    const incident = incidents.get(request.id);
    if (!incident || !maySeeWorkOf(incident.owner, request)) throw new HttpError(404, 'There is no such incident.');
    return incident;
  }

  function findOpen(request: ApiRequest): StoredIncident {
    const incident = find(request);
    if (incident.closed) throw new HttpError(409, 'This incident is closed. Start a new one to look again.');
    return incident;
  }

  const view = (incident: StoredIncident, request: ApiRequest): Incident =>
    incidentView(incident, request, notifyProblemOf(incident.id));

  function stored(incident: StoredIncident): Promise<void> {
    return incidents.flush(incident).catch((error: unknown) => {
      throw new HttpError(503, messageOf(error));
    });
  }

  function list(request: ApiRequest): void {
    const chosen = request.url.searchParams.has('all') ? incidents.all() : incidents.open();
    const visible = chosen.filter(({ owner }) => maySeeWorkOf(owner, request));
    visible.sort((a, b) => b.opened_at.localeCompare(a.opened_at));
    sendJson(
      request.response,
      200,
      visible.map((incident) => summaryView(incident, request)),
    );
  }

  async function start(request: ApiRequest): Promise<void> {
    const { person, response } = request;
    const { title: given = '', ...scope } = await request.body(startRequest);
    const title = oneLine(redactor.redact(given)) || undefined;
    const ofPeople = incidents.open().filter(({ group }) => group === 'person');
    // A second tap on the button is the same wish.
    const same = ofPeople.find(
      (one) => isSamePerson(one.owner, person) && one.title === title && isDeepStrictEqual(one.scope, scope),
    );
    if (same) return sendJson(response, 200, view(same, request));
    // Half of the room is kept for alerts.
    if (incidents.open().length >= limits.openIncidents || ofPeople.length >= limits.openIncidents / 2)
      throw new HttpError(429, 'Too many incidents are open. Close one first.');

    const incident = incidents.create(
      { group: 'person', scope, title, owner: person },
      `Started by ${nameOf(person)}.`,
    );
    await stored(incident).catch(async (error: unknown) => {
      incidents.close(incident, 'person', 'It could not be stored.');
      await incidents.remove(incident);
      throw error;
    });
    sendJson(response, 201, view(incident, request));
  }

  function report(request: ApiRequest): void {
    const markdown = writeUp(view(find(request), request));
    request.response.writeHead(200, { 'content-type': 'text/markdown; charset=utf-8' }).end(markdown);
  }

  async function diagnose(request: ApiRequest): Promise<void> {
    const incident = findOpen(request);
    if (!needsDiagnosis(incident) && !incident.attempts.some(isUnderWay)) {
      incident.revision++;
      incidents.note(incident, 'diagnosis', `${nameOf(request.person)} asked for a new diagnosis.`);
    }
    await stored(incident);
    sendJson(request.response, 202, view(incident, request));
  }

  async function close(request: ApiRequest): Promise<void> {
    const { reason } = await request.body(closeRequest);
    const incident = find(request);
    const { person } = request;
    // Closing withdraws its questions, which only their caller or an approver may do.
    if (person.role !== 'approver' && !isSamePerson(incident.owner, person))
      throw new HttpError(403, 'Only an approver, or the person who started it, can close an incident.');
    const why = reason?.trim() ? ` Their reason: ${redactor.redact(reason)}` : '';
    if (!incident.closed) incidents.close(incident, 'person', `Closed by ${nameOf(person)}.${why}`);
    await stored(incident);
    sendJson(request.response, 200, view(incident, request));
  }

  /** Resolves once the attempt has been planned, or it is clear that this will take long. */
  function planned(attempt: StoredAttempt): Promise<void> {
    return new Promise((resolve) => {
      if (attempt.state !== 'asking') return resolve();
      const end = (): void => {
        clearTimeout(timer);
        unsubscribe();
        resolve();
      };
      const timer = setTimeout(end, PLAN_WAIT_MS).unref();
      const unsubscribe = incidents.subscribe(() => attempt.state !== 'asking' && end());
    });
  }

  async function answerWithQuestion(
    request: ApiRequest,
    incident: StoredIncident,
    attempt: StoredAttempt,
  ): Promise<void> {
    await stored(incident).catch((error: unknown) => {
      if (attempt.state === 'asking' && !attempt.is_automatic) attempt.unwanted = 'It could not be stored.';
      throw error;
    });
    await planned(attempt);
    if (attempt.state === 'asking')
      throw new HttpError(504, 'It is still being planned. Its question will show in the incident.');
    if (!maySeeWorkOf(attempt.caller, request)) throw new HttpError(409, 'Another person has asked for this already.');
    const question = team.question(attempt.question ?? '', request.person);
    if (!question) throw new HttpError(409, attempt.detail ?? 'No question could be opened.');
    sendJson(request.response, 200, { question } satisfies Asked);
  }

  function requireRoom(incident: StoredIncident): void {
    if (!hasRoomForAttempt(services, incident))
      throw new HttpError(429, `One incident can have ${limits.attemptsOfIncident} fixes and undos.`);
  }

  async function askForFix(request: ApiRequest): Promise<void> {
    const asked = await request.body(fixRequest);
    const incident = findOpen(request);
    const findings = [...liveCauses(incident).map((cause) => cause.finding), ...(incident.diagnosis?.unrelated ?? [])];
    const finding = findings.find(({ id }) => id === asked.finding);
    const fixes = finding?.fixes.filter(({ summary }) => summary === asked.fix) ?? [];
    const fix = fixes.find(({ arguments: object }) => !asked.object || isSameObject(object, asked.object));
    if (!finding || !fix) throw new HttpError(409, 'The latest diagnosis has no such fix.');
    const offer = { finding, fix };
    const active = activeAttemptFor(incident, offer);
    if (active) return answerWithQuestion(request, incident, active);
    requireRoom(incident);
    const attempt = addAttempt(services, incident, fixSubject(incident, offer), {
      caller: request.person,
      isAutomatic: false,
    });
    return answerWithQuestion(request, incident, attempt);
  }

  async function askForUndo(request: ApiRequest): Promise<void> {
    const { change } = await request.body(input.undoRequest);
    const incident = find(request);
    const fix = incident.attempts.find((attempt) => attempt.change === change && offersUndo(attempt));
    if (!fix) throw new HttpError(409, 'This incident has no such change to undo.');
    const active = incident.attempts.find((attempt) => attempt.undoes === change && isActive(attempt));
    if (active) return answerWithQuestion(request, incident, active);
    requireRoom(incident);
    const attempt = addAttempt(services, incident, undoSubject(fix), { caller: request.person, isAutomatic: false });
    return answerWithQuestion(request, incident, attempt);
  }

  return [
    { method: 'GET', path: '/api/incidents', handle: list },
    { method: 'POST', path: '/api/incidents', handle: start },
    {
      method: 'GET',
      path: '/api/incidents/ID',
      handle: (request) => sendJson(request.response, 200, view(find(request), request)),
    },
    { method: 'GET', path: '/api/incidents/ID/report', handle: report },
    { method: 'POST', path: '/api/incidents/ID/diagnose', handle: diagnose },
    { method: 'POST', path: '/api/incidents/ID/close', handle: close },
    { method: 'POST', path: '/api/incidents/ID/fix', handle: askForFix },
    { method: 'POST', path: '/api/incidents/ID/undo', handle: askForUndo },
  ];
}
