import { context, defineTool, namespace, optionalText } from './define.ts';

export const k8sMetrics = defineTool({
  name: 'k8s_metrics',
  effect: 'read',
  description: "Use to see a workload's or node's CPU, throttling, memory, restarts and volumes over time.",
  input: {
    kind: optionalText,
    name: optionalText,
    namespace,
    since: optionalText.describe('Default 1h'),
    query: optionalText.describe('PromQL, in place of kind and name'),
    context,
  },
  async run(args, call) {
    const { showMetrics } = await import('../read/metrics/metrics.ts');
    return showMetrics(await call.clusters.open(args.context, call.signal), args, call);
  },
});
