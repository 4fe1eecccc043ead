import {
  appendFileSync,
  cpSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { sumOf } from '@bowline/kit';
import { describe, expect, it } from 'vitest';
import { crash, deployment } from '../testing/stand-in-cluster.ts';
import { alert, ALERTS_TOKEN, newFolder, PEOPLE, resolved, soon, startTestConsole } from '../testing/test-console.ts';

const many = (count, labelsOf) => Array.from({ length: count }, (_, index) => alert(labelsOf(index)));
const firingIn = (incidents) => sumOf(incidents, ({ alerts_firing: count }) => count);
const settled = { status: expect.stringMatching(/waiting|needs-person/) };

describe('grouping', () => {
  it('joins repeats and alerts of one namespace, and closes once all have resolved', async () => {
    const { fire, list, cluster, expectIncident } = await startTestConsole();
    await fire(alert());
    await expectIncident(settled);
    await fire(alert(), alert({ alertname: 'Watchdog' }), resolved({ alertname: 'NeverSeen' }));
    expect([await list(), cluster.callsOf('k8s_diagnose').length]).toMatchObject([[{ alerts_firing: 1 }], 1]);
    await fire(alert({ alertname: 'Slow' }), resolved());
    expect(await list('')).toMatchObject([{ alerts_firing: 1, alerts_resolved: 1 }]);
    await fire(resolved({ alertname: 'Slow' }));
    expect(await list('')).toEqual([]);
  });

  it('lets a late alert join only an incident about the same workload', async () => {
    const { fire, list } = await startTestConsole({ limits: { joinMs: 0 } });
    await fire(alert(), alert({ deployment: undefined, pod: 'web-7d4b9c6f8-x2x7k' }), alert({ deployment: 'db' }));
    expect((await list()).map(({ alerts_firing: count }) => count).sort((a, b) => a - b)).toEqual([1, 2]);
  });

  it.each([
    ['namespaces', (index) => ({ namespace: `team-${index}` }), 6],
    ['nodes', (index) => ({ namespace: undefined, deployment: undefined, node: `node-${index}` }), 1],
    ['clusters', (index) => ({ cluster: `c${index}` }), 11],
  ])('makes a few incidents of a storm across 300 %s, and loses no alert', async (_, labelsOf, most) => {
    const first = await startTestConsole();
    const alerts = many(300, labelsOf);
    await Promise.all([0, 60, 120, 180, 240].map((start) => first.fire(...alerts.slice(start, start + 60))));
    await first.stop();
    const incidents = await (await startTestConsole({ stateFolder: first.stateFolder })).list();
    expect([incidents.length, firingIn(incidents)]).toEqual([most, 300]);
  });

  it('diagnoses a storm namespace by namespace where the scope forbids the whole cluster', async () => {
    const { cluster, fire, list, expectIncident, answer } = await startTestConsole({ limits: { stormIncidents: 0 } });
    Object.assign(cluster, { isScoped: true, findings: [crash('web', 'b')] });
    await fire(alert({ namespace: 'a' }), alert({ namespace: 'b' }));
    await answer(true);
    await fire(resolved({ namespace: 'a' }));
    await expectIncident({ status: 'fixed', diagnosis: { not_checked: [{ what: 'the rest of the cluster' }] } });
    expect(await list()).toHaveLength(1);
  });

  it('joins the alerts of two namespaces that have one cause', async () => {
    const { cluster, fire, list, team } = await startTestConsole();
    cluster.findings = [crash('db', 'data', { affected: [deployment('web'), deployment('web', 'bank')] })];
    await fire(alert(), alert({ namespace: 'bank' }));
    await soon(async () => expect(await list('')).toMatchObject([{ alerts_firing: 2, status: 'waiting' }]));
    expect(team.questions(PEOPLE.lead)).toHaveLength(1);
    await soon(async () => firingIn(await list()) === 2);
    await fire(resolved(), resolved({ namespace: 'bank' }));
    expect(await list('')).toEqual([]);
    await fire(alert(), alert({ namespace: 'bank' }));
    await soon(async () => expect(await list('')).toMatchObject([{ alerts_firing: 2, status: 'waiting' }]));
  });

  it('keeps closed what a person has closed, until the alert fires anew', async () => {
    const { fire, list, api } = await startTestConsole();
    await fire(alert());
    await api(`/incidents/${(await list())[0].id}/close`, { reason: 'Known.' });
    await fire(alert());
    expect(await list('')).toEqual([]);
    await fire(resolved(), alert());
    expect([(await list('')).length, (await list()).length]).toEqual([1, 2]);
  });

  it('ignores the late end of an earlier firing', async () => {
    const { fire, list } = await startTestConsole();
    const end = alert({}, { status: 'resolved', startsAt: '2025-01-01T09:00:00Z', endsAt: '2025-01-01T09:05:00Z' });
    await fire(
      alert({}, { startsAt: '2025-01-01T09:00:00Z' }),
      end,
      alert({}, { startsAt: '2025-01-01T09:10:00Z' }),
      end,
    );
    expect(await list('')).toMatchObject([{ alerts_firing: 1 }]);
  });

  it('closes an incident that it has heard nothing of, without saying that it resolved', async () => {
    const { fire, expectIncident } = await startTestConsole({ limits: { silenceMs: 50 } });
    await fire(alert());
    const { events } = await expectIncident({ status: 'closed', alerts_firing: 1 });
    expect(events.find(({ kind }) => kind === 'closed').text).toContain('is not known');
  });
});

describe('which finding is the cause', () => {
  const bare = { deployment: undefined };
  const WARNING = { severity: 'warning', rule: 'budget-blocks' };
  it.each([
    ['its own workload', {}, crash('web'), 'object'],
    ['what its workload calls', {}, crash('db', 'shop', { affected: [deployment('web')] }), 'object'],
    ['a pod that has been replaced', { ...bare, pod: 'web-7d4b9c6f8-x2x7k' }, crash('web'), 'object'],
    ['a Service of that name', { ...bare, service: 'web' }, crash('web'), 'object'],
    ['a scrape through an exporter', { namespace: 'monitoring', exported_namespace: 'shop' }, crash('web'), 'object'],
    ['only a namespace', { ...bare, job: 'kube-state-metrics' }, crash('web'), 'namespace'],
    ['a job that is no object', { ...bare, job: 'frontends' }, crash('web'), 'namespace'],
    ['a job that is a healthy Service', { ...bare, job: 'healthy' }, crash('web'), undefined],
    ['another workload', {}, crash('reports'), undefined],
    ['a pod of a like name', { ...bare, pod: 'web-worker-7d4b9c6f8-x2x7k' }, crash('web'), undefined],
    ['another topic', { alertname: 'CertificateExpires' }, crash('web'), undefined],
    ['a mere warning', {}, crash('web', 'shop', WARNING), undefined],
    ['no namespace', { ...bare, namespace: undefined }, crash('web'), undefined],
  ])('an alert and a finding with %s', async (_, labels, finding, link) => {
    const { cluster, fire, expectIncident } = await startTestConsole();
    Object.assign(cluster, { findings: [finding], services: ['healthy'] });
    await fire(alert(labels));
    const { causes, questions, headline } = await expectIncident(settled);
    expect([causes[0]?.link, questions.length]).toEqual([link, link ? 1 : 0]);
    expect(headline.startsWith('No cause was found')).toBe(!link);
  });

  it.each([
    ['a context', {}, 'prod', 'prod', 'waiting'],
    ['one that the config maps', { contexts: { eu: 'prod' } }, 'eu', 'prod', 'waiting'],
    ['no context', {}, 'eu', undefined, 'waiting'],
    ['none that the config knows', { contexts: { us: 'prod' } }, 'eu', undefined, 'needs-person'],
  ])('a label that names a cluster which is %s', async (_, config, label, context, status) => {
    const { cluster, fire, expectIncident } = await startTestConsole({ config });
    Object.assign(cluster, { findings: [crash('web')], contexts: ['lab', 'prod'] });
    await fire(alert({ cluster: label }));
    const { scope, events, unknown_cluster: assumed } = await expectIncident({ status });
    expect(scope.context).toBe(context);
    expect(assumed).toBe(context === undefined && status === 'waiting' ? label : undefined);
    expect(events.some(({ text }) => text.includes('is no context'))).toBe(context === undefined);
  });
});

describe('the webhook', () => {
  it('takes only the alerts’ token, which opens nothing else', async () => {
    const { send } = await startTestConsole();
    const replies = [
      send('lead', '/alerts', { alerts: [] }),
      send(ALERTS_TOKEN, '/api/incidents'),
      send(ALERTS_TOKEN, '/alerts'),
    ];
    expect((await Promise.all(replies)).map(({ status }) => status)).toEqual([401, 401, 405]);
  });

  it('names what is wrong with a body, and answers 503 to what may pass', async () => {
    const { send, list } = await startTestConsole({
      limits: { webhookBytes: 2000, webhooksAMinute: 3, openAlerts: 2 },
    });
    const post = (body) => send(ALERTS_TOKEN, '/alerts', body);
    expect(await (await post({ alerts: [{ labels: 7 }] })).text()).toContain('alerts.0.labels');
    expect((await post({ alerts: many(100, () => ({})) })).status).toBe(413);
    expect((await post({ alerts: many(3, (index) => ({ pod: `p${index}` })) })).status).toBe(503);
    expect([(await post({ alerts: [] })).status, firingIn(await list())]).toEqual([503, 2]);
  });

  it('passes on no odd label as an argument, stores no secret, and follows no link', async () => {
    const { cluster, fire, expectIncident, stateFolder, stop } = await startTestConsole();
    const annotations = {
      summary: `cannot reach postgres://shop:hunter2secret@db, with ${ALERTS_TOKEN}`,
      runbook_url: 'javascript:alert(1)',
    };
    const generatorURL = `http://prometheus.invalid/graph?g0.expr=${encodeURIComponent('rate(errors[5m]) > 0.5')}`;
    await fire(
      alert(
        { namespace: '../kube-system', cluster: '--as=admin', api_key: 'Zx81kQp0aa77Lm' },
        { annotations, generatorURL },
      ),
    );
    const { alerts, background } = await expectIncident({ background: { runbook: {} } });
    expect(alerts[0]).not.toHaveProperty('runbook_url');
    expect(background.charts.value).toMatchObject([
      { title: 'ErrorsHigh: rate(errors[5m])', series: [{ limit: 0.5 }] },
    ]);
    expect(JSON.stringify(cluster.calls)).not.toMatch(/kube-system|admin/);
    await stop();
    const [file] = readdirSync(join(stateFolder, 'incidents'));
    expect(readFileSync(join(stateFolder, 'incidents', file), 'utf8')).not.toMatch(/hunter2|Zx81|token-of-the/);
  });

  it('is not held up by a diagnosis, and says what Alertmanager left out', async () => {
    const { cluster, send, expectIncident } = await startTestConsole();
    let release;
    cluster.hook = () => release ?? new Promise((resolve) => (release = resolve));
    expect((await send(ALERTS_TOKEN, '/alerts', { alerts: [alert()], truncatedAlerts: 40 })).status).toBe(200);
    const { events } = await expectIncident({ status: 'diagnosing' });
    expect(events.at(-1).text).toContain('left 40 alerts out');
    (await soon(() => release ?? false))();
  });
});

describe('on disk', () => {
  it('answers 503 while it cannot write, also to a repeat, and loses nothing once it can', async () => {
    const { stateFolder, send, fire, api, expectIncident, stop, cluster } = await startTestConsole();
    const folder = join(stateFolder, 'incidents');
    cluster.findings = [crash('web')];
    renameSync(folder, `${folder}.away`);
    writeFileSync(folder, '');
    for (const _ of [1, 2]) expect((await send(ALERTS_TOKEN, '/alerts', { alerts: [alert()] })).status).toBe(503);
    expect((await api('/status')).fault).toContain('cannot be stored');
    rmSync(folder);
    await fire(alert());
    await expectIncident({ status: 'waiting' });
    await stop();
    expect(await (await startTestConsole({ stateFolder })).list()).toMatchObject([
      { alerts_firing: 1, status: 'waiting' },
    ]);
  });

  it('does not grow with repeats', async () => {
    const { stateFolder, fire, expectIncident } = await startTestConsole();
    await fire(alert());
    const { id } = await expectIncident({ background: { runbook: {} } });
    for (let count = 0; count < 250; count++) await fire(alert());
    expect(statSync(join(stateFolder, 'incidents', `${id}.jsonl`)).size).toBeLessThan(40_000);
  });

  it('forgets the closed incidents past the limit', async () => {
    const { stateFolder, fire } = await startTestConsole({ limits: { keptIncidents: 1 } });
    await fire(...['a', 'b', 'c'].map((namespace) => alert({ namespace })));
    await fire(resolved({ namespace: 'a' }), resolved({ namespace: 'b' }));
    await soon(() => expect(readdirSync(join(stateFolder, 'incidents'))).toHaveLength(2));
  });

  it('refuses a second console on the same folder', async ({ skip }) => {
    skip(process.platform !== 'linux');
    const { stateFolder } = await startTestConsole();
    await expect(startTestConsole({ stateFolder })).rejects.toThrow('Another console');
  });

  it('opens version 1, past a torn last line, and leaves alone what it cannot read', async () => {
    const stateFolder = newFolder();
    cpSync(join(import.meta.dirname, '../samples/format-1'), stateFolder, { recursive: true });
    const folder = join(stateFolder, 'incidents');
    appendFileSync(join(folder, readdirSync(folder)[0]), '{"alerts":[{"finger');
    writeFileSync(join(folder, 'aaaaaaaaaaaa.jsonl'), '{"version": 2}\n');
    const limits = { keptMs: Infinity, silenceMs: Infinity };
    const { expectIncident, warnings, list } = await startTestConsole({ stateFolder, limits });
    await expectIncident({
      alerts: [
        { name: 'ErrorsHigh', status: 'firing' },
        { name: 'Slow', status: 'resolved' },
      ],
      causes: [{ finding: { cause: 'web crashes' } }],
      attempts: [{ state: 'fixed', approver: 'lead', change: 'c1' }],
      background: { charts: { value: [{ title: 'web: CPU' }] } },
    });
    expect([warnings, (await list()).length]).toEqual([[expect.stringContaining('a later release')], 1]);
    expect(readdirSync(folder)).toContain('aaaaaaaaaaaa.jsonl');
  });
});
