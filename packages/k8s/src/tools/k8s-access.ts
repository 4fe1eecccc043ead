import { z } from 'zod';
import { context, defineTool, namespace, optionalText } from './define.ts';

export const k8sAccess = defineTool({
  name: 'k8s_access',
  effect: 'read',
  description: 'Use on a Forbidden error. Says if a subject may do something, by which binding, or what is missing.',
  input: {
    verb: z.string().min(1),
    resource: z.string().min(1).describe('pods, pods/log, secret/NAME'),
    subject: optionalText.describe('serviceaccount/NAME, user/NAME, group/NAME, or * for who may. Default: you'),
    namespace,
    all_namespaces: z.boolean().optional(),
    context,
  },
  async run(args, call) {
    const { access } = await import('../read/access/access.ts');
    return access(await call.clusters.open(args.context, call.signal), args, call);
  },
});
