// A console in this process, on a real team and a real state folder, with short periods.
import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { openTeam, type TeamOptions } from '@bowline/agent';
import { Redactor, type Caller } from '@bowline/kit';
import { bearerToken, HttpError, sendError, type Exchange } from '@bowline/kit/serve';
import { eventually } from '@bowline/lab';
import { expect, onTestFinished } from 'vitest';
import type { Incident, IncidentSummary } from '../api/types.ts';
import { consoleSchema } from '../config.ts';
import { openConsole, type ConsoleOptions } from '../console.ts';
import { targetsOf } from '../notify/notifier.ts';
import { StandInCluster } from './stand-in-cluster.ts';

export const ALERTS_TOKEN = 'the-token-of-the-alerts';
/** Each one's token is their name. */
export const PEOPLE = {
  lead: { name: 'lead', role: 'approver' },
  sre: { name: 'sre', role: 'approver' },
  dev: { name: 'dev', role: 'caller' },
  guest: { name: 'guest', role: 'viewer' },
} satisfies Record<string, Caller>;

const QUICK = {
  diagnosisGapMs: 10,
  diagnosisRetriesMs: [],
  settleMs: 0,
  retryMs: 30,
  noticeGapMs: 1,
  noticeRetriesMs: [1, 1],
};

export const newFolder = (): string => mkdtempSync(join(homedir(), 'state-'));
export const soon = <Result>(check: () => Result | Promise<Result>): Promise<Result> =>
  eventually(check, { intervalMs: 10, timeoutMs: 60_000 });

/** An alert of the Deployment `web` in `shop`, unless the labels say otherwise. */
export function alert(labels: Record<string, string | undefined> = {}, more: object = {}): object {
  const usual = { alertname: 'ErrorsHigh', severity: 'critical', namespace: 'shop', deployment: 'web' };
  return {
    status: 'firing',
    labels: { ...usual, ...labels },
    annotations: {},
    endsAt: '0001-01-01T00:00:00Z',
    ...more,
  };
}

export const resolved = (labels: Record<string, string | undefined> = {}): object =>
  alert(labels, { status: 'resolved' });

interface TestOptions extends Partial<Pick<ConsoleOptions, 'stateFolder' | 'limits' | 'app'>> {
  cluster?: StandInCluster;
  config?: object;
  team?: TeamOptions;
  notifyUrl?: string;
}

async function identify({ request }: Exchange): Promise<{ caller: Caller }> {
  const caller = Object.values(PEOPLE).find(({ name }) => name === bearerToken(request));
  if (!caller) throw new HttpError(401, 'Who is this?');
  return { caller };
}

export async function startTestConsole(options: TestOptions = {}) {
  const { cluster = new StandInCluster(), stateFolder = newFolder(), notifyUrl } = options;
  const warnings: string[] = [];
  const sources = [cluster.source(), ...(options.team?.sources ?? [])];
  const team = await openTeam({
    stateDirectory: stateFolder,
    questionMinutes: 60,
    loopTools: false,
    ...options.team,
    sources,
  });
  const opened = await openConsole({
    team,
    stateFolder,
    config: consoleSchema.parse(options.config ?? {}),
    app: options.app ?? { model: undefined, deny: [], namespaces: [] },
    alertsToken: ALERTS_TOKEN,
    notify: notifyUrl === undefined ? [] : targetsOf([{ url_env: 'HOOK' }], { HOOK: notifyUrl }),
    redactor: new Redactor([ALERTS_TOKEN]),
    identify,
    mayStillAsk: () => true,
    origin: () => 'https://bowline.test',
    warn: (message) => warnings.push(message),
    limits: { ...QUICK, ...options.limits },
  });
  async function serve(exchange: Exchange): Promise<void> {
    for (const endpoint of opened.endpoints) {
      if (await endpoint(exchange)) return;
    }
    throw new HttpError(404, 'No such route.');
  }
  const server = createServer((request, response) => {
    const url = new URL(request.url ?? '', 'http://localhost');
    serve({ url, request, response }).catch((error: unknown) => sendError(response, error));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  opened.start();

  let stopped: Promise<void> | undefined;
  function stop(): Promise<void> {
    server.close().closeAllConnections();
    stopped ??= opened.close().then(() => team.close());
    return stopped;
  }
  onTestFinished(stop);

  /** A GET or, with a body, a POST. */
  function send(token: string, path: string, body?: unknown): Promise<Response> {
    const headers = { authorization: `Bearer ${token}` };
    return fetch(origin + path, { method: body === undefined ? 'GET' : 'POST', headers, body: JSON.stringify(body) });
  }
  async function api<Value>(path: string, body?: unknown, token = 'lead'): Promise<Value> {
    const reply = await send(token, `/api${path}`, body);
    if (!reply.ok) throw new Error(`${reply.status} ${await reply.text()}`);
    return (await reply.json()) as Value;
  }
  async function fire(...alerts: object[]): Promise<void> {
    expect((await send(ALERTS_TOKEN, '/alerts', { version: '4', alerts })).status).toBe(200);
  }
  const list = (query = '?all'): Promise<IncidentSummary[]> => api(`/incidents${query}`);

  /** Waits until this incident, or else the newest, has these fields. */
  function expectIncident(fields: object, id?: string): Promise<Incident> {
    return soon(async () => {
      const incident = await api<Incident>(`/incidents/${id ?? (await list())[0]?.id}`);
      expect(incident).toMatchObject(fields);
      return incident;
    });
  }
  /** Answers the newest incident's question, once it has one. */
  async function answer(approved: boolean, reason?: string): Promise<void> {
    const [id = ''] = (await expectIncident({ status: 'waiting' })).questions;
    await team.answer(id, PEOPLE.lead, { approved, reason, route: 'console' });
    await team.outcome(id, PEOPLE.lead, new AbortController().signal);
  }
  return { cluster, team, stateFolder, warnings, stop, send, api, fire, list, expectIncident, answer };
}
