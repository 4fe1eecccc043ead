import { expect, it, onTestFinished } from 'vitest';
import { crash, deployment, StandInCluster } from '../testing/stand-in-cluster.ts';
import { alert, PEOPLE, soon, startTestConsole } from '../testing/test-console.ts';

const IMPERSONATING = { team: { impersonate: ({ name }) => ({ user: name, groups: [] }) } };

/** Gathers a person's live events. */
async function listen(send, token) {
  const reader = (await send(token, '/api/events')).body.pipeThrough(new TextDecoderStream()).getReader();
  onTestFinished(() => reader.cancel().catch(() => {}));
  const heard = { text: '' };
  void (async () => {
    for (let part = await reader.read(); !part.done; part = await reader.read()) heard.text += part.value;
  })().catch(() => {});
  return heard;
}

it('lets a viewer read everything and do nothing, and a stranger neither', async () => {
  const { cluster, fire, expectIncident, send, team } = await startTestConsole();
  cluster.findings = [crash('web')];
  await fire(alert());
  const before = await expectIncident({ status: 'waiting', background: { runbook: {} } });
  const own = `/incidents/${before.id}`;
  const reads = [
    '/status',
    '/incidents',
    own,
    `${own}/report`,
    '/findings',
    '/changes',
    '/record',
    `/record/${before.conversations[0]}`,
  ];
  const writes = [
    '/incidents',
    '/changes/undo',
    '/changes/put-back',
    ...['diagnose', 'fix', 'undo', 'close'].map((word) => `${own}/${word}`),
  ];
  const statuses = async (token, paths, body) =>
    new Set(await Promise.all(paths.map(async (path) => (await send(token, `/api${path}`, body)).status)));

  expect(await statuses('guest', reads)).toEqual(new Set([200]));
  expect(await statuses('guest', writes, {})).toEqual(new Set([403]));
  expect(await statuses('lead', writes.slice(1))).toEqual(new Set([405]));
  expect(await statuses('nobody', [...reads, '/events'])).toEqual(new Set([401]));
  expect(await statuses('nobody', writes, {})).toEqual(new Set([401]));
  expect(await statuses('dev', [`${own}/close`], {})).toEqual(new Set([403]));
  expect(await expectIncident({})).toEqual(before);
  expect([cluster.writes, team.questions(PEOPLE.lead).length]).toEqual([[], 1]);
});

it.each([
  ['/incidents', { namespace: 'Shop/../x' }, '400.*namespace'],
  ['/incidents', { kind: 'Deployment' }, '400.*together'],
  ['/incidents', { tool: 'k8s_apply' }, '400.*tool'],
  ['/incidents/ID/fix', { finding: 'shop-web', fix: 'Delete it all' }, '409.*no such fix'],
  ['/incidents/ID/undo', { change: 'c9' }, '409.*no such change'],
  ['/changes/put-back', { entry: 'none' }, '409.*no longer known'],
  ['/incidents/0123456789ab', undefined, '404'],
  ['/record/nothing', undefined, '404'],
  ['/record?since=yesterdayish', undefined, '400.*since'],
])('refuses %s with %j', async (path, body, message) => {
  const { api } = await startTestConsole();
  const { id } = await api('/incidents', { namespace: 'shop' });
  await expect(api(path.replace('ID', id), body)).rejects.toThrow(new RegExp(message));
});

it('shares findings between open pages, and limits what one person can set going', async () => {
  const { cluster, api } = await startTestConsole({ limits: { requestsAMinute: 2 } });
  cluster.findings = [crash('web'), crash('db', 'data')];
  const [first] = await Promise.all(
    ['lead', 'dev', 'guest', 'lead'].map((token) => api('/findings', undefined, token)),
  );
  expect(first.namespaces.map(({ namespace }) => namespace)).toEqual(['shop', 'data']);
  expect(cluster.callsOf('k8s_diagnose')).toHaveLength(1);
  for (const name of ['a', 'b']) await api(`/findings?namespace=${name}`, undefined, 'sre');
  await expect(api('/findings?namespace=c', undefined, 'sre')).rejects.toThrow('429');
});

it('puts back an entry of the timeline by its ID, as the person', async () => {
  const { cluster, api } = await startTestConsole();
  const entry = { id: 'e1', time: '', type: 'edit', object: deployment('web'), summary: 'edited', diff: [] };
  cluster.entries = [
    { ...entry, put_back: crash('web').fixes[0] },
    { ...entry, id: 'e2', no_put_back: 'It is a Secret.' },
  ];
  const { question } = await api('/changes/put-back', { entry: 'e1', namespace: 'shop' }, 'dev');
  expect(question).toMatchObject({ state: 'waiting', caller: PEOPLE.dev, arguments: { action: 'patch', name: 'web' } });
  await expect(api('/changes/put-back', { entry: 'e2' })).rejects.toThrow('It is a Secret.');
});

it('shows another’s record, and the diffs in one’s own, only to approvers', async () => {
  const { cluster, api, send, expectIncident } = await startTestConsole();
  cluster.findings = [crash('ledger', 'bank')];
  const { id } = await api('/incidents', { namespace: 'bank' }, 'dev');
  await expectIncident({ status: 'waiting', background: { runbook: {} } });
  const path = `/record/${(await api(`/incidents/${id}`)).conversations[0]}`;
  expect((await send('guest', `/api${path}`)).status).toBe(404);

  const previewsFor = async (token) =>
    (await api(path, undefined, token)).entries.flatMap(({ preview }) => preview ?? []);
  const [preview] = await previewsFor('lead');
  expect(await previewsFor('dev')).toEqual([]);
  const found = (token) => api(`/record?text=${encodeURIComponent(preview)}`, undefined, token);
  expect([(await found('lead')).conversations.length, (await found('dev')).conversations.length]).toEqual([1, 0]);
});

it('under impersonation, shows nobody what was read as another person', async () => {
  const { cluster, api, send, fire, expectIncident } = await startTestConsole({
    ...IMPERSONATING,
    limits: { heartbeatMs: 20 },
  });
  const [guestHeard, devHeard] = await Promise.all([listen(send, 'guest'), listen(send, 'dev')]);
  cluster.findings = [crash('ledger', 'bank'), crash('other')];
  const { id } = await api('/incidents', { namespace: 'bank' }, 'dev');
  const { questions } = await expectIncident({ status: 'waiting', started_by: 'dev', background: { runbook: {} } });
  expect(new Set(cluster.calls.map(({ user }) => user))).toEqual(new Set(['dev']));
  const [conversation] = (await api(`/incidents/${id}`, undefined, 'dev')).conversations;

  for (const path of [`/incidents/${id}`, `/incidents/${id}/report`, `/record/${conversation}`])
    expect([(await send('guest', `/api${path}`)).status, (await send('dev', `/api${path}`)).status]).toEqual([
      404, 200,
    ]);
  for (const token of ['guest', 'lead'])
    expect((await api('/record?text=bank', undefined, token)).conversations).toEqual([]);
  expect((await api('/record?text=bank', undefined, 'dev')).conversations).toMatchObject([
    { id: conversation, caller: 'dev' },
  ]);

  await fire(alert());
  const shared = await expectIncident({ status: 'needs-person' });
  await api(`/incidents/${shared.id}/fix`, { finding: 'shop-other', fix: 'Mend other' }, 'dev');
  expect(await api('/incidents', undefined, 'guest')).toMatchObject([{ id: shared.id, questions: [] }]);
  expect((await api(`/incidents/${shared.id}`, undefined, 'guest')).attempts[0]).not.toHaveProperty('preview');
  await soon(
    () =>
      guestHeard.text.includes(shared.id) &&
      guestHeard.text.includes('"type":"heartbeat"') &&
      devHeard.text.includes(questions[0]),
  );
  expect([id, questions[0]].filter((hidden) => guestHeard.text.includes(hidden))).toEqual([]);

  for (const path of ['/findings', '/changes']) {
    for (const token of ['guest', 'sre']) await api(path, undefined, token);
  }
  const readers = cluster.calls.map(({ user }) => user).filter((user) => user === 'guest' || user === 'sre');
  expect(readers).toEqual(['guest', 'sre', 'guest', 'sre']);
});

it('limits one person’s live pages', async () => {
  const { send } = await startTestConsole({ limits: { streamsOfPerson: 1 } });
  await listen(send, 'guest');
  expect((await send('guest', '/api/events')).status).toBe(429);
});

it('keeps markup in an alert or a log line as text in the write-up', async () => {
  const { cluster, fire, expectIncident, send } = await startTestConsole();
  const markup = '<img src=x> [click](https://evil.test)\n# Heading\n```';
  cluster.findings = [crash('web', 'shop', { cause: markup, evidence: [markup] })];
  await fire(alert({ alertname: markup }, { annotations: { summary: markup } }));
  const { id } = await expectIncident({ status: 'waiting' });
  const report = await (await send('guest', `/api/incidents/${id}/report`)).text();
  const prose = report
    .replace(/^(`{3,})\w+\n[^]*?\n\1$/gm, '')
    .replace(/\\./g, '')
    .replace(/`[^`]*`/g, '');
  expect(report).toContain('evil.test');
  expect(prose).not.toMatch(/<img|evil\.test|^# Heading/m);
});

it('writes up the changes that bear on the cause, and says what it leaves out', async () => {
  const { cluster, fire, expectIncident, send } = await startTestConsole({ limits: { stormIncidents: 0 } });
  const entry = (type, object) => ({ id: '', time: '2025-01-01T09:00:00Z', type, object, summary: type, diff: [] });
  Object.assign(cluster, {
    isScoped: true,
    findings: [crash('web')],
    notChecked: [{ what: 'nodes', why: 'forbidden' }],
    entries: [
      entry('creation', deployment('web')),
      entry('edit', deployment('near')),
      entry('creation', deployment('unrelated')),
      entry('edit', { kind: 'ClusterRole', name: 'unrelated' }),
    ],
  });
  await fire(alert(), alert({ namespace: 'bank', deployment: undefined }));
  const { id } = await expectIncident({ status: 'waiting', background: { runbook: {} } });
  const report = await (await send('guest', `/api/incidents/${id}/report`)).text();
  expect(report).toMatch(/shop\/web creation\n.*shop\/near edit\n/);
  expect(report).not.toContain('unrelated');
  expect(report).toContain('No cause was found in shop, in bank for ErrorsHigh in bank.');
  expect(report).toContain('- ErrorsHigh in bank, firing');
  expect(report.trim().split('\n').slice(-5)).toEqual([
    '- Not checked: the rest of the cluster (it may not be read as a whole)',
    '- Not checked: nodes (forbidden)',
    '- The timeline has no changes of other namespaces than shop.',
    '- The timeline leaves out 2 creations and cluster-wide changes with no link to the cause.',
    '- In shop: Looked at: 1 logs. In bank: Looked at: 0 logs. In each namespace: Not looked at: traces.',
  ]);
});

it('shows the changes of a namespace in scope where the default one is not', async () => {
  const { cluster, api } = await startTestConsole({ app: { model: undefined, deny: [], namespaces: ['shop'] } });
  cluster.isScoped = true;
  expect((await api('/changes')).timeline.namespace).toBe('shop');
});

it.each([
  ['/changes/undo', { change: 'c1' }],
  ['/changes/put-back', { entry: 'e1' }],
  ['/changes', undefined],
  ['/findings', undefined],
])('says of %s that there is no cluster', async (path, body) => {
  const cluster = Object.assign(new StandInCluster(), { source: () => ({ name: 'none', start: async () => [] }) });
  const { api } = await startTestConsole({ cluster });
  await expect(api(path, body)).rejects.toThrow(/^409.*k8s\.enabled/);
});
