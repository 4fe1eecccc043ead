import { toolsWith } from '@bowline/kit';
import { z } from 'zod';
import type { History } from '../cluster/history/history.ts';
import type { Clusters } from '../cluster/reachable-clusters.ts';
import type { WriteState } from '../change/plan/write-state.ts';

export interface K8sContext {
  clusters: Clusters;
  writeState: WriteState;
  history: History;
}

/**
 * Every tool's file is loaded at start-up, for the tool list. A tool with much code of its own imports that code in its
 * `run`, since parsing it all would add a tenth to the start-up.
 */
export const defineTool = toolsWith<K8sContext>();

/** An empty text never arrives: kit takes it to mean that the argument is left out. */
export const optionalText = z.string().optional();

export const namespace = optionalText;
export const context = optionalText;
