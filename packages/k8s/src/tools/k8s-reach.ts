import { z } from 'zod';
import { context, defineTool, namespace } from './define.ts';

export const k8sReach = defineTool({
  name: 'k8s_reach',
  effect: 'read',
  description:
    'Use when a pod cannot reach an address. Names the first step that fails: DNS, Service, port or NetworkPolicy.',
  input: {
    from: z.string().min(1).describe('deploy/web, pod/NAME'),
    to: z.string().min(1).describe('As the program writes it: api.other:8080, or a URL'),
    namespace,
    context,
  },
  async run(args, call) {
    const { reach } = await import('../read/reach/reach.ts');
    return reach(await call.clusters.open(args.context, call.signal), args);
  },
});
