import { writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { eventually } from '../process/eventually.ts';
import { base64Of, type Endpoint, type Kubectl, kubectlFor, writeKubeconfig } from './kubectl.ts';
import { signingRequest } from './pki.ts';

interface User {
  /** As the API server knows the user. */
  name: string;
  kubeconfig: string;
}

export interface Users {
  /** May do anything. */
  admin: User & { token: string };
  /** Has the `view` role everywhere, so cannot read Secrets or nodes. */
  readOnly: User & { token: string };
  /** Has the `edit` role in `default` and in each test's namespace, and nothing elsewhere. */
  certificate: User & { certFile: string; keyFile: string };
}

export const RBAC = 'rbac.authorization.k8s.io';
const CERTIFICATE_USER = 'developer';

/** Gives a user a ClusterRole. */
export function binding(kind: string, name: string, role: string, user: string, namespace?: string) {
  return {
    apiVersion: `${RBAC}/v1`,
    kind,
    metadata: { name, namespace },
    roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name: role },
    subjects: [{ apiGroup: RBAC, kind: 'User', name: user }],
  };
}

export const certificateUserBinding = (namespace: string): object =>
  binding('RoleBinding', 'lab-developer', 'edit', CERTIFICATE_USER, namespace);

/** Makes the users through the API alone, so that a cluster that the lab did not start gets the same ones. */
export async function createUsers(folder: string, endpoint: Endpoint, kubectl: Kubectl): Promise<Users> {
  const apply = (items: object[]) =>
    kubectl(
      ['apply', '--server-side', '--force-conflicts', '--validate=false', '-f', '-'],
      JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
    );

  async function tokenUser(account: string, role: string, file: string) {
    const name = `system:serviceaccount:kube-public:${account}`;
    await apply([
      { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: account, namespace: 'kube-public' } },
      binding('ClusterRoleBinding', account, role, name),
    ]);
    const token = (await kubectl(['create', 'token', account, '--namespace=kube-public', '--duration=720h'])).trim();
    const kubeconfig = join(folder, file);
    await writeKubeconfig(kubeconfig, endpoint, { token });
    return { name, token, kubeconfig };
  }

  async function certificateUser() {
    const request = await signingRequest(folder, 'developer', `/CN=${CERTIFICATE_USER}/O=developers`);
    const name = basename(folder).toLowerCase();
    await apply([
      certificateUserBinding('default'),
      {
        apiVersion: 'certificates.k8s.io/v1',
        kind: 'CertificateSigningRequest',
        metadata: { name },
        spec: { request: btoa(request), signerName: 'kubernetes.io/kube-apiserver-client', usages: ['client auth'] },
      },
    ]);
    await kubectl(['certificate', 'approve', name]);
    await kubectl(['wait', `csr/${name}`, '--for=jsonpath={.status.certificate}', '--timeout=90s']);
    const certificate = await kubectl(['get', `csr/${name}`, '--output=jsonpath={.status.certificate}']);

    const certFile = join(folder, 'developer.crt');
    const keyFile = join(folder, 'developer.key');
    const kubeconfig = join(folder, 'kubeconfig-certificate');
    await writeFile(certFile, certificate, 'base64');
    await writeKubeconfig(kubeconfig, endpoint, {
      'client-certificate-data': certificate,
      'client-key-data': await base64Of(keyFile),
    });
    return { name: CERTIFICATE_USER, kubeconfig, certFile, keyFile };
  }

  const [admin, readOnly, certificate] = await Promise.all([
    eventually(() => tokenUser('lab-admin', 'cluster-admin', 'kubeconfig')),
    eventually(() => tokenUser('lab-read-only', 'view', 'kubeconfig-read-only')),
    certificateUser(),
  ]);
  // The built-in roles are empty until a controller has put them together.
  await eventually(() => kubectlFor(certificate.kubeconfig, join(folder, 'kubectl-cache'))(['get', 'pods']));
  return { admin, readOnly, certificate };
}
