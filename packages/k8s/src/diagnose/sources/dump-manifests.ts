// Tells manifests as people write them from objects that a cluster gave, and fills in what applying them would.
import { dirname, relative } from 'node:path';
import { groupBy } from '@bowline/kit';
import { isFields } from '../../objects/json.ts';
import { isA, NETWORK_POLICIES, PODS, type NetworkPolicy } from '../../objects/kinds.ts';
import type { KubeObject } from '../../objects/object.ts';
import { templateOf } from '../../relations/owners.ts';
import { MANIFEST_FILE, PATCHED_FIELDS } from '../manifest-marks.ts';
import { isKustomizationFile, Kustomizations } from './dump-kustomizations.ts';

/** A dump has no discovery to say which kinds have no namespace. */
const CLUSTER_WIDE =
  /^Cluster.|(?:Class|WebhookConfiguration)$|^(?:Namespace|Node|PersistentVolume|CustomResourceDefinition|APIService|CSIDriver|ValidatingAdmissionPolicy(?:Binding)?)$/;

export interface FileContent {
  path: string;
  documents: unknown[];
  objects: KubeObject[];
}

const isEmpty = (value: unknown): boolean =>
  value === undefined || (isFields(value) && Object.values(value).every(isEmpty));

/** `kubectl create --dry-run` writes an empty status into a manifest. */
function isFromCluster({ metadata, status }: KubeObject): boolean {
  return (metadata.uid ?? metadata.resourceVersion ?? metadata.creationTimestamp) !== undefined || !isEmpty(status);
}

const showsLife = (object: KubeObject): boolean =>
  object.kind === 'Event' || (isA(PODS, object) && isFromCluster(object));

/** Whether the files are a repository's: nothing in them runs. One file must also hold a workload to count as one. */
export function areManifests(files: readonly FileContent[], isFolder: boolean): boolean {
  if (files.some(({ objects }) => objects.some(showsLife))) return false;
  const isWritten = (object: KubeObject): boolean =>
    !isFromCluster(object) && (isFolder || templateOf(object) !== undefined);
  return files.some(({ objects }) => objects.some(isWritten));
}

/** The namespace that these objects name, if they name only one. */
function soleNamespaceOf(objects: readonly KubeObject[]): string | undefined {
  const named = new Set(
    objects.flatMap(({ kind, metadata }) => (kind === 'Namespace' ? metadata.name : (metadata.namespace ?? []))),
  );
  return named.size === 1 ? [...named][0] : undefined;
}

/** The defaults that the API server writes into a policy, and that its meaning depends on. */
function withPolicyDefaults(policy: NetworkPolicy): NetworkPolicy {
  const { ingress, egress, podSelector = {} } = policy.spec ?? {};
  const policyTypes = policy.spec?.policyTypes ?? (egress?.length ? ['Ingress', 'Egress'] : ['Ingress']);
  return { ...policy, spec: { podSelector, policyTypes, ingress, egress } };
}

/** `root` is the folder that file names are given from. The objects are copied, since their parts are shared. */
export function manifestsIn(files: readonly FileContent[], root: string): KubeObject[] {
  const kustomizations = new Kustomizations(new Map(files.map(({ path, documents }) => [path, documents])));
  const whole = files.filter(({ path }) => !kustomizations.patchFiles.has(path));
  const ofAll = soleNamespaceOf(whole.flatMap(({ objects }) => objects));
  const manifests: KubeObject[] = [];
  for (const neighbours of groupBy(whole, ({ path }) => dirname(path)).values()) {
    const fallback = soleNamespaceOf(neighbours.flatMap(({ objects }) => objects)) ?? ofAll ?? 'default';
    for (const { path, objects } of neighbours) {
      for (const object of isKustomizationFile(path) ? kustomizations.generatedBy(path) : objects) {
        const marks = {
          [MANIFEST_FILE]: relative(root, path),
          [PATCHED_FIELDS]: kustomizations.patchedFieldsOf(object).join(' '),
        };
        const annotations = isFromCluster(object)
          ? object.metadata.annotations
          : { ...object.metadata.annotations, ...marks };
        const complete = isA(NETWORK_POLICIES, object) ? withPolicyDefaults(object) : object;
        for (const imposed of kustomizations.namespacesOf(path)) {
          const namespace = CLUSTER_WIDE.test(object.kind)
            ? undefined
            : (imposed ?? object.metadata.namespace ?? fallback);
          manifests.push({ ...complete, metadata: { ...object.metadata, namespace, annotations } });
        }
      }
    }
  }
  return manifests;
}
