import { toolsWith } from '@bowline/kit';
import { z } from 'zod';
import type { History } from '../cluster/history/history.ts';
import type { Clusters } from '../cluster/reachable-clusters.ts';
import type { WriteState } from '../change/plan/plan-and-apply.ts';

export interface K8sContext {
  clusters: Clusters;
  writeState: WriteState;
  history: History;
}

export const defineTool = toolsWith<K8sContext>();

/** An empty text never arrives: kit takes it to mean that the argument is left out. */
export const optionalText = z.string().optional();

export const namespace = optionalText;
export const context = optionalText;
