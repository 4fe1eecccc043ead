// What the lab's incidents do not cover: masking, scope, reads that fail, and the wording of an all-clear.
import { setTimeout as sleep } from 'node:timers/promises';
import { apply, busybox, describeNode, eventually, freshNamespace, kubectl } from '@bowline/lab/testing';
import { beforeAll, expect, it } from 'vitest';
import { connectK8s } from '../../testing/connect.ts';
import { startRelay } from '../../testing/relay.ts';
import { deployment, fromKey, secret, service } from '../testing/objects.ts';
import { findingsAbout, reportOf } from '../testing/scenario.ts';

const PASSWORD = 'plain words of no shape';
const repeating = (line) => `while :; do echo "${line}"; sleep 1; done`;
const withEnv = (values) => ({ env: Object.entries(values).map(([name, value]) => ({ name, value })) });

describeNode('the errors of Ready pods', () => {
  let namespace, other, client;
  const findingAbout = (name, args = {}) =>
    eventually(async () => {
      const findings = findingsAbout(await reportOf(client, { namespace, ...args }), name);
      expect(findings).toHaveLength(1);
      return findings[0];
    });

  beforeAll(async () => {
    [namespace, other, client] = await Promise.all([freshNamespace(), freshNamespace(), connectK8s()]);
    const login = { env: [fromKey('WORDS', 'secretKeyRef', 'login', 'words')] };
    const misspelt = withEnv({ URL: 'http://shop:hunter2-9f3k@siet/' });
    await apply([deployment('store', busybox('echo "disk is full"; exit 1')), service('store', 'store')], other);
    await apply(
      [
        secret('login', { words: PASSWORD }),
        deployment('leaky', busybox(repeating('ERROR cannot use $WORDS'), login)),
        deployment('recovered', busybox(`echo "ERROR tried $WORDS"; seq 50; exec sleep 9999`, login)),
        deployment('site', busybox('exec httpd -f -p 8080')),
        service('site', 'site'),
        deployment('typo', busybox(repeating('ERROR lookup siet: no such host'), misspelt)),
        deployment(
          'victim',
          busybox('echo "fatal: dial tcp $DB: connection refused"; exit 1', withEnv({ DB: 'db:80' })),
        ),
        deployment('db', busybox(), { replicas: 0 }),
        service('db', 'db'),
        deployment('quiet', busybox('exec sleep 9999', withEnv({ STORE_URL: `http://store.${other}` }))),
      ],
      namespace,
    );
    const apps = ['leaky', 'recovered', 'site', 'typo', 'quiet'].map((name) => `deploy/${name}`);
    await kubectl(['wait', '-n', namespace, '--for=condition=Available', '--timeout=200s', ...apps]);
  });

  it('are masked, in a finding and in a lead', async () => {
    expect((await findingAbout('leaky')).evidence[0]).toContain('ERROR cannot use [bowline:redacted]');
    const text = await client.text('k8s_diagnose', { namespace });
    expect(text).toContain('ERROR tried [bowline:redacted]');
    expect(text).not.toContain(PASSWORD);
  });

  it('are not read if the Secrets that mask them cannot be', async () => {
    const before = ({ url, response }) => url.includes('/secrets/login') && response.writeHead(503).end('busy');
    const relayed = await connectK8s({ kubeconfig: await startRelay({ before }) });
    const text = await relayed.text('k8s_diagnose', { namespace, kind: 'deploy', name: 'leaky' });
    expect(text).toMatch(/^The diagnosis .* is incomplete[^]*no log of a Ready pod/);
    expect(text).not.toContain(PASSWORD);
  });

  it('get no fix that would repeat a password', async () => {
    const finding = await findingAbout('typo');
    expect(finding).toMatchObject({ rule: 'unknown-host', cause: expect.stringContaining('similar: site'), fixes: [] });
    expect(JSON.stringify(finding)).not.toContain('hunter2');
  });

  it('are a lead once they have stopped, and the all-clear says so and what it covers', async () => {
    const text = await client.text('k8s_diagnose', { namespace, kind: 'deploy', name: 'recovered' });
    expect(text).toMatch(/^No problems found .*, but there is 1 lead\.\n/);
    expect(text).toMatch(
      /the logs of 1 of 1 Ready pod \(51 lines, all that the node keeps\)\. Metrics and alerts were not/,
    );
  });

  it('leave recent rollouts as leads, and a rollback is not dated by the revision that it brings back', async () => {
    const own = await freshNamespace();
    const hasLead = (text) =>
      eventually(async () => expect((await reportOf(client, { namespace: own })).leads).toMatchObject([{ text }]));
    await apply(deployment('web', busybox('echo one'), { replicas: 0 }), own);
    await eventually(async () => expect(await kubectl(['get', 'rs', '-n', own, '-o', 'name'])).toContain('web'));
    // Revisions are dated in whole seconds.
    await sleep(1100);
    await apply(deployment('web', busybox('echo two'), { replicas: 0 }), own);
    await hasLead(expect.stringMatching(/^rolled out revision 2 at .* changed spec.containers\[main\].command/));
    await kubectl(['rollout', 'undo', 'deploy/web', '-n', own]);
    await hasLead(expect.stringMatching(/^rolled back, and last edited at /));
  });

  it('give no plain all-clear if the logs may not be read', async () => {
    const before = ({ url, response }) => url.includes('/log?') && response.writeHead(403).end('no');
    const relayed = await connectK8s({ kubeconfig: await startRelay({ before }) });
    const text = await relayed.text('k8s_diagnose', { namespace, kind: 'deploy', name: 'leaky' });
    expect(text).toMatch(/in what could be checked\.\nNot checked: logs \(forbidden\)[^]*no log of a Ready pod/);
  });

  it('make a pod that crashes for want of its dependency a victim of that', async () => {
    await eventually(async () =>
      expect(await findingAbout('victim')).toMatchObject({
        rule: 'scaled-to-zero',
        object: { name: 'db' },
        fixes: [{ arguments: { action: 'scale', replicas: 1 } }],
      }),
    );
  });

  it('need not exist for a named workload to include what it calls, within the scope', async () => {
    const asked = { kind: 'deploy', name: 'quiet' };
    await eventually(async () =>
      expect(await findingAbout('store', asked)).toMatchObject({ rule: 'crash', evidence: ['log: disk is full'] }),
    );
    const narrow = await connectK8s({ scope: { namespaces: [namespace] } });
    const text = await narrow.text('k8s_diagnose', { namespace, ...asked });
    expect(text).toMatch(/^No problems found .*in what could be checked[^]*outside k8s\.scope/);
  });
});
