import { z } from 'zod';
import { SYNC_SECONDS, type SyncArguments } from '../change/argocd/arguments.ts';
import { context, defineTool, namespace, optionalText } from './define.ts';
import { writeHandlers } from './write-handlers.ts';

async function requestOf(args: SyncArguments) {
  const { syncRequest } = await import('../change/argocd/sync.ts');
  return syncRequest(args);
}

export const argocdAppSync = defineTool({
  name: 'argocd_app_sync',
  effect: 'always-ask',
  description:
    'Use to sync an application from argocd_app_list with its source. The user approves what is out of sync and what would be pruned. There is no undo.',
  input: {
    name: z.string().min(1),
    namespace,
    context,
    prune: z.boolean().optional().describe('Also delete what the source no longer has'),
    timeout_seconds: z.int().min(0).max(3600).optional().describe(`For the outcome. Default ${SYNC_SECONDS}`),
    plan: optionalText.describe('Only if a refusal gave one'),
  },
  deadlineSeconds: ({ timeout_seconds = SYNC_SECONDS }) => timeout_seconds + 90,
  ...writeHandlers(requestOf),
});
