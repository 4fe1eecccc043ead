import { z } from 'zod';
import { context, defineTool, namespace, optionalText } from './define.ts';

export const k8sDiagnose = defineTool({
  name: 'k8s_diagnose',
  effect: 'read',
  description:
    'Use first when something is wrong in a namespace, the cluster (all_namespaces) or one object. Reads state, logs and alerts, also when all pods are Ready. Gives each cause, worst first, with evidence and, if certain, a fix. To read more, use k8s_get.',
  input: {
    namespace,
    all_namespaces: z.boolean().optional(),
    kind: optionalText,
    name: optionalText,
    context,
    format: z.enum(['text', 'json']).optional(),
  },
  // A cluster's reads have shorter limits of their own. This leaves a slow machine time to parse the largest dump.
  deadlineSeconds: () => 180,
  async run(args, call) {
    const { handleDiagnoseCall } = await import('../diagnose/handle-call.ts');
    return handleDiagnoseCall(args, call);
  },
});
