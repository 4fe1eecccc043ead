import { META } from '@bowline/kit';
import { parseYaml } from '@bowline/kit/yaml';
import { apply, busybox, describeNode, eventually, freshNamespace, kubectl, lab } from '@bowline/lab/testing';
import { beforeAll, describe, expect, it } from 'vitest';
import { connectK8s } from '../../testing/connect.ts';

const PLANTED = {
  secret: 'plum-orchard-lantern',
  rotated: 'older-harbour-kettle',
  variable: 'velvet-compass-meadow',
  entry: 'quartz-ladder-thistle',
  url: 'amber-tunnel-walnut',
  token: `ghp_${'a1B2'.repeat(9)}`,
  key: 'TUlJRXZRSUJBREFOQmdrcWhraUc5dzBCQVFFRkFBU0NCS2N3Z2dTakFn',
};
const env = [
  { name: 'DB', valueFrom: { secretKeyRef: { name: 'db', key: 'phrase' } } },
  { name: 'API_TOKEN', value: PLANTED.variable },
  { name: 'DB_URL', value: `postgres://app:${PLANTED.url}@db/shop` },
];
const keyedByUrl = {
  name: 'remote',
  csi: { driver: 'remote.example.com', volumeAttributes: { [`postgres://app:${PLANTED.url}@db/shop`]: 'main' } },
};
const pod = (name, spec, metadata = {}) => ({ apiVersion: 'v1', kind: 'Pod', metadata: { name, ...metadata }, spec });
const configMap = (name, data) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data });
const secret = (phrase) => ({ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'db' }, stringData: { phrase } });
const web = (variable) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name: 'web', annotations: { 'meta.helm.sh/release-name': 'shop' } },
  spec: {
    selector: { matchLabels: { app: 'web' } },
    template: { metadata: { labels: { app: 'web' } }, spec: busybox('echo serving; sleep 3600', { env: [variable] }) },
  },
});

describeNode('k8s_get', () => {
  let namespace, client;
  const get = (args) => client.text('k8s_get', args);
  const fail = (args) => client.error('k8s_get', args);
  /** The answer, once it shows the sign. For a moment after each restart, even a crashing pod reads as running. */
  const once = (args, sign) => eventually(() => get(args).then((text) => sign.test(text) && text));

  beforeAll(async () => {
    namespace = await freshNamespace('reads');
    client = await connectK8s({ namespace });
    // A client-side apply leaves a copy of the value in an annotation, which outlives the value.
    await kubectl(['apply', '-n', namespace, '-f', '-'], JSON.stringify(secret(PLANTED.rotated)));
    await kubectl(['patch', '-n', namespace, 'secret/db', '-p', JSON.stringify(secret(PLANTED.secret))]);
    const talk =
      'seq 2000 | sed "s/.*/line & of the log/"; for i in 1 2 3 4 5; do echo "12:00:0$i retrying"; done; sleep 3600';
    const talker = busybox('echo from the sidecar; sleep 3600');
    talker.containers.push({ ...busybox(talk).containers[0], name: 'app' });
    const readinessProbe = { exec: { command: ['sh', '-c', 'echo "probe of $DB"; exit 1'] }, periodSeconds: 1 };
    const leak = 'echo "using $DB $API_TOKEN $DB_URL"; printf %s "$DB" | base64; cat /files/*; sleep 3600';
    const leaky = busybox(leak, { env, readinessProbe, volumeMounts: [{ name: 'files', mountPath: '/files' }] });
    const pem = `-----BEGIN PRIVATE KEY-----\n${PLANTED.key}\n-----END PRIVATE KEY-----\n`;
    await apply(
      [
        configMap('files', { pem, note: `${PLANTED.token}\n` }),
        configMap('settings', {
          region: 'north',
          [PLANTED.token]: 'a key can be a secret too',
          'db.password': PLANTED.entry,
          'app.ini': `password = "${PLANTED.entry}"\n`,
        }),
        pod('talker', talker, { annotations: { 'kubectl.kubernetes.io/default-container': 'app' } }),
        pod(
          'crasher',
          busybox('echo "cannot use $DB"; exit 3', { env, terminationMessagePolicy: 'FallbackToLogsOnError' }),
        ),
        pod('leaky', { ...leaky, volumes: [{ name: 'files', configMap: { name: 'files' } }] }),
        pod('waiting', { ...busybox(), nodeSelector: { disk: 'none' }, volumes: [keyedByUrl] }),
        web({ name: 'PASSWORD', value: PLANTED.variable }),
        {
          apiVersion: 'v1',
          kind: 'Service',
          metadata: { name: 'web' },
          spec: { selector: { app: 'web' }, ports: [{ port: 80 }] },
        },
      ],
      namespace,
    );
    await kubectl(['rollout', 'status', '-n', namespace, 'deploy/web']);
    await apply(web({ name: 'LEVEL', value: 'debug' }), namespace);
    await kubectl(['rollout', 'status', '-n', namespace, 'deploy/web']);
    await once({ kind: 'pods' }, /^5 pods.*\ncrasher +0\/1 +\w+ +[1-9].*talker +2\/2/s);
    await once({ kind: 'events' }, /probe of/);
  });

  it('lists the unhealthy first, and counts by status', async () => {
    const [summary, heading, ...rows] = (await once({ kind: 'po' }, /\ncrasher +0\/1 +(?:Error|CrashLoop)/)).split(
      '\n',
    );
    expect(summary).toMatch(/2 Running.*1 Running but not ready.*1 Pending\. The 3 unhealthy ones come first/);
    expect(heading).toMatch(/^NAME +READY +STATUS +RESTARTS +AGE$/);
    expect(rows.map((row) => row.split(/[ -]/)[0])).toEqual(['crasher', 'leaky', 'waiting', 'talker', 'web']);
    expect(await get({ kind: 'Pod', selector: 'app=web', view: 'wide' })).toMatch(
      new RegExp(`^1 pod .*NODE.*${lab.node.name}`, 's'),
    );
    expect(await get({ kind: 'pods', field_selector: 'status.phase=Pending' })).toMatch(/^1 pod .*\nwaiting/s);
    expect(await get({ kind: 'pods', filter: 'TALK|leak' })).toMatch(/^2 of 5 pods/);
    expect(await get({ kind: 'pods', name: 'talker', all_namespaces: true })).toMatch(
      new RegExp(`\n${namespace} +talker`),
    );
  });

  it('describes a pod, a workload, a Service and a node', async () => {
    const crasher = await once({ kind: 'pod', name: 'crasher' }, /Ready=False.*cannot use/s);
    expect(crasher).toMatch(/Problems:\n {2}Ready=False.*exit code 3.*cannot use.*DB ← Secret db\/phrase.*Events:/s);
    const name = /\nweb-\S+/.exec(await get({ kind: 'pods' }))[0].trim();
    expect(await get({ kind: 'pod', name })).toMatch(
      /Owned by: ReplicaSet web-\w+ ← Deployment web\nManaged by: Helm release shop/,
    );
    expect(await get({ kind: 'deployments.v1.apps', name: 'web' })).toMatch(
      /Rollout: complete.*Running.*LEVEL=debug.*ScalingReplicaSet/s,
    );
    expect(await get({ kind: 'svc', name: 'web' })).toMatch(/80\/TCP → 80\nEndpoints:\n {2}ready: \d/);
    expect(await get({ kind: 'node', name: lab.node.name })).toMatch(/Ready: True.*requested: cpu=.*not ready: /s);
  });

  it('gives YAML without bookkeeping, whole or by field', async () => {
    const stored = JSON.parse(await kubectl(['get', '-n', namespace, 'svc/web', '-o', 'json']));
    expect(parseYaml(await get({ kind: 'svc', name: 'web', view: 'yaml' }), '')).toEqual([stored]);
    const fields = [
      'spec.containers.name',
      'spec.containers[app].image',
      'metadata.annotations["kubectl.kubernetes.io/default-container"]',
    ];
    const [picked] = parseYaml(await get({ kind: 'pod', name: 'talker', fields }), '');
    expect(Object.values(picked)).toEqual([['main', 'app'], lab.image, 'app']);
    expect(await get({ kind: 'svc', fields: ['spec.type'] })).toMatch(/\nweb:\n {2}spec.type: ClusterIP$/);
    expect(await fail({ kind: 'pod', name: 'talker', fields: ['spec.contaners'] })).toContain(
      'Did you mean "containers"?',
    );
  });

  it('reads logs from the end, folded, and says what it left out', async () => {
    const logs = (more) => get({ kind: 'pod', name: 'talker', view: 'logs', ...more });
    expect(await logs()).toMatch(
      /container app .*Other containers: main.*too many to show.*info ×2000.*newest lines ---\n12:00:01 retrying \[×5, 12:00:01 to 12:00:05\]$/s,
    );
    expect(await logs({ tail: 6 })).toMatch(/raise tail for earlier ones ---\nline 2000 /);
    expect(await logs({ filter: 'line 7 |line 1999', since: '1h' })).toMatch(
      /2 of 2005 lines match ---\nline 7 of the log\nline 1999 of the log$/,
    );
    expect(await logs({ container: 'main' })).toMatch(/\nfrom the sidecar$/);
    expect(await get({ kind: 'deploy', name: 'web', view: 'logs' })).toMatch(/^Log of Pod \S+\/web-.*\nserving$/s);
    const previous = { kind: 'pod', name: 'crasher', view: 'logs', previous: true };
    expect(await once(previous, /\ncannot use/)).toMatch(/previous run/);
    expect(await fail({ kind: 'pod', name: 'waiting', view: 'logs' })).toContain('not on a node yet');
    expect(await fail({ kind: 'pod', name: 'talker', view: 'logs', previous: true })).toContain('has no such log');
    expect(await fail({ kind: 'pod', name: 'talker', view: 'logs', container: 'ap' })).toContain('It has: main, app');
  });

  it('merges events, warnings first', async () => {
    const lines = (await get({ kind: 'events' })).split('\n').slice(1);
    expect(lines.map((line) => line.split(' ')[0]).join(' ')).toMatch(/^(Warning )+(Normal ?)+$/);
    expect(lines.filter((line) => line.startsWith('Normal Scheduled'))).toEqual([expect.stringMatching(/and 2 more/)]);
    expect(await get({ kind: 'pod', name: 'waiting', view: 'events' })).toMatch(
      /^\d events? about waiting.*\nWarning FailedScheduling/,
    );
    expect(await get({ kind: 'events', filter: 'nothing like this' })).toMatch(/^No such events/);
    const timeOfDay = new Date(Date.now() - 3_600_000).toISOString().slice(11, 19);
    expect(await get({ kind: 'events', since: timeOfDay })).toContain('Warning FailedScheduling');
  });

  it('shows a rollout with what each revision changed', async () => {
    expect(await get({ kind: 'deploy', name: 'web', view: 'rollout' })).toMatch(
      /rollout complete: 1 of 1 updated.*revision 2 \(current\).*- spec.containers\[main\].env\[PASSWORD\].*\+ +value: debug.*revision 1,/s,
    );
  });

  it('says what there is', async () => {
    expect(await get({ kind: 'contexts' })).toMatch(new RegExp(`lab \\(default\\) +${namespace} +off +${lab.server}$`));
    expect(await get({ kind: 'api-resources', filter: 'deploy' })).toMatch(/\ndeployments,deploy +apps\/v1 Deployment/);
  });

  it('takes empty arguments for absent ones', async () => {
    expect(
      await get({ kind: 'svc', name: '', namespace: '', selector: '', fields: [], previous: false, cursor: '' }),
    ).toMatch(/^1 service/);
  });

  it.each([
    [{ kind: 'deploymnets' }, 'Did you mean "deployments"?'],
    [{ kind: 'deploy/web' }, 'Give the kind and the name apart'],
    [{ kind: 'pod', name: 'talk' }, 'Did you mean "talker"?'],
    [{ kind: 'pod', name: '../secrets/db' }, 'is not a valid name'],
    [{ kind: 'pod', name: 'talker?watch=1' }, 'was not found'],
    [{ kind: 'pods', namespace: 'no-such-place' }, 'Namespace "no-such-place" was not found'],
    [{ kind: 'pods', tail: 5 }, 'tail does nothing in the view "table"'],
    [{ kind: 'pod', name: 'talker', selector: 'app=web', view: 'logs' }, 'not both'],
    [{ kind: 'pod', name: 'talker', all_namespaces: true, view: 'yaml' }, 'needs one namespace'],
    [{ kind: 'pods', cursor: 'next' }, 'not from this view'],
    [{ kind: 'events', since: 'yesterday' }, 'since must be a duration'],
    [{ kind: 'events', since: '2999-01-01T00:00:00Z' }, 'must be before'],
    [{ kind: 'svc', name: 'web', view: 'rollout' }, 'has no rollouts'],
  ])('explains %j', async (args, message) => expect(await fail(args)).toContain(message));

  describe('hides secrets', () => {
    const named = [
      ['secret', 'db'],
      ['cm', 'settings'],
      ['cm', 'files'],
      ['pod', 'leaky'],
      ['pod', 'crasher'],
      ['deploy', 'web'],
    ];

    it('in every view', async () => {
      const calls = ['table', 'wide', 'describe', 'yaml', 'logs', 'patterns', 'events', 'rollout'].flatMap((view) => [
        ...named.map(([kind, name]) => ({ kind, name, view })),
        ...['secrets', 'cm', 'rs', 'pods', 'events', 'events.events.k8s.io'].map((kind) => ({ kind, view })),
      ]);
      calls.push(
        { kind: 'secret', name: 'db', fields: ['data.phrase', 'metadata.annotations'] },
        { kind: 'secrets', name: 'db', all_namespaces: true },
        { kind: 'pods', fields: ['status.containerStatuses'] },
        { kind: 'events', fields: ['message'] },
      );
      const meta = { [META.maxBytes]: 1e6 };
      const answers = await Promise.all(calls.map((args) => client.call('k8s_get', args, { meta })));
      const values = Object.values(PLANTED).flatMap((value) => [value, btoa(value).replace(/.?=+$/, '')]);
      expect(calls.filter((_, index) => values.some((value) => answers[index].text.includes(value)))).toEqual([]);
      const all = answers.map(({ text }) => text).join();
      for (const shown of ['probe of [bowline', 'cannot use [bowline', 'using [bowline', 'region: north'])
        expect(all).toContain(shown);
    });

    it('but gives keys and sizes', async () => {
      expect(await get({ kind: 'secret', name: 'db' })).toContain(
        `phrase: '[bowline:redacted] ${PLANTED.secret.length} bytes'`,
      );
    });

    it('from a filter that guesses at them', async () => {
      expect(await get({ kind: 'pod', name: 'leaky', view: 'logs', filter: 'using plum' })).toContain('--- 0 of');
      expect(await get({ kind: 'events', filter: 'probe of plum' })).toMatch(/^No such events/);
    });
  });

  describe('under k8s.scope', () => {
    const refusal = (key) => ({ failure: 'refused', text: expect.stringContaining(`k8s.scope.${key}`) });

    it('keeps to its namespaces, also where none is named', async () => {
      const scoped = await connectK8s({ scope: { namespaces: ['reads-*'] } });
      await scoped.text('k8s_get', { kind: 'pods', namespace });
      for (const where of [{}, { namespace: 'kube-system' }, { all_namespaces: true }])
        for (const view of ['table', 'yaml', 'events', 'top'])
          expect(await scoped.call('k8s_get', { kind: 'pods', view, ...where })).toMatchObject(refusal('namespaces'));
      expect(await scoped.text('k8s_get', { kind: 'node', name: lab.node.name })).toMatch(
        /Ready: True.*Pods:\n {2}not read: Refused/s,
      );
    });

    it('keeps to its kinds by any spelling, also in what a view pulls in', async () => {
      const scoped = await connectK8s({ namespace, scope: { enabled_resource_kinds: ['deploy', 'Service'] } });
      await scoped.text('k8s_get', { kind: 'services' });
      for (const args of [
        { kind: 'po' },
        { kind: 'deploy', name: 'web', view: 'logs' },
        { kind: 'deploy', view: 'events' },
      ])
        expect(await scoped.call('k8s_get', args)).toMatchObject(refusal('enabled_resource_kinds'));
      for (const view of ['describe', 'rollout'])
        expect(await scoped.text('k8s_get', { kind: 'Deployment.apps', name: 'web', view })).not.toMatch(
          /web-\w|Scaling|revision 1/,
        );
      expect(await scoped.text('k8s_get', { kind: 'api-resources' })).toMatch(/^2 kinds/);
    });

    it('keeps to its contexts', async () => {
      const scoped = await connectK8s({ scope: { contexts: ['staging-*'] } });
      expect(await scoped.call('k8s_get', { kind: 'pods' })).toMatchObject(refusal('contexts'));
      expect(await scoped.text('k8s_get', { kind: 'contexts' })).toMatch(/^0 contexts/);
    });
  });
});
