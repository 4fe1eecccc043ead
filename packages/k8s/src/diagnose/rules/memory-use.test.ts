import { expect, it } from 'vitest';
import { podContainers } from '../facts/containers.ts';
import { memoryUse } from './memory-use.ts';

const MI = 2 ** 20;
const START = Date.parse('2030-01-01T00:00:00Z');
const at = (seconds) => new Date(START + seconds * 1000).toISOString();

/** Memory that has risen in a straight line to 70% of its limit in three minutes. */
function judge(readyAfterSeconds) {
  const pod = {
    kind: 'Pod',
    metadata: { name: 'web' },
    spec: { containers: [{ name: 'main', readinessProbe: {}, resources: { limits: { memory: '100Mi' } } }] },
    status: {
      conditions: [{ type: 'Ready', status: 'True', lastTransitionTime: at(readyAfterSeconds) }],
      containerStatuses: [{ name: 'main', restartCount: 0, state: { running: { startedAt: at(0) } } }],
    },
  };
  const seconds = Array.from({ length: 19 }, (_, index) => index * 10);
  const points = {
    times: seconds.map((second) => START + second * 1000),
    values: seconds.map((second) => (10 + second / 3) * MI),
  };
  return memoryUse(podContainers(pod)[0], { runs: new Map([['', points]]) }, { now: START + 180_000 });
}

it('does not take what a pod loaded before it was Ready for a leak', () => {
  expect(judge(170)).toBeUndefined();
});

it.each([1, 60])('reports growth that goes on in a pod that was Ready after %i s', (seconds) => {
  expect(judge(seconds).rule).toBe('memory-growing');
});
