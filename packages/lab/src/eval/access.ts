// What a model may do in the lab. Every question is answered yes, so the cluster itself must set the limits.
import { join } from 'node:path';
import { type Cluster, kubectlOf } from '../cluster/cluster.ts';
import { writeKubeconfig } from '../cluster/kubectl.ts';
import { Objects } from '../cluster/objects.ts';
import { binding, RBAC } from '../cluster/users.ts';
import type { Stage } from '../incidents/stage.ts';

const ACCOUNT = 'lab-evaluated';
const ACCOUNT_NAMESPACE = 'kube-public';
const USER = `system:serviceaccount:${ACCOUNT_NAMESPACE}:${ACCOUNT}`;
const READ = ['get', 'list', 'watch'];

/** What the `view` role leaves out, less Secrets and the proxy to a node, whose files are this machine's. */
const FURTHER_READS = [
  { apiGroups: [''], resources: ['nodes', 'persistentvolumes'], verbs: READ },
  {
    apiGroups: [
      RBAC,
      ...['admissionregistration', 'apiextensions', 'apiregistration', 'networking', 'storage'].map(
        (name) => `${name}.k8s.io`,
      ),
    ],
    resources: ['*'],
    verbs: READ,
  },
  { apiGroups: ['authorization.k8s.io'], resources: ['subjectaccessreviews'], verbs: ['create'] },
];

/**
 * Writes a kubeconfig into `folder`, and gives its path. Its user reads the whole cluster, and changes only the stage's
 * namespaces. There no pod may be privileged, or use the host's files or network.
 */
export async function grantAccess(cluster: Cluster, stage: Stage, folder: string): Promise<string> {
  const objects = new Objects(cluster);
  const kubectl = kubectlOf(cluster);
  await objects.apply([
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: ACCOUNT, namespace: ACCOUNT_NAMESPACE } },
    { apiVersion: `${RBAC}/v1`, kind: 'ClusterRole', metadata: { name: ACCOUNT }, rules: FURTHER_READS },
    binding('ClusterRoleBinding', ACCOUNT, ACCOUNT, USER),
    binding('ClusterRoleBinding', `${ACCOUNT}-view`, 'view', USER),
    ...stage.namespaces.map((namespace) => binding('RoleBinding', ACCOUNT, 'admin', USER, namespace)),
  ]);
  await kubectl(['label', 'namespace', ...stage.namespaces, 'pod-security.kubernetes.io/enforce=baseline']);

  const token = await kubectl(['create', 'token', ACCOUNT, '--namespace', ACCOUNT_NAMESPACE, '--duration=6h']);
  const kubeconfig = join(folder, 'kubeconfig');
  await writeKubeconfig(kubeconfig, cluster, { token: token.trim() }, stage.namespace);
  return kubeconfig;
}
