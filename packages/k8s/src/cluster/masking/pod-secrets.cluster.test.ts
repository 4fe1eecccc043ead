import { setTimeout as sleep } from 'node:timers/promises';
import { apply, busybox, describeNode, eventually, freshNamespace, kubectl, lab, live } from '@bowline/lab/testing';
import { beforeAll, expect, it } from 'vitest';
import { connectK8s } from '../../testing/connect.ts';
import { startRelay } from '../../testing/relay.ts';
import { connectWriter, object, patching } from '../../testing/writer.ts';

const secret = (name, stringData) => object('v1', 'Secret', name, { stringData });
const APP = {
  'config.json': '{"db":{"host":"pg.internal","password":"Zq01LeakJsonInner"}}',
  DATABASE_URL: 'postgres://app:Zq02LeakUrlInner@pg:5432/shop',
  'app.env': 'A=1\nPW=Zq03Leak\n',
  DB_HOST: 'postgres-primary',
  DB_USER: 'postgres',
  APP_ENV: 'production',
  DB_PASSWORD: 'Zq04LeakPlain',
};
const TALK = `echo "starting in $APP_ENV mode"
echo "dial tcp: lookup $DB_HOST: no such host"
echo "role $DB_USER does not exist"
echo "json $(sed 's/.*word":"\\([^"]*\\).*/\\1/' /s/config.json)"
echo "url $(echo $DATABASE_URL | sed 's/.*app:\\([^@]*\\)@.*/\\1/')"
echo "file $(tail -1 /s/app.env | cut -d= -f2)"
echo "using $DB_PASSWORD"
sleep 3600`;

function pod(name, secretName, script, container = {}) {
  const given = { envFrom: [{ secretRef: { name: secretName } }], volumeMounts: [{ name: 's', mountPath: '/s' }] };
  const spec = { ...busybox(script, { ...given, ...container }), volumes: [{ name: 's', secret: { secretName } }] };
  return object('v1', 'Pod', name, { spec });
}

describeNode('what a pod prints', () => {
  let namespace;
  const logOf = (name, more) => ({ kind: 'pod', name, view: 'logs', namespace, ...more });
  const hasPrinted = (name, text) =>
    eventually(async () => (await kubectl(['logs', '-n', namespace, name])).includes(text));
  const exec = { allow_writes: true, scope: { exec_allowed_pods: ['*'], exec_allowed_commands: ['sh'] } };
  /** Each route by which the pod `failing` is quoted. */
  const routes = () => [
    ...[{}, { view: 'patterns' }, { around: 'using' }, { exclude: 'role' }].map((more) => [
      'k8s_get',
      logOf('talk', more),
    ]),
    ...['yaml', 'describe'].map((view) => ['k8s_get', { kind: 'pod', name: 'failing', view }]),
    ['k8s_get', { kind: 'pods', fields: ['status.containerStatuses'] }],
    ['k8s_get', { kind: 'events' }],
    ['k8s_get', { kind: 'events.events.k8s.io', fields: ['note'] }],
    ['k8s_diagnose', { kind: 'pod', name: 'failing' }],
    ['k8s_wait', { kind: 'pod', name: 'failing', for: 'Ready' }],
    ['k8s_exec', { pod: 'talk', command: ['sh', '-c', 'echo "ran with $DB_PASSWORD"'] }],
  ];
  async function answersOf(section) {
    const client = await connectK8s({ namespace, ...exec, ...section }, { confirm: 'host' });
    return Promise.all(routes().map(async ([tool, args]) => (await client.call(tool, args)).text));
  }

  beforeAll(async () => {
    namespace = await freshNamespace();
    const probe = {
      readinessProbe: { exec: { command: ['sh', '-c', 'echo "probed with $DB_PASSWORD"; false'] }, periodSeconds: 1 },
    };
    // With no probe, a container that keeps crashing is ready for a moment at each start, which would end the wait.
    const neverReady = { readinessProbe: { exec: { command: ['false'] }, initialDelaySeconds: 3600 } };
    await apply(
      [
        secret('app', APP),
        secret('rotated', { PHRASE: 'Zq05LeakOld' }),
        pod('talk', 'app', TALK),
        pod('failing', 'app', 'echo "died of $DB_PASSWORD" | tee /dev/termination-log; exit 1', neverReady),
        pod('probed', 'app', 'sleep 3600', probe),
        pod('short', 'app', 'sleep 3600', probe),
        pod('old', 'rotated', 'echo "using $PHRASE"; sleep 3600'),
        pod(
          'manifest',
          'app',
          `printf 'kind: Secret\\nstringData:\\n  a: Zq06%s\\n  b: Zq07%s\\n' Leak Leak; sleep 3600`,
        ),
      ],
      namespace,
    );
    await Promise.all([hasPrinted('talk', 'using'), hasPrinted('old', 'using'), hasPrinted('manifest', 'b:')]);
    await eventually(
      async () => (await live('pod', 'failing', namespace)).status.containerStatuses?.[0].restartCount >= 2,
    );
    for (const name of ['probed', 'short'])
      await eventually(async () =>
        (await kubectl(['events', '-n', namespace, `--for=pod/${name}`])).includes('probed with'),
      );
  });

  it('is masked in the patterns that a program gets as data', async () => {
    const { mcp } = await connectK8s({ namespace });
    const call = { name: 'k8s_get', arguments: logOf('talk', { view: 'patterns' }) };
    const { _meta } = await mcp.callTool({ ...call, _meta: { 'bowline/data-bytes': 100_000 } });
    const { patterns } = _meta['bowline/data'];
    expect(patterns).toContainEqual(expect.objectContaining({ count: 1, example: 'using [bowline:redacted]' }));
    expect(JSON.stringify(patterns)).not.toContain('Leak');
  });

  it("loses the passwords inside its Secret's values, and keeps hosts, users and environments", async () => {
    const log = await (await connectK8s()).text('k8s_get', logOf('talk'));
    expect(log.split('---\n')[1].split('\n')).toEqual([
      'starting in production mode',
      'dial tcp: lookup postgres-primary: no such host',
      'role postgres does not exist',
      ...['json', 'url', 'file', 'using'].map((word) => `${word} [bowline:redacted]`),
    ]);
    expect(log).not.toContain('Note:');
  });

  it('is masked by every route', async () => {
    for (const answer of await answersOf()) {
      expect(answer).toMatch(/(?:using|died of|probed with|ran with) \[bowline:redacted\]/);
      expect(answer).not.toContain('Leak');
    }
  });

  it.each([
    ['a 503', (response) => response.writeHead(503).end()],
    ['a 429', (response) => response.writeHead(429).end()],
    ["a proxy's 404", (response) => response.writeHead(404).end('no route')],
    ['a dropped connection', (response) => response.destroy()],
  ])('is withheld by every route while its Secret meets %s', async (_, fail) => {
    const kubeconfig = await startRelay({ before: ({ url, response }) => url.includes('/secrets') && fail(response) });
    for (const answer of await answersOf({ kubeconfig })) {
      expect(answer).toMatch(/masking\s+needs\s+Secret\s+app,\s+which\s+could\s+not\s+be\s+read/);
      expect(answer).not.toContain('Leak');
    }
  });

  it('is shown once a retry has read the Secret', async () => {
    let failures = 2;
    const kubeconfig = await startRelay({
      before: ({ url, response }) => url.includes('/secrets') && failures-- > 0 && response.writeHead(503).end(),
    });
    expect(await (await connectK8s({ kubeconfig })).text('k8s_get', logOf('talk'))).toContain(
      'using [bowline:redacted]',
    );
  });

  it('says that it is masked by shape alone where the scope or RBAC forbids the read', async () => {
    const scope = { ...exec.scope, enabled_resource_kinds: ['pods', 'events', 'events.events.k8s.io'] };
    for (const answer of await answersOf({ scope }))
      expect(answer).toContain('masked by shape alone, since Secret app is outside k8s.scope');
    const viewer = await connectK8s({ kubeconfig: lab.readOnly.kubeconfig });
    expect(await viewer.text('k8s_get', logOf('talk'))).toContain(
      'Note: masked by shape alone, since Secret app may not be read.',
    );
  });

  it('loses an old value that this process has seen, and says that the pod is older than the change', async () => {
    // Times have whole seconds.
    await sleep(1000);
    const writer = await connectWriter({ namespace });
    await writer.write(patching('secret', 'rotated', { stringData: { PHRASE: 'Zq08LeakNew' } }));
    const older = 'Note: the pod is older than the last change to Secret rotated';
    expect(await writer.text('k8s_get', logOf('old'))).toMatch(
      new RegExp(`${older}.*using \\[bowline:redacted\\]$`, 's'),
    );
    expect(await (await connectK8s()).text('k8s_get', logOf('old'))).toContain(older);
    await kubectl(['delete', '-n', namespace, 'secret', 'rotated']);
    expect(await writer.text('k8s_get', logOf('old'))).toMatch(
      /Secret rotated no longer exists.*using \[bowline:redacted\]$/s,
    );
  });

  it('is masked in the events of a pod that has gone', async () => {
    await kubectl(['delete', '-n', namespace, 'pod', 'short']);
    const events = await (await connectK8s({ namespace })).text('k8s_get', { kind: 'events', name: 'short' });
    expect(events).toContain('probed with [bowline:redacted]');
  });

  it('is masked before tail cuts it', async () => {
    expect(await (await connectK8s()).text('k8s_get', logOf('manifest', { tail: 1 }))).toMatch(
      /the last 1 line.*\n {2}b: \[bowline:redacted\]$/,
    );
  });
});
