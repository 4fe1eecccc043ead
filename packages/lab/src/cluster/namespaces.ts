import { randomBytes } from 'node:crypto';
import type { Kubectl } from './kubectl.ts';
import type { Objects } from './objects.ts';
import { certificateUserBinding } from './users.ts';

const LABEL = 'bowline-lab/temporary';

/** A new namespace in which pods can be made at once. */
export async function createNamespace(objects: Objects, prefix: string): Promise<string> {
  const name = `${prefix}-${randomBytes(3).toString('hex')}`;
  await objects.apply([
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels: { [LABEL]: 'true' } } },
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'default', namespace: name } },
    certificateUserBinding(name),
  ]);
  return name;
}

export async function deleteNamespaces(kubectl: Kubectl, names: string[]): Promise<void> {
  if (names.length > 0) await kubectl(['delete', 'namespace', '--wait=false', '--ignore-not-found', ...names]);
}

/** Clears up after test runs that were killed. */
export async function deleteStaleNamespaces(kubectl: Kubectl, maxAgeMs: number): Promise<void> {
  const { items } = JSON.parse(await kubectl(['get', 'namespaces', '--selector', LABEL, '--output=json'])) as {
    items: { metadata: { name: string; creationTimestamp: string } }[];
  };
  const stale = items.filter(({ metadata }) => Date.now() - Date.parse(metadata.creationTimestamp) > maxAgeMs);
  await deleteNamespaces(
    kubectl,
    stale.map(({ metadata }) => metadata.name),
  );
}
