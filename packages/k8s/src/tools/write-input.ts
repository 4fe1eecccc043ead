import { documentText } from '@bowline/kit';
import { z } from 'zod';
import { ACTION_NAMES, DRAIN_SECONDS, PATCH_TYPES, type WriteArguments } from '../change/actions/arguments.ts';
import { context, namespace, optionalText } from './define.ts';

/** What `k8s_plan` and `k8s_apply` both take. */
export const writeInput = {
  action: z.enum(ACTION_NAMES),
  kind: optionalText,
  name: optionalText,
  namespace,
  context,
  manifest: documentText.optional().describe('apply: YAML or JSON'),
  path: optionalText.describe('apply: a file, folder or kustomization instead'),
  force: z.boolean().optional().describe("apply: take over others' fields. drain: also pods with no controller"),
  patch: documentText.optional().describe('JSON or YAML'),
  patch_type: z.enum(PATCH_TYPES).optional(),
  replicas: z.int().min(0).optional(),
  values: z.looseObject({}).optional().describe('label, annotate: key to value; null removes'),
  revision: z.int().min(0).optional().describe('rollback: default the one before'),
  change: optionalText.describe('undo: its ID; default the latest'),
  timeout_seconds: z.int().min(1).max(3600).optional().describe(`drain: default ${DRAIN_SECONDS}`),
};

/** The time that a write has: for its requests, and for a drain's waiting. */
export function writeSeconds(args: Pick<WriteArguments, 'action' | 'timeout_seconds'>): number {
  const { action, timeout_seconds = DRAIN_SECONDS } = args;
  if (action === 'drain') return timeout_seconds + 60;
  return action === 'apply' || action === 'undo' ? 300 : 60;
}
