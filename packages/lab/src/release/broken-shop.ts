import { homedir } from 'node:os';
import { join } from 'node:path';
import { writeKubeconfig } from '../cluster/kubectl.ts';
import { deployStorefront } from '../demo/shop.ts';
import { freshNamespace, lab } from '../testing/shared-cluster.ts';

export const CAUSE = 'its selector app=store-front matches no pod';

/** Breaks a Service in a new namespace, and gives a kubeconfig whose context is that namespace. */
export async function deployBrokenShop(): Promise<{ namespace: string; kubeconfig: string }> {
  const namespace = await freshNamespace('release');
  await deployStorefront(lab, namespace);
  const kubeconfig = join(homedir(), `kubeconfig-${namespace}`);
  await writeKubeconfig(kubeconfig, lab, { token: lab.admin.token }, namespace);
  return { namespace, kubeconfig };
}
