import type { TestProject } from 'vitest/node';
import { type Cluster, openCluster } from '../cluster/cluster.ts';
import { reasonToSkip } from './skipping.ts';

declare module 'vitest' {
  interface ProvidedContext {
    lab: { cluster?: Cluster; missing?: string } | undefined;
  }
}

/** One cluster for all the files of the `cluster` project. */
export default async function setup(project: TestProject) {
  try {
    const { stop, ...cluster } = await openCluster();
    project.provide('lab', { cluster });
    return stop;
  } catch (error) {
    project.provide('lab', { missing: reasonToSkip(error) });
    return undefined;
  }
}
