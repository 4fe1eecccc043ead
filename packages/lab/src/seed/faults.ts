import { imageOf, minutesAgo, podStatus, type podTemplate } from './workload.ts';

type Container = ReturnType<typeof podTemplate>['spec']['containers'][0];

export interface Fault {
  name: string;
  /** Whether the pod has a node. */
  scheduled: boolean;
  /** What differs from a healthy pod's container. */
  container?: (healthy: Container) => Partial<Container>;
  status: (app: string, podIP: string) => object;
  event: { reason: string; message: string };
}

const NO_ROOM = '0/20 nodes are available: 20 Insufficient memory.';
const NO_KEY = "couldn't find key zone in ConfigMap shop/settings";
const RESTARTING = { reason: 'BackOff', message: 'Back-off restarting failed container app' };

const ended = (reason: string, exitCode: number) => ({
  terminated: { reason, exitCode, startedAt: minutesAgo(3), finishedAt: minutesAgo(2) },
});
const neverStarted = (reason: string, message: string) => ({
  state: { waiting: { reason, message } },
  started: false,
  imageID: '',
  containerID: undefined,
});

export const FAULTS: Fault[] = [
  {
    name: 'CrashLoopBackOff',
    scheduled: true,
    status: (app, podIP) =>
      podStatus(app, podIP, 'Running', {
        state: { waiting: { reason: 'CrashLoopBackOff', message: 'back-off 5m0s restarting failed container=app' } },
        lastState: ended('Error', 1),
        started: false,
        restartCount: 14,
      }),
    event: RESTARTING,
  },
  {
    name: 'OOMKilled',
    scheduled: true,
    status: (app, podIP) =>
      podStatus(app, podIP, 'Running', {
        state: ended('OOMKilled', 137),
        lastState: ended('OOMKilled', 137),
        started: false,
        restartCount: 6,
      }),
    event: RESTARTING,
  },
  {
    name: 'ImagePullBackOff',
    scheduled: true,
    container: ({ image }) => ({ image: `${image}-rc1` }),
    status: (app, podIP) =>
      podStatus(app, podIP, 'Pending', {
        ...neverStarted('ImagePullBackOff', `Back-off pulling image "${imageOf(app)}-rc1"`),
        image: `${imageOf(app)}-rc1`,
      }),
    event: { reason: 'Failed', message: 'Error: ImagePullBackOff' },
  },
  {
    name: 'Unschedulable',
    scheduled: false,
    container: () => ({ resources: { requests: { cpu: '100m', memory: '256Gi' }, limits: { memory: '256Gi' } } }),
    status: () => ({
      phase: 'Pending',
      conditions: [
        {
          type: 'PodScheduled',
          status: 'False',
          reason: 'Unschedulable',
          message: NO_ROOM,
          lastTransitionTime: minutesAgo(25),
        },
      ],
    }),
    event: { reason: 'FailedScheduling', message: NO_ROOM },
  },
  {
    name: 'NotReady',
    scheduled: true,
    status: (app, podIP) => podStatus(app, podIP, 'Running', {}),
    event: { reason: 'Unhealthy', message: 'Readiness probe failed: HTTP probe failed with statuscode: 503' },
  },
  {
    name: 'CreateContainerConfigError',
    scheduled: true,
    container: ({ env }) => ({
      env: [...env, { name: 'ZONE', valueFrom: { configMapKeyRef: { name: 'settings', key: 'zone' } } }],
    }),
    status: (app, podIP) => podStatus(app, podIP, 'Pending', neverStarted('CreateContainerConfigError', NO_KEY)),
    event: { reason: 'Failed', message: `Error: ${NO_KEY}` },
  },
];
