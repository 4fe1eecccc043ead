import { cpSync } from 'node:fs';
import { expect, it } from 'vitest';
import { crash, deployment, StandInCluster } from '../testing/stand-in-cluster.ts';
import { alert, newFolder, PEOPLE, resolved, soon, startTestConsole } from '../testing/test-console.ts';

async function alerted(findings = [crash('web')], options = {}) {
  const served = await startTestConsole(options);
  served.cluster.findings = findings;
  await served.fire(alert());
  return served;
}

/** Holds up each call of this tool, until the function that it gives is called. */
function holdUp(cluster, held) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  cluster.hook = (tool) => (tool === held ? released : undefined);
  return release;
}

it('goes from an alert to a waiting fix, a checked fix, and a closed incident with its write-up', async () => {
  const { cluster, expectIncident, answer, fire, send, api } = await alerted([crash('other'), crash('web')]);
  const waiting = await expectIncident({ status: 'waiting', background: { runbook: {} } });
  expect(waiting).toMatchObject({
    title: 'ErrorsHigh in shop',
    headline: 'Deployment shop/web: web crashes',
    diagnosis: { unrelated: [{ id: 'shop-other' }] },
    attempts: [{ summary: 'Mend web', state: 'waiting', offers_undo: false }],
    background: { logs: { value: [{ text: 'error ×3 in web' }] }, charts: { value: [{ title: 'web: CPU' }] } },
  });
  expect(cluster.calls.slice(0, 2).map(({ tool }) => tool)).toEqual(['k8s_diagnose', 'plan']);
  expect(cluster.writes).toEqual([]);

  await answer(true);
  await expectIncident({
    status: 'fixed',
    attempts: [{ state: 'fixed', approver: 'lead', change: 'c1', offers_undo: true }],
  });
  await fire(resolved());
  const { id, conversations, events } = await expectIncident({ status: 'closed', alerts_resolved: 1 });
  expect(events.map(({ kind }) => kind).filter((kind) => kind !== 'alert')).toEqual([
    'opened',
    'diagnosis',
    'question',
    'answer',
    'change',
    'check',
    'closed',
  ]);
  expect(cluster.writes).toHaveLength(1);
  const report = await (await send('guest', `/api/incidents/${id}/report`)).text();
  expect(report).toMatch(/## Timeline \(UTC\)[^]*lead said yes[^]*Fixed: Deployment shop\/web/);
  const { entries, verification } = await api(`/record/${conversations[0]}`);
  expect(entries).toContainEqual(expect.objectContaining({ outcome: 'approved', approver: 'lead' }));
  expect(verification.problems).toEqual([]);
});

it('keeps a no with its reason, and asks again only for a person, also after the alert has flapped', async () => {
  const { expectIncident, answer, fire, api, team } = await alerted();
  await answer(false, 'Not during the sale.');
  const { id, events } = await expectIncident({ status: 'needs-person', attempts: [{ state: 'refused' }] });
  expect(events.at(-1).text).toMatch(/^lead said no.*Not during the sale/);
  await fire(resolved());
  await fire(alert(), alert({ alertname: 'Other' }));
  await expectIncident({ id, status: 'needs-person', alerts_firing: 2, attempts: [{ state: 'refused' }] });

  const ask = () => api(`/incidents/${id}/fix`, { finding: 'shop-web', fix: 'Mend web' }, 'dev');
  const [first, second] = await Promise.all([ask(), ask()]);
  expect(first.question).toMatchObject({ id: second.question.id, state: 'waiting', caller: PEOPLE.dev });
  expect(team.questions(PEOPLE.lead)).toHaveLength(2);
});

it('leaves an expired question to a person', async () => {
  const { cluster, expectIncident } = await alerted(undefined, { team: { questionMinutes: 0.001 } });
  await expectIncident({ status: 'needs-person', attempts: [{ state: 'expired' }] });
  expect([cluster.callsOf('plan').length, cluster.writes]).toEqual([1, []]);
});

it('follows a question whose diff has changed, and applies nothing until the new one has its yes', async () => {
  const { cluster, expectIncident, answer } = await alerted();
  const before = await expectIncident({ status: 'waiting' });
  cluster.version++;
  await answer(true);
  const after = await expectIncident({
    status: 'waiting',
    attempts: [{ preview: expect.stringContaining('version 2') }],
  });
  expect([after.questions[0] === before.questions[0], cluster.writes]).toEqual([false, []]);
  await answer(true);
  await expectIncident({ status: 'fixed' });
});

it('offers the fix that the first one leads to, and says Fixed only after that', async () => {
  const edited = crash('settings', 'shop', { affected: [deployment('web')], error_interval: 0 });
  const { cluster, expectIncident, answer } = await alerted([edited]);
  cluster.afterFix = () =>
    cluster.writes.length === 1 ? [crash('web', 'shop', { rule: 'stale-value', error_interval: 0 })] : [];
  await answer(true);
  await expectIncident({ attempts: [{ state: 'not-fixed' }, { summary: 'Mend web', state: 'waiting' }] });
  await answer(true);
  await expectIncident({ status: 'fixed', attempts: [{ state: 'not-fixed' }, { state: 'fixed' }] });
  expect(cluster.writes.map(({ name }) => name)).toEqual(['settings', 'web']);
});

it('asks again when what it has fixed is broken anew, even if no resolved came in between', async () => {
  const { cluster, expectIncident, answer, fire } = await startTestConsole();
  for (const startsAt of ['2025-01-01T09:00:00Z', '2025-01-01T10:00:00Z']) {
    cluster.findings = [crash('web')];
    await fire(alert({}, { startsAt }));
    await answer(true);
    await expectIncident({ status: 'fixed' });
  }
  expect(cluster.writes).toHaveLength(2);
});

it('asks to undo a fix that did not help, and does not offer that fix again', async () => {
  const { cluster, expectIncident, answer } = await alerted();
  cluster.afterFix = () => cluster.findings;
  await answer(true);
  await expectIncident({
    attempts: [
      { state: 'not-fixed', detail: 'web crashes' },
      { kind: 'undo', state: 'waiting' },
    ],
  });
  await answer(true);
  await expectIncident({
    status: 'needs-person',
    attempts: [{ is_undone: true, offers_undo: false }, { state: 'done' }],
  });
  expect(cluster.writes.map(({ action }) => action)).toEqual(['patch', 'undo']);
});

it.each(['/incidents/ID/undo', '/changes/undo'])(
  'takes Fixed back after an undo by %s, asked as the person',
  async (path) => {
    const { expectIncident, answer, api, team } = await alerted(undefined, { team: { secondApprover: ['lab'] } });
    await answer(true);
    const { id } = await expectIncident({ status: 'fixed' });
    const { question } = await api(path.replace('ID', id), { change: 'c1' });
    const yes = { approved: true, route: 'console' };
    await expect(team.answer(question.id, PEOPLE.lead, yes)).rejects.toThrow('second person');
    await team.answer(question.id, PEOPLE.sre, yes);
    const { attempts } = await expectIncident({ status: 'needs-person', headline: 'Deployment shop/web: web crashes' });
    expect(attempts.filter(({ kind }) => kind === 'fix')).toMatchObject([{ is_undone: true }]);
  },
);

it('does not say Fixed if the check itself fails', async () => {
  const { cluster, expectIncident, answer } = await alerted();
  await expectIncident({ status: 'waiting' });
  cluster.hook = (tool) => (tool === 'k8s_diagnose' ? Promise.reject(new Error('The API server is down.')) : undefined);
  await answer(true);
  await expectIncident({ status: 'needs-person', attempts: [{ state: 'unconfirmed' }] });
  expect(cluster.writes).toHaveLength(1);
});

it('withdraws the question when the alert resolves, and asks anew when it fires again', async () => {
  const { expectIncident, fire, team } = await alerted();
  const { id } = await expectIncident({ status: 'waiting' });
  await fire(resolved());
  await expectIncident({ status: 'closed', attempts: [{ state: 'withdrawn' }] });
  await fire(alert());
  await expectIncident({ id, alerts: [{ times_fired: 2 }], attempts: [{ state: 'withdrawn' }, { state: 'waiting' }] });
  expect(team.questions(PEOPLE.lead).map(({ state }) => state)).toEqual(['withdrawn', 'waiting']);
});

it('withdraws a fix that was still being planned when the alert resolved', async () => {
  const { cluster, expectIncident, fire, team } = await startTestConsole();
  cluster.findings = [crash('web')];
  const release = holdUp(cluster, 'plan');
  await fire(alert());
  await soon(() => cluster.callsOf('plan').length > 0);
  await fire(resolved());
  release();
  await expectIncident({ status: 'closed', attempts: [{ state: 'withdrawn' }] });
  expect(team.questions(PEOPLE.lead)).toMatchObject([{ state: 'withdrawn' }]);
});

it('withdraws a fix whose cause has gone', async () => {
  const { cluster, expectIncident, api } = await alerted();
  const { id } = await expectIncident({ status: 'waiting' });
  cluster.findings = [];
  await api(`/incidents/${id}/diagnose`, {});
  await expectIncident({
    status: 'needs-person',
    headline: expect.stringMatching(/^No longer found/),
    attempts: [{ state: 'withdrawn' }],
  });
});

it('finishes a check that is under way when the incident closes', async () => {
  const { cluster, expectIncident, answer, fire } = await alerted();
  const release = holdUp(cluster, 'k8s_wait');
  await answer(true);
  await fire(resolved());
  await expectIncident({ status: 'closed', attempts: [{ state: 'checking' }] });
  release();
  await expectIncident({ status: 'closed', attempts: [{ state: 'fixed' }] });
  expect(cluster.callsOf('k8s_wait').map((args) => args.for)).toEqual(['rollout', 'stable']);
});

it('looks again if the diagnosis failed or found nothing', async () => {
  const { cluster, expectIncident, fire } = await startTestConsole({ limits: { diagnosisRetriesMs: [20, 20] } });
  cluster.hook = (tool, phase) => {
    const count = cluster.callsOf('k8s_diagnose').length;
    if (count === 1) throw new Error('The API server is down.');
    if (count === 2 && phase === 'after') cluster.findings = [crash('web')];
  };
  await fire(alert());
  const { events } = await expectIncident({ status: 'waiting' });
  expect(events.filter(({ kind }) => kind === 'diagnosis').map(({ text }) => text)).toEqual([
    'The diagnosis failed. The API server is down.',
    'No cause was found in shop.',
    'Found: Deployment shop/web: web crashes',
  ]);
});

it('says why a fix is not asked for', async () => {
  const { expectIncident } = await alerted(undefined, { team: { permissions: { deny: ['k8s_apply'] } } });
  await expectIncident({ status: 'needs-person', attempts: [], no_fix_reason: expect.stringContaining('k8s_apply') });
});

it('goes on from the state folder as a crash at any step would leave it, and runs nothing twice', async () => {
  const { cluster, team, stateFolder, fire, answer, expectIncident, stop } = await startTestConsole();
  const crashes = [];
  function noteCrash() {
    const folder = newFolder();
    cpSync(stateFolder, folder, { recursive: true, filter: (path) => !path.endsWith('.tmp') });
    crashes.push({ folder, findings: cluster.findings, writes: [...cluster.writes] });
  }
  cluster.findings = [crash('web')];
  cluster.hook = (tool) => (['k8s_diagnose', 'plan', 'k8s_apply', 'k8s_wait'].includes(tool) ? noteCrash() : undefined);
  team.subscribe(noteCrash);
  await fire(alert());
  await answer(true);
  await expectIncident({ status: 'fixed' });
  await stop();

  const endings = new Set();
  for (const { folder, findings, writes } of crashes) {
    const later = Object.assign(new StandInCluster(), { findings });
    later.writes.push(...writes);
    const next = await startTestConsole({ stateFolder: folder, cluster: later });
    // If the crash came before the webhook was answered, Alertmanager sends it again.
    await next.fire(alert());
    const settled = await next.expectIncident({ status: expect.stringMatching(/waiting|fixed|needs-person/) });
    if (settled.status === 'waiting') await next.answer(true);
    const { attempts } = await next.expectIncident({ status: expect.stringMatching(/fixed|needs-person/) });
    endings.add(attempts.map(({ state }) => state).join());
    expect(later.writes.length).toBeLessThanOrEqual(1);
    expect([next.team.questions(PEOPLE.lead).length, (await next.list()).length]).toEqual([1, 1]);
    await next.stop();
  }
  expect(endings).toEqual(new Set(['fixed', 'interrupted']));
});

it.each([
  ['another alert', { deployment: 'other' }, {}],
  ['a new firing of the same alert', {}, { startsAt: '2025-01-01T10:00:00Z' }],
])('does not stay fixed beside %s, which nothing explains', async (_, labels, more) => {
  const { cluster, expectIncident, answer, fire } = await startTestConsole();
  cluster.findings = [crash('web')];
  await fire(alert({}, { startsAt: '2025-01-01T09:00:00Z' }));
  await answer(true);
  await expectIncident({ status: 'fixed' });
  await fire(alert(labels, more));
  const { headline, unexplained } = await expectIncident({ status: 'needs-person' });
  expect(headline).toMatch(/^No cause was found in shop for ErrorsHigh on Deployment shop\//);
  expect(unexplained).toBe(headline);
});

it('looks again for the cause of an alert that joined an incident which has one', async () => {
  const { cluster, expectIncident, fire } = await alerted(undefined, { limits: { diagnosisRetriesMs: [20] } });
  await expectIncident({ status: 'waiting' });
  cluster.hook = (tool, phase) => {
    if (tool === 'k8s_diagnose' && phase === 'after') cluster.findings = [crash('web'), crash('other')];
  };
  await fire(alert({ deployment: 'other' }));
  const incident = await expectIncident({
    attempts: [{ summary: 'Mend web' }, { summary: 'Mend other', state: 'waiting' }],
  });
  expect(incident).not.toHaveProperty('unexplained');
});

it('looks again while the alert of a fixed incident still fires', async () => {
  const { cluster, expectIncident, answer } = await alerted(undefined, { limits: { diagnosisRetriesMs: [20] } });
  await expectIncident({ status: 'waiting' });
  cluster.hook = (tool, phase) => {
    if (tool === 'k8s_diagnose' && phase === 'after') cluster.findings = [crash('web')];
  };
  await answer(true);
  await expectIncident({ status: 'waiting', attempts: [{ state: 'fixed' }, { state: 'waiting' }] });
  expect(cluster.writes).toHaveLength(1);
});

it('never has a cluster that is no context in its scope, where other steps would read it', async () => {
  const { cluster, expectIncident, fire, list } = await startTestConsole();
  const contexts = new Set();
  cluster.hook = async () => void contexts.add((await list())[0].scope.context);
  await fire(alert({ cluster: 'elsewhere' }));
  await expectIncident({ status: 'needs-person' });
  expect(contexts).toEqual(new Set([undefined]));
});
