// The views that read the cluster itself: its findings, and its changes with undo and "put this back".
import { findUndo, fixCallsOf, type Agent, type CallResult } from '@bowline/agent';
import {
  callerKey,
  CONSOLE_CALLER,
  groupBy,
  RefusedError,
  type Caller,
  type ChangeTimeline,
  type DiagnosisReport,
} from '@bowline/kit';
import { HttpError, sendJson } from '@bowline/kit/serve';
import { z } from 'zod';
import { now } from '../incidents/state.ts';
import { Slots } from '../limits/slots.ts';
import { readTimeline } from '../respond/background.ts';
import { diagnoseWidely } from '../respond/diagnose-widely.ts';
import type { Services } from '../respond/services.ts';
import { BriefCache } from './brief-cache.ts';
import * as input from './input.ts';
import type { ApiRequest, Route } from './router.ts';
import type { Asked, Changes, Findings, Status } from './types.ts';

const TIMELINE_BYTES = 2 * 1024 * 1024;
/** An open page repeats its reads all day, so the record keeps only this much of each answer. */
const RECORDED_BYTES = 400;
const READS_AT_ONCE = 4;
/** As far back as `k8s.history.hours` can reach. */
const WHOLE_HISTORY = '365d';

const findingsQuery = z.object({ context: input.context, namespace: input.namespace });
const changesQuery = findingsQuery.extend({ since: z.string().max(40).optional() });
const putBackRequest = z.strictObject({ ...findingsQuery.shape, entry: z.string().max(200) });

type Place = z.output<typeof changesQuery>;
type Reader = Pick<Agent, 'call'>;

function recordingBriefly(agent: Agent): Reader {
  return { call: (tool, args, options) => agent.call(tool, args, { ...options, recordBytes: RECORDED_BYTES }) };
}

function findingsView({
  findings,
  omitted,
  where,
  conclusive,
  coverage,
  leads,
  not_checked,
}: DiagnosisReport): Findings {
  const groups = [...groupBy(findings, ({ object }) => object.namespace ?? '')];
  const namespaces = groups.map(([namespace, own]) => ({ namespace: namespace || undefined, findings: own }));
  return { at: now(), where, conclusive, coverage, leads, not_checked, omitted, namespaces };
}

const hasCluster = (tools: readonly { name: string }[]): boolean => tools.some(({ name }) => name === 'k8s_diagnose');

export function clusterRoutes(services: Services): Route[] {
  const { team, incidents, limits, config, app, signal } = services;
  const findings = new BriefCache<Findings>(limits.findingsCacheMs);
  const changes = new BriefCache<Changes>(limits.changesCacheMs);
  const reads = new Slots(READS_AT_ONCE);
  team.subscribe(({ result }) => {
    if (result?.change === undefined) return;
    findings.clear();
    changes.clear();
  });

  function withCluster<Value>(caller: Caller, work: (agent: Agent) => Promise<Value>): Promise<Value> {
    return team.as(caller, async (agent) => {
      if (!hasCluster(await agent.tools()))
        throw new HttpError(409, 'This console has no cluster. Set k8s.enabled in its config, or run bowline doctor.');
      return work(agent);
    });
  }

  /** Where all read with the same credentials, they share the console's answer. */
  function cached<Value>(
    cache: BriefCache<Value>,
    request: ApiRequest,
    place: Place,
    read: (agent: Reader) => Promise<Value>,
  ): Promise<Value> {
    const reader: Caller = team.isImpersonating ? request.person : CONSOLE_CALLER;
    return cache.get(JSON.stringify([callerKey(reader), place]), () => {
      request.countWork();
      return reads.run(() => withCluster(reader, (agent) => read(recordingBriefly(agent))));
    });
  }

  async function status({ response }: ApiRequest): Promise<void> {
    const [tools, calls] = await team.as(CONSOLE_CALLER, (agent) => Promise.all([agent.tools(), fixCallsOf(agent)]));
    sendJson(response, 200, {
      takes_alerts: config.alerts_token_env !== undefined,
      has_cluster: hasCluster(tools),
      can_write: calls !== undefined,
      model: config.investigation.enabled ? app.model : undefined,
      fault: incidents.fault,
    } satisfies Status);
  }

  async function listFindings(request: ApiRequest): Promise<void> {
    const place = request.query(findingsQuery);
    const scope = { ...place, all_namespaces: place.namespace === undefined || undefined };
    const read = async (agent: Reader): Promise<Findings> =>
      findingsView((await diagnoseWidely(agent, scope, app.namespaces, signal)).report);
    sendJson(request.response, 200, await cached(findings, request, place, read));
  }

  /** With no namespace, of all of them or, where `k8s.scope` forbids that, of the default one or the first that it names. */
  async function timelineOf(agent: Reader, place: Place): Promise<ChangeTimeline> {
    const options = { signal, dataBytes: TIMELINE_BYTES };
    if (place.namespace !== undefined) return readTimeline(agent, place, options);
    const [firstNamed] = app.namespaces;
    const elseIn = (namespace: string | undefined) => (error: unknown) => {
      if (error instanceof RefusedError) return readTimeline(agent, { ...place, namespace }, options);
      throw error;
    };
    const timeline = readTimeline(agent, { ...place, all_namespaces: true }, options).catch(elseIn(undefined));
    return firstNamed === undefined ? timeline : timeline.catch(elseIn(firstNamed));
  }

  async function listChanges(request: ApiRequest): Promise<void> {
    const place = request.query(changesQuery);
    const read = async (agent: Reader): Promise<Changes> => ({ at: now(), timeline: await timelineOf(agent, place) });
    sendJson(request.response, 200, await cached(changes, request, place, read));
  }

  function answerWithQuestion({ response, person }: ApiRequest, { text, question: id = '' }: CallResult): void {
    const question = team.question(id, person);
    if (!question) throw new HttpError(409, text);
    sendJson(response, 200, { question } satisfies Asked);
  }

  async function undo(request: ApiRequest): Promise<void> {
    const asked = await request.body(input.undoRequest);
    const result = await team.as(request.person, async (agent) => {
      const { tool, args } = await findUndo(agent, asked, signal);
      return agent.call(tool, args, { signal });
    });
    answerWithQuestion(request, result);
  }

  /** The entry is read again as the person who asks, so its fix is one that they could have been shown. */
  async function putBack(request: ApiRequest): Promise<void> {
    const { entry: id, ...place } = await request.body(putBackRequest);
    const result = await withCluster(request.person, async (agent) => {
      const { entries, omitted } = await timelineOf(agent, { ...place, since: WHOLE_HISTORY });
      const entry = entries.find((one) => one.id === id);
      if (!entry && omitted > 0) throw new HttpError(409, `That change is not among the latest ${entries.length}.`);
      if (!entry) throw new HttpError(409, 'That change is no longer known.');
      if (!entry.put_back) throw new HttpError(409, entry.no_put_back ?? 'That change has no old values to put back.');
      const calls = await fixCallsOf(agent);
      if (!calls) throw new HttpError(409, 'Putting it back is a cluster write, so it needs k8s.allow_writes.');
      const { tool, args } = calls.apply(entry.put_back);
      return agent.call(tool, args, { signal });
    });
    answerWithQuestion(request, result);
  }

  return [
    { method: 'GET', path: '/api/status', handle: status },
    { method: 'GET', path: '/api/findings', handle: listFindings },
    { method: 'GET', path: '/api/changes', handle: listChanges },
    { method: 'POST', path: '/api/changes/undo', handle: undo },
    { method: 'POST', path: '/api/changes/put-back', handle: putBack },
  ];
}
