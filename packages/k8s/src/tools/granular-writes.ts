// `k8s_apply` with its action, and mostly its kind, fixed by the name.
import { documentText, type Tool } from '@bowline/kit';
import { z } from 'zod';
import type { WriteArguments } from '../change/actions/arguments.ts';
import { findChange } from '../change/undo/find.ts';
import { optionalText, type K8sContext } from './define.ts';
import { actionRequest, writeHandlers } from './write-handlers.ts';
import { writeInput, writeSeconds } from './write-input.ts';

const { namespace, context, force, patch_type, revision, change, timeout_seconds } = writeInput;

const required = z.string().min(1);
const node = { name: required };
const one = { name: required, namespace };
const withValues = { ...one, values: z.looseObject({}).describe('Key to value; null removes') };
const workload = { ...one, kind: z.enum(['deployment', 'statefulset', 'daemonset']).optional() };
const patch = {
  patch: documentText.optional().describe('In place of manifest: a patch to kind and name'),
  patch_type,
  kind: optionalText,
  name: optionalText,
};
const plan = optionalText.describe('The ID from k8s_plan, or from a refusal');

type Row = [name: string, fixed: WriteArguments, input: z.ZodRawShape, use: string];

// oxfmt-ignore
const WRITES: Row[] = [
  ['k8s_delete_pod', { action: 'delete', kind: 'pods' }, one, 'delete one pod. For all of a Deployment, use k8s_restart_deployment'],
  ['k8s_label_pod', { action: 'label', kind: 'pods' }, withValues, "set or remove a pod's labels"],
  ['k8s_annotate_pod', { action: 'annotate', kind: 'pods' }, withValues, "set or remove a pod's annotations"],
  ['k8s_drain_node', { action: 'drain' }, { ...node, force, timeout_seconds }, 'cordon a node and evict its pods'],
  ['k8s_cordon_node', { action: 'cordon' }, node, 'keep new pods off a node. To empty it too, use k8s_drain_node'],
  ['k8s_uncordon_node', { action: 'uncordon' }, node, 'let pods onto a node again'],
  ['k8s_restart_deployment', { action: 'restart', kind: 'deployments.apps' }, one, "replace a Deployment's pods by a rollout"],
  ['k8s_scale_deployment', { action: 'scale', kind: 'deployments.apps' }, { ...one, replicas: z.int().min(0) }, "set a Deployment's replicas"],
  ['k8s_rollout_undo', { action: 'rollback', kind: 'deployment' }, { ...workload, revision }, 'roll a workload back to a revision from k8s_rollout_history'],
  ['k8s_apply_manifest', { action: 'apply' }, { manifest: documentText.optional(), ...patch, namespace, force }, 'apply YAML or JSON text, whole or as a patch. For a file, use k8s_apply_from_file'],
  ['k8s_apply_from_file', { action: 'apply' }, { path: required, namespace, force }, 'apply a file, a folder or a kustomization'],
  ['k8s_delete_resource', { action: 'delete' }, { kind: required, ...one }, 'delete one object of any kind'],
  ['k8s_undo', { action: 'undo' }, { change }, 'take back a change that one of these tools made'],
];

export const granularWrites = (): Tool<K8sContext>[] =>
  WRITES.map(([name, fixed, input, use]) => {
    const allArguments = (args: Partial<WriteArguments>): WriteArguments => ({
      ...fixed,
      ...args,
      action: args.patch === undefined ? fixed.action : 'patch',
      kind: args.kind ?? fixed.kind,
    });
    async function requestOf(args: Partial<WriteArguments>) {
      const request = await actionRequest(allArguments(args));
      return { ...request, givesOwnPlan: true };
    }
    return {
      name,
      effect: 'always-ask',
      description: `Use to ${use}. The user approves the diff.`,
      input: { ...input, context, plan },
      ...(fixed.action === 'undo' && { undo: { change: 'change', context: 'context' }, findChange }),
      deadlineSeconds: (args) => writeSeconds(allArguments(args)),
      ...writeHandlers(requestOf),
    };
  });
