// The demo on a control plane alone. A Service's selector is a fault that shows, and can be mended, with no pod running.
import { type Cluster, kubectlOf } from '../cluster/cluster.ts';
import { step } from '../process/steps.ts';
import { type Bowline, say } from './program.ts';
import { deployStorefront } from './shop.ts';

const FIX = { action: 'patch', kind: 'svc', name: 'storefront', patch: 'spec: {selector: {app: storefront}}' };

export async function runWithoutPods(cluster: Cluster, namespace: string, bowline: Bowline): Promise<void> {
  async function showSelector(): Promise<void> {
    const args = ['get', 'svc', 'storefront', '-o', 'wide'];
    say(`$ kubectl ${args.join(' ')}`);
    process.stdout.write(await kubectlOf(cluster)([...args, '-n', namespace]));
  }

  await step('Making a storefront whose Service has a misspelt selector', () => deployStorefront(cluster, namespace));
  say(`No pod runs here: ${cluster.node.missing}.`);
  console.log('The API server is real, and so are the diff, the change and the undo. The pod stays Pending.');
  console.log('So after your yes Bowline will not call the storefront fixed, and will offer the undo.');
  await showSelector();
  await bowline.run(['triage', 'svc/storefront'], [0, 1]);
  if (process.stdin.isTTY) return showSelector();
  await bowline.run(['call', 'k8s_plan', JSON.stringify(FIX)]);
  say('That is the fix’s diff. Run the demo in a terminal to give your yes, and to undo the change.');
}
