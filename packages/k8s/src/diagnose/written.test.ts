// What the lab cannot produce, as written objects: real registries, evictions, autoscalers and the passing of days.
import { describe, expect, it } from 'vitest';
import { connectWritten } from './testing/dump.ts';
import { deployment, ingress, object, service } from './testing/objects.ts';
import { reportOf } from './testing/scenario.ts';

const ago = (minutes) => new Date(Date.now() - minutes * 60_000).toISOString();
const WEEK = 7 * 24 * 60;
const owned = (kind, name, apiVersion = 'apps/v1') => ({
  ownerReferences: [{ apiVersion, kind, name, uid: name, controller: true }],
});
const ended = (exitCode, reason, from, to) => ({
  terminated: { exitCode, reason, startedAt: ago(from), finishedAt: ago(to) },
});
const withMetadata = (written, metadata) => ({ ...written, metadata: { ...written.metadata, ...metadata } });

function pod(container: object, { status = {}, spec = {}, metadata = {}, name = 'web-1-a' } = {}) {
  const state = { name: 'app', ready: false, restartCount: 0, ...container };
  const conditions = [{ type: 'Ready', status: state.ready ? 'True' : 'False', lastTransitionTime: ago(1) }];
  const containers = [{ name: 'app', image: 'registry.example.com/web:2', resources: { limits: { memory: '1Gi' } } }];
  return object(
    'v1',
    'Pod',
    name,
    {
      spec: { containers, nodeName: 'n1', ...spec },
      status: { phase: 'Running', conditions, containerStatuses: [state], ...status },
    },
    { labels: { app: 'web' }, ...metadata },
  );
}

const up = (minutes, more = {}) => pod({ ready: true, state: { running: { startedAt: ago(minutes) } }, ...more });
const pulling = (message, options?) => pod({ state: { waiting: { reason: 'ErrImagePull', message } } }, options);
const crashing = (options?) =>
  pod(
    { restartCount: 5, state: { waiting: { reason: 'CrashLoopBackOff' } }, lastState: ended(1, 'Error', 2, 1) },
    options,
  );
const failed = (minutes, status, metadata = owned('ReplicaSet', 'web-1')) =>
  pod(
    { state: ended(137, 'Error', minutes + 9, minutes) },
    {
      metadata,
      spec: { restartPolicy: 'Never' },
      status: {
        phase: 'Failed',
        conditions: [{ type: 'Ready', status: 'False', lastTransitionTime: ago(minutes) }],
        ...status,
      },
    },
  );
const LOW_MEMORY = {
  reason: 'Evicted',
  message: 'The node was low on resource: memory. Threshold quantity: 100Mi, available: 20Mi.',
};
const pending = (minutes) => {
  const condition = {
    type: 'PodScheduled',
    status: 'False',
    reason: 'Unschedulable',
    message: '0/1 nodes are available: 1 Insufficient cpu.',
    lastTransitionTime: ago(minutes),
  };
  return pod(
    {},
    { spec: { nodeName: undefined }, status: { phase: 'Pending', conditions: [condition], containerStatuses: [] } },
  );
};
const node = (conditions, metadata = {}) =>
  object('v1', 'Node', 'n1', { status: { conditions, allocatable: { cpu: '4' } } }, metadata);
const event = (reason, count, minutes, kind = 'Pod', type = 'Warning') =>
  object('v1', 'Event', reason, {
    type,
    reason,
    count,
    message: 'it went wrong',
    lastTimestamp: ago(minutes),
    involvedObject: { kind, namespace: 'shop', name: 'web-1-a' },
  });
const job = (minutes) =>
  object(
    'batch/v1',
    'Job',
    'run-1',
    { spec: {}, status: { conditions: [{ type: 'Failed', status: 'True', reason: 'BackoffLimitExceeded' }] } },
    { creationTimestamp: ago(minutes), ...owned('CronJob', 'run', 'batch/v1') },
  );
const cronJob = (scheduled, succeeded) =>
  object('batch/v1', 'CronJob', 'run', {
    spec: { jobTemplate: {} },
    status: { lastScheduleTime: ago(scheduled), lastSuccessfulTime: ago(succeeded) },
  });
const web = (status = {}, container = {}) => ({
  ...deployment('web', { containers: [{ name: 'app', ...container }] }),
  status,
});
const short = (minutes) =>
  web({ conditions: [{ type: 'Available', status: 'False', lastTransitionTime: ago(minutes) }] });
const budget = (metadata = {}, desiredHealthy = 2) =>
  object(
    'policy/v1',
    'PodDisruptionBudget',
    'db',
    { spec: { minAvailable: desiredHealthy }, status: { expectedPods: 2, desiredHealthy, disruptionsAllowed: 0 } },
    metadata,
  );
const autoscaler = (message, minutes) =>
  object('autoscaling/v2', 'HorizontalPodAutoscaler', 'web', {
    status: { conditions: [{ type: 'ScalingActive', status: 'False', message, lastTransitionTime: ago(minutes) }] },
  });
const route = (status) =>
  object('gateway.networking.k8s.io/v1', 'HTTPRoute', 'web', {
    status: { parents: [{ parentRef: { name: 'edge' }, conditions: [{ type: 'Accepted', status }] }] },
  });
const listening = (ports) => pod({ ready: true }, { spec: { containers: [{ name: 'app', ports }] } });
const someSecret = object('v1', 'Secret', 'other');
const TLS = { tls: [{ secretName: 'web-tls' }] };
const WEBHOOK = object('admissionregistration.k8s.io/v1', 'MutatingWebhookConfiguration', 'inject', {
  webhooks: [
    { name: 'inject.example.com', rules: [{}], clientConfig: { service: { namespace: 'shop', name: 'web' } } },
  ],
});
const slice = (ready) =>
  object(
    'discovery.k8s.io/v1',
    'EndpointSlice',
    'web-x',
    { endpoints: [{ conditions: { ready } }] },
    { labels: { 'kubernetes.io/service-name': 'web' } },
  );

async function findingsOf(objects) {
  const items = objects.map((one) =>
    /^Node$|Webhook/.test(one.kind) ? one : withMetadata(one, { namespace: 'shop' }),
  );
  const report = await reportOf(await connectWritten(JSON.stringify({ apiVersion: 'v1', kind: 'List', items })));
  expect(report.conclusive).toBe(true);
  return report.findings;
}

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
