import { expect, it } from 'vitest';
import { kubernetesPrograms } from '../cluster/control-plane.ts';
import { describeWith } from '../testing/index.ts';
import { startSeededCluster } from './seed.ts';

describeWith(kubernetesPrograms, 'the seeder', () => {
  it('makes distinct, owned pods, of which exactly those that it names are unhealthy', async ({ onTestFinished }) => {
    const { request, unhealthy, stop } = await startSeededCluster(100);
    onTestFinished(stop);
    const list = async (path) => JSON.parse(await request(path)).items;
    const pods = await list('/api/v1/pods');
    const isReady = (pod) => pod.status.conditions.some(({ type, status }) => type === 'Ready' && status === 'True');

    expect(new Set(pods.map((pod) => pod.metadata.uid)).size).toBe(100);
    expect(pods.filter((pod) => !isReady(pod)).map((pod) => pod.metadata.name)).toEqual(
      unhealthy.map(({ name }) => name),
    );
    expect(JSON.stringify(pods).length / 100).toBeCloseTo(8500, -3);
    expect([unhealthy.length, new Set(unhealthy.map(({ fault }) => fault)).size]).toEqual([20, 6]);
    expect(new Set(pods.map((pod) => pod.metadata.ownerReferences[0].uid))).toEqual(
      new Set((await list('/apis/apps/v1/replicasets')).map(({ metadata }) => metadata.uid)),
    );
  });
});
