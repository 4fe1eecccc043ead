// What the lab cannot produce, as written objects: real registries, evictions, autoscalers and the passing of days.
import { describe, expect, it } from 'vitest';
import { ingress, object, service } from './testing/objects.ts';
import {
  ago,
  autoscaler,
  budget,
  crashing,
  cronJob,
  ended,
  event,
  failed,
  findingsOf,
  job,
  listening,
  LOW_MEMORY,
  node,
  owned,
  pending,
  pod,
  pulling,
  route,
  short,
  slice,
  someSecret,
  TLS,
  up,
  web,
  WEBHOOK,
  WEEK,
  withMetadata,
} from './testing/written.ts';

describe('a fault', () => {
  it.each([
    [
      'has no such tag',
      [
        pulling(
          'rpc error: code = NotFound desc = failed to resolve reference "registry.example.com/web:2": registry.example.com/web:2: not found',
        ),
      ],
    ],
    [
      'denies access, or has no such repository; the pod has no imagePullSecrets',
      [pulling('failed to authorize: failed to fetch anonymous token: 401 Unauthorized')],
    ],
    [
      'its pull secret regcred does not exist',
      [pulling('pull access denied', { spec: { imagePullSecrets: [{ name: 'regcred' }] } }), someSecret],
    ],
    ['rate-limited', [pulling('429 Too Many Requests - Server message: toomanyrequests')]],
    ["not built for the node's platform", [pulling('no match for platform in manifest: not found')]],
    ['evicted because node n1 ran low on memory', [failed(5, LOW_MEMORY)]],
    ['reports MemoryPressure', [failed(5, LOW_MEMORY), node([{ type: 'MemoryPressure', status: 'True' }])]],
    [
      'more to local disk than its limit',
      [failed(5, { reason: 'Evicted', message: 'Usage of EmptyDir volume "tmp" exceeds the limit "1Gi".' })],
    ],
    [
      'was OOMKilled 20m ago at its memory limit of 1Gi',
      [up(20, { restartCount: 1, lastState: ended(137, 'OOMKilled', 900, 20) })],
    ],
    ['is in a crash loop', [up(1, { restartCount: 9, lastState: ended(1, 'Error', 5, 3) })]],
    ['no node has that much free', [pending(3), node([])]],
    ['has been not ready for 30m', [node([{ type: 'Ready', status: 'False', lastTransitionTime: ago(30) }])]],
    ['Job run-1 failed', [job(10), cronJob(10, 70)]],
    ['did not succeed; the last that did was 70m ago', [cronJob(10, 70)]],
    ['has 0 of 1 pods ready', [short(20)]],
    [
      'container app has no cpu request',
      [autoscaler('failed to get cpu utilization: missing request for cpu in container app of Pod web-1-a', 1)],
    ],
    ['it gets no metrics', [autoscaler('did not receive metrics for targeted pods', 20)]],
    ['Gateway edge does not serve it', [route('False')]],
    [
      'Gateway edge needs it for TLS',
      [
        object('gateway.networking.k8s.io/v1', 'Gateway', 'edge', {
          spec: { listeners: [{ tls: { certificateRefs: [{ name: 'edge-tls' }] } }] },
        }),
        someSecret,
      ],
    ],
    ['which has no ready endpoint', [WEBHOOK, service('web', 'web'), slice(false)]],
    ['warning SyncLoadBalancerFailed, 7 times', [event('SyncLoadBalancerFailed', 7, 1, 'Service')]],
    ['held by node n1, which has not stopped it', [withMetadata(up(90), { deletionTimestamp: ago(30) })]],
  ])('is one finding: %s', async (cause, objects) => {
    expect(await findingsOf(objects)).toMatchObject([{ cause: expect.stringContaining(cause) }]);
  });

  it('hides a pod’s Secret in a warning about it', async () => {
    const given = pod(
      { ready: true },
      { spec: { containers: [{ name: 'app', envFrom: [{ secretRef: { name: 'db' } }] }] } },
    );
    const warning = { ...event('FailedPreStopHook', 4, 0), message: 'login as quince-lantern failed' };
    const findings = await findingsOf([
      given,
      warning,
      object('v1', 'Secret', 'db', { data: { pw: btoa('quince-lantern') } }),
    ]);
    expect(findings).toMatchObject([{ evidence: [expect.stringMatching(/^login as \[.*\] failed$/)] }]);
  });

  it('takes in its symptoms: the Service, the Ingress and the webhook behind a crashing pod', async () => {
    const objects = [
      crashing({ metadata: owned('ReplicaSet', 'web-1') }),
      short(20),
      service('web', 'web'),
      ingress('www', 'web'),
      WEBHOOK,
      slice(false),
      event('BackOff', 40, 1),
    ];
    const [finding, ...others] = await findingsOf(objects);
    expect(others).toEqual([]);
    expect(finding).toMatchObject({ rule: 'crash', severity: 'critical', object: { kind: 'Deployment', name: 'web' } });
    expect(finding.affected.map(({ name }) => name)).toEqual(['web-1-a', 'web', 'www', 'inject']);
  });

  it.each([
    ['Helm release site', { annotations: { 'meta.helm.sh/release-name': 'site' } }],
    [
      'Argo CD application shop',
      { annotations: { 'argocd.argoproj.io/tracking-id': 'shop:apps/Deployment:shop/web' } },
    ],
    ['Flux Kustomization apps', { labels: { 'kustomize.toolkit.fluxcd.io/name': 'apps' } }],
  ])('names its manager, %s', async (manager, metadata) => {
    const objects = [crashing({ metadata: owned('ReplicaSet', 'web-1') }), withMetadata(web(), metadata)];
    expect(await findingsOf(objects)).toMatchObject([{ managed_by: manager }]);
  });
});

describe('a rollback', () => {
  async function crashAfter(revisions, workload = web()) {
    const holders = revisions.map(([minutes, readyReplicas, container], index) => {
      const labels = { app: 'web', 'pod-template-hash': `${index}` };
      const metadata = {
        labels,
        creationTimestamp: ago(minutes),
        annotations: { 'deployment.kubernetes.io/revision': `${index + 1}` },
        ...owned('Deployment', 'web'),
      };
      return object(
        'apps/v1',
        'ReplicaSet',
        `web-${index}`,
        { spec: web({}, container).spec, status: { readyReplicas } },
        metadata,
      );
    });
    const newest = holders.at(-1).metadata;
    const [finding] = await findingsOf([
      withMetadata(workload, { uid: 'web' }),
      ...holders,
      crashing({ metadata: { labels: newest.labels, ...owned('ReplicaSet', newest.name) } }),
    ]);
    return finding;
  }
  const image = (tag) => ({ image: `web:${tag}` });

  it.each([
    [
      'goes to the revision that still serves',
      [
        [WEEK, 1, image(1)],
        [20, 0, image(2)],
        [10, 0, image(3)],
      ],
      [1],
    ],
    [
      'is offered for a young revision that replaced the old pods',
      [
        [WEEK, 0, image(1)],
        [10, 0, image(2)],
      ],
      [1],
    ],
    [
      'is not offered back to a lower memory limit',
      [
        [20, 0, { resources: { limits: { memory: '512Mi' } } }],
        [10, 0, { resources: { limits: { memory: '1Gi' } } }],
      ],
      [],
    ],
    [
      'is offered back to no memory limit',
      [
        [20, 0, { resources: { limits: { cpu: '1' } } }],
        [10, 0, { resources: { limits: { cpu: '1', memory: '1Gi' } } }],
      ],
      [1],
    ],
    [
      'is offered back to a higher memory limit',
      [
        [20, 0, { resources: { limits: { memory: '2Gi' } } }],
        [10, 0, { resources: { limits: { memory: '1Gi' } } }],
      ],
      [1],
    ],
    [
      'is not offered for a revision that ran for a week',
      [
        [2 * WEEK, 0, image(1)],
        [WEEK, 0, image(2)],
      ],
      [],
    ],
    [
      'is not offered back to what somebody just left',
      [
        [5, 0, image(2)],
        [30, 0, image(1)],
      ],
      [],
    ],
  ])('%s', async (_, revisions, offered) => {
    expect((await crashAfter(revisions)).fixes.map((fix) => fix.arguments.revision)).toEqual(offered);
  });

  it('is not offered to a revision that was down already', async () => {
    expect(
      (
        await crashAfter(
          [
            [40, 0, image(1)],
            [10, 0, image(2)],
          ],
          short(40),
        )
      ).fixes,
    ).toEqual([]);
  });

  it('shows that a password changed, and not the password', async () => {
    const env = (value) => ({ env: [{ name: 'DB_PASSWORD', value }] });
    const { change } = await crashAfter([
      [WEEK, 1, env('old-hunter')],
      [5, 0, env('new-hunter')],
    ]);
    expect(change.diff.join()).toContain('DB_PASSWORD');
    expect(change.diff.join()).not.toContain('hunter');
  });
});

describe('no problem', () => {
  it.each([
    ['a restart last week', [up(WEEK, { restartCount: 30, lastState: ended(137, 'OOMKilled', WEEK + 1, WEEK) })]],
    ['crashes at the start that have ended', [up(4, { restartCount: 3, lastState: ended(1, 'Error', 4.2, 4.1) })]],
    ['a node’s reboot', [up(0.1, { restartCount: 4, lastState: ended(255, 'Unknown', 5, 1) })]],
    ['an eviction of last week', [failed(WEEK, LOW_MEMORY)]],
    ['a spot machine’s shutdown', [failed(5, { reason: 'Terminated' })]],
    [
      'one failed try of a Job',
      [failed(1, {}, owned('Job', 'run-1', 'batch/v1')), { ...job(3), status: { failed: 1, active: 1 } }],
    ],
    ['a failed run before a good one', [failed(70, {}, owned('Job', 'run-1', 'batch/v1')), job(70), cronJob(10, 9)]],
    ['a pod for which a node is coming', [pending(3), node([]), event('TriggeredScaleUp', 1, 2, 'Pod', 'Normal')]],
    [
      'a node that is joining',
      [
        node([{ type: 'Ready', status: 'False', message: 'cni plugin not initialized', lastTransitionTime: ago(1) }], {
          creationTimestamp: ago(1),
        }),
      ],
    ],
    ['a new Deployment', [short(1)]],
    ['a pod within its grace period', [withMetadata(crashing(), { deletionTimestamp: ago(-1) })]],
    ['probe failures of a pod that is ready now', [up(2), event('Unhealthy', 9, 1.5)]],
    ['mount retries of a pod that is ready now', [up(1), event('FailedMount', 5, 2)]],
    [
      'a warning that is old, or rare',
      [event('SyncLoadBalancerFailed', 7, 30, 'Service'), event('Odd', 2, 1, 'Service')],
    ],
    ['an autoscaler whose pods are new', [autoscaler('did not receive metrics for targeted pods', 1)]],
    ['a budget that is only used up', [budget({}, 1)]],
    ['an operator’s budget for its primary', [budget(owned('Cluster', 'db', 'example.com/v1'))]],
    [
      'an operator’s Service for replicas',
      [withMetadata(service('db-ro', 'db'), owned('Cluster', 'db', 'example.com/v1')), up(9), web()],
    ],
    ['a program that declares no ports', [service('web', 'web'), listening([])]],
    [
      'a program that declares only its metrics port',
      [service('web', 'web'), listening([{ name: 'metrics', containerPort: 9090 }])],
    ],
    [
      'a port of an injected sidecar',
      [
        service('web', 'web'),
        web({}, { ports: [{ containerPort: 3000 }] }),
        listening([{ containerPort: 3000 }, { containerPort: 8080 }]),
      ],
    ],
    [
      'a certificate that is being issued',
      [
        withMetadata(ingress('www', 'web', 80, TLS), {
          creationTimestamp: ago(1),
          annotations: { 'cert-manager.io/issuer': 'x' },
        }),
        someSecret,
      ],
    ],
    ['an Ingress whose Services and Secrets are not in the dump', [ingress('www', 'web', 80, TLS)]],
    ['an accepted route, and a webhook that is served', [route('True'), WEBHOOK, service('web', 'web'), slice(true)]],
  ])('is %s', async (_, objects) => {
    expect(await findingsOf(objects)).toEqual([]);
  });
});
