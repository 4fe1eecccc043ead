import { SHARED_INSTRUCTIONS } from '@bowline/kit';
import { expect, it } from 'vitest';
import { User } from '../testing/user.ts';

it('passes on what its own servers say of the tools that no rule denies', async () => {
  const user = new User({
    k8s: { enabled: true, allow_writes: true, kubeconfig: '~/project/kubeconfig' },
    permissions: { deny: ['k8s_apply'] },
  });
  user.write('kubeconfig', 'current-context: staging\ncontexts: [{name: staging, context: {namespace: shop}}]');
  const client = await user.serve();
  expect(client.mcp.getInstructions().split('\n')).toEqual([
    'Kubernetes defaults at the start: context "staging", namespace "shop".',
    'When something is wrong in a cluster, call k8s_diagnose first.',
    SHARED_INSTRUCTIONS,
  ]);
});
