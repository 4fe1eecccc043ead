import { z } from 'zod';
import { changesSince } from '../change/undo/list.ts';
import { context, defineTool, namespace, optionalText } from './define.ts';

export const k8sChanges = defineTool({
  name: 'k8s_changes',
  effect: 'read',
  description:
    'Use to see what changed, when and by whom: rollouts, scaling, releases, and edits to config, routes, RBAC and nodes.',
  input: {
    namespace,
    all_namespaces: z.boolean().optional(),
    kind: optionalText,
    name: optionalText,
    since: optionalText.describe('Default 1h'),
    until: optionalText,
    context,
  },
  async run(args, call) {
    const { listChanges } = await import('../read/changes/list-changes.ts');
    const cluster = await call.clusters.open(args.context, call.signal);
    const ownWrites = (since: number) => changesSince(cluster, call.writeState.changes, since);
    return listChanges(cluster, args, { ownWrites, history: await call.history.stored(cluster) }, call);
  },
});
