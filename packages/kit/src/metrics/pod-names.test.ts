import { expect, it } from 'vitest';
import { podNamePattern, workloadNameOf } from './pod-names.ts';

const LONG = 'a'.repeat(52);

it.each([
  ['Deployment', 'web', 'web-7586fb5856-jrqf5', 'web-api-7586fb5856-jrqf5'],
  ['Deployment', 'web.v1', 'web.v1-c4696d859-trhvq', 'web-v1-c4696d859-trhvq'],
  ['Deployment', LONG, `${LONG}-7586fjrqf5`, `${LONG}-0`],
  ['StatefulSet', 'db', 'db-12', 'db-backup-0'],
  ['DaemonSet', 'agent', 'agent-x7k2p', 'agent-7586fb5856-jrqf5'],
  ['CronJob', 'report', 'report-29012345-x7k2p', 'report-weekly-29012345-x7k2p'],
])('tells the pods of %s %s from those of a neighbour', (kind, name, own, other) => {
  const pattern = new RegExp(`^(?:${podNamePattern(kind, name)})$`);
  expect([pattern.test(own), pattern.test(other)]).toEqual([true, false]);
});

it.each([
  ['web-7d4b9c6f8-x2x7k', 'web'],
  ['web-worker-7d4b9c6f8-x2x7k', 'web-worker'],
  ['agent-x2x7k', 'agent'],
  ['db-12', 'db'],
  ['report-29301840-x2x7k', 'report'],
  ['web-debug', 'web-debug'],
])('takes %s for a pod of %s', (pod, workload) => {
  expect(workloadNameOf(pod)).toBe(workload);
});
