// The built program on a real cluster. The console's own tests cover its logic, and those in Chromium its page.
import { apply, busybox, describeNode, eventually, freshNamespace, kubectl, lab } from '@bowline/lab/testing';
import { expect, it, onTestFinished } from 'vitest';
import { sharedBowline } from '../testing/shared-bowline.ts';

const TOKENS = { LEAD: 'the-token-of-the-team-lead', ALERTS: 'the-token-of-the-alertmanager' };

/** A Ready Deployment that logs errors unless a variable from a ConfigMap is right. */
async function deployWeb(namespace) {
  const calls = 'while sleep 1; do [ "$MODE" = fast ] && echo ok || echo "ERROR unknown mode $MODE"; done';
  const labels = { app: 'web' };
  const readinessProbe = { exec: { command: ['true'] }, periodSeconds: 1, timeoutSeconds: 5, failureThreshold: 1 };
  const pod = busybox(calls, { envFrom: [{ configMapRef: { name: 'settings' } }], readinessProbe });
  const spec = { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: pod } };
  await apply(
    [
      { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'settings' }, data: { MODE: 'fast' } },
      { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'web' }, spec },
    ],
    namespace,
  );
  await kubectl(['rollout', 'status', '-n', namespace, 'deploy/web', '--timeout=200s']);
}

describeNode('bowline console', () => {
  it('puts a ConfigMap back and restarts its pods, each after a yes, and is killed between the steps', async () => {
    const namespace = await freshNamespace('console');
    await deployWeb(namespace);
    const k8s = {
      enabled: true,
      kubeconfig: lab.kubeconfig,
      namespace,
      allow_writes: true,
      scope: { namespaces: [namespace] },
    };
    const team = { users: [{ name: 'lead', token_env: 'LEAD', role: 'approver' }] };
    const bowline = sharedBowline({ k8s, team, console: { alerts_token_env: 'ALERTS' }, extensions: [] }, TOKENS);
    let server = await bowline.start('console');
    onTestFinished(() => void server.child.kill('SIGKILL'));
    async function killAndStart() {
      server.child.kill('SIGKILL');
      await server.stop();
      server = await bowline.start('console');
    }
    async function send(path, body, token = TOKENS.LEAD) {
      const init = {
        method: body ? 'POST' : 'GET',
        headers: { authorization: `Bearer ${token}` },
        body: JSON.stringify(body),
      };
      return (await fetch(server.url + path, init)).json();
    }
    const labels = { alertname: 'ErrorsHigh', namespace, deployment: 'web' };
    const alert = (status) => send('/alerts', { alerts: [{ status, labels }] }, TOKENS.ALERTS);
    const mode = () => kubectl(['get', 'cm', 'settings', '-n', namespace, '-o', 'jsonpath={.data.MODE}']);

    await eventually(async () => expect((await send('/api/changes')).timeline).toHaveProperty('remembers_since'));
    await kubectl(['patch', 'cm', 'settings', '-n', namespace, '-p', '{"data": {"MODE": "fats"}}']);
    await kubectl(['delete', 'pod', '-n', namespace, '-l', 'app=web']);
    await eventually(async () =>
      expect(await kubectl(['logs', '-n', namespace, 'deploy/web'])).toMatch(/(ERROR[^]*){3}/),
    );
    await alert('firing');
    await killAndStart();

    const [{ id }] = await send('/api/incidents');
    const until = (fields) =>
      eventually(async () => {
        const incident = await send(`/api/incidents/${id}`);
        expect(incident).toMatchObject(fields);
        return incident;
      });
    const asked = await until({ status: 'waiting', background: { changes: { value: {} }, logs: { value: [{}] } } });
    expect(asked.headline).toContain(`ConfigMap ${namespace}/settings`);
    expect(asked.attempts[0].preview).toMatch(/- .*fats[^]*\+ .*fast/);
    await killAndStart();
    expect(await mode()).toBe('fats');
    expect(await send(`/api/questions/${asked.questions[0]}`, { approve: true })).toMatchObject({ state: 'done' });
    await killAndStart();

    const next = await until({
      attempts: [{ state: 'not-fixed' }, { state: 'waiting', summary: expect.stringMatching(/^Restart/) }],
    });
    await send(`/api/questions/${next.questions[0]}`, { approve: true });
    const { attempts } = await until({ status: 'fixed' });
    await alert('resolved');
    expect([await send('/api/incidents'), await mode()]).toEqual([[], 'fast']);

    const { question } = await send(`/api/incidents/${id}/undo`, { change: attempts[0].change });
    await send(`/api/questions/${question.id}`, { approve: true });
    await until({ attempts: [{ is_undone: true }, { state: 'fixed' }, { state: 'done' }] });
    expect([await mode(), (await send('/api/questions?all')).length]).toEqual(['fats', 3]);
    expect(await server.stop()).toBe(0);
  });
});
