import { z } from 'zod';
import { changesView } from '../change/undo/list.ts';
import { get, VIEW_NAMES } from '../read/views/get.ts';
import { context, defineTool, namespace, optionalText } from './define.ts';

export const k8sGet = defineTool({
  name: 'k8s_get',
  effect: 'read',
  description:
    'Use to read anything in a Kubernetes cluster. A list is a table, unhealthy rows first; a name gives a description with events. Secret values are never shown.',
  input: {
    kind: z
      .string()
      .min(1)
      .describe('Any kind (po, deploy, a CRD), several (po,svc), all, or contexts, api-resources, changes'),
    name: optionalText,
    namespace,
    all_namespaces: z.boolean().optional(),
    context,
    selector: optionalText.describe('Labels: app=web'),
    field_selector: optionalText,
    view: z
      .enum(VIEW_NAMES)
      .optional()
      .describe(
        'logs, patterns (logs grouped, errors first): of a pod or all pods of a workload. top: pods, nodes or cluster',
      ),
    filter: optionalText.describe('Only rows or lines with this text; a|b for either'),
    exclude: optionalText,
    fields: z.array(z.string()).optional().describe('yaml: only these, as spec.containers.image'),
    container: optionalText,
    previous: z.boolean().optional().describe('logs: the run that crashed'),
    tail: z.int().min(0).optional(),
    since: optionalText.describe('As 10m, or a time'),
    until: optionalText,
    around: optionalText.describe('logs: a time or a text'),
    against: optionalText.describe('diff: NAMESPACE, @CONTEXT or NAMESPACE@CONTEXT'),
    cursor: optionalText,
  },
  async run(args, call) {
    if (args.kind.trim().toLowerCase() !== 'changes') return get(args, call);
    const { context, namespace, name, filter = name, cursor } = args;
    const cluster = await call.clusters.open(context, call.signal);
    return changesView(cluster, call.writeState.changes, { namespace, filter, cursor, maxBytes: call.maxBytes });
  },
});
