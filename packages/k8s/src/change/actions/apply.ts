import { listSome, plural, UsageError } from '@bowline/kit';
import { builtin, DEFINITIONS, isA, NAMESPACES } from '../../objects/kinds.ts';
import { fullNameOf, type Resource } from '../../objects/resource.ts';
import type { Cluster } from '../../cluster/cluster.ts';
import { buildKustomization, findKustomization, kustomizeGrant } from '../kustomize/build.ts';
import { parseManifest } from '../../objects/manifests/documents.ts';
import { readManifestFiles } from '../manifests/files.ts';
import { asList, fieldAt, fieldOf, without } from '../../objects/json.ts';
import { groupOf, type KubeObject } from '../../objects/object.ts';
import { namespaceForWrite } from '../steps/permission.ts';
import { applyAction } from '../plan/action.ts';
import type { Proposal } from '../plan/plan.ts';
import { titleOfSubject, type WriteContext } from '../steps/step.ts';
import type { Subject } from '../steps/send-request.ts';
import { requestApply } from './apply-object.ts';
import { manifestPlanner } from './apply-dependent.ts';

const MOST_OBJECTS = 1000;

export interface ApplyArguments {
  manifest?: string | undefined;
  path?: string | undefined;
  namespace?: string | undefined;
  force?: boolean | undefined;
}

async function readObjects({ config, signal }: Cluster, { manifest, path }: ApplyArguments): Promise<KubeObject[]> {
  if (manifest !== undefined && path === undefined) return parseManifest(manifest, 'manifest');
  if (manifest !== undefined || path === undefined)
    throw new UsageError('apply needs exactly one of manifest and path.');
  const kustomizations = kustomizeGrant(config.scope);
  const manifests = { key: 'kube_manifest_paths', folders: config.scope.kube_manifest_paths };
  // A kustomization is built or refused, even in a folder of plain manifests. Its files are never applied as they are.
  const found = await Promise.all(
    [kustomizations, manifests].map((grant) => findKustomization(grant, path).catch(() => undefined)),
  );
  const folder = found.find(Boolean);
  if (folder) return buildKustomization(kustomizations, folder, signal);
  const files = await readManifestFiles(manifests, path);
  return files.flatMap(({ source, text }) => parseManifest(text, source));
}

function defines({ spec }: KubeObject, { apiVersion, kind }: KubeObject): boolean {
  const versions = asList(fieldOf(spec, 'versions')).map((version) => String(fieldOf(version, 'name')));
  return (
    versions.some((version) => apiVersion.endsWith(`/${version}`)) &&
    fieldOf(spec, 'group') === groupOf(apiVersion) &&
    fieldAt(spec, 'names', 'kind') === kind
  );
}

/** The object's kind, if one of the manifest's own CRDs defines it. The cluster may not have it yet. */
function definedIn(definitions: readonly KubeObject[], object: KubeObject): Resource<KubeObject> | undefined {
  const definition = definitions.find((candidate) => defines(candidate, object));
  if (!definition) return undefined;
  const pluralName = String(fieldAt(definition.spec, 'names', 'plural'));
  const isNamespaced = fieldOf(definition.spec, 'scope') !== 'Cluster';
  return builtin(object.apiVersion, object.kind, pluralName, isNamespaced);
}

async function subjectOf(
  cluster: Cluster,
  object: KubeObject,
  definitions: KubeObject[],
  given: string | undefined,
): Promise<Subject> {
  const resource = definedIn(definitions, object) ?? (await cluster.resolve(object.kind, object.apiVersion));
  const { name, namespace: own } = object.metadata;
  if (resource.namespaced && own && given !== undefined && own !== given)
    throw new UsageError(
      `${object.kind} "${name}" says namespace "${own}", and the call says "${given}". Drop one of them.`,
    );
  return { resource, name, namespace: namespaceForWrite(cluster, resource, own || given) };
}

export async function proposeApply(writeContext: WriteContext, args: ApplyArguments): Promise<Proposal> {
  const { cluster } = writeContext;
  const objects = await readObjects(cluster, args);
  if (objects.length === 0) throw new UsageError(`${args.path ?? 'manifest'} holds no object.`);
  if (objects.length > MOST_OBJECTS)
    throw new UsageError(`There are ${objects.length} objects, and the limit is ${MOST_OBJECTS}.`);

  // Namespaces and CRDs are written first, since the other objects may need them.
  const namespaces = objects.filter((object) => isA(NAMESPACES, object));
  const definitions = objects.filter((object) => isA(DEFINITIONS, object));
  const documents = new Map<string, { subject: Subject; manifest: KubeObject }>();
  for (const object of new Set([...namespaces, ...definitions, ...objects])) {
    const subject = await subjectOf(cluster, object, definitions, args.namespace);
    const { resource, namespace, name } = subject;
    const key = JSON.stringify([fullNameOf(resource), namespace, name]);
    if (documents.has(key)) throw new UsageError(`${titleOfSubject(subject)} is in the manifest twice.`);
    const metadata = namespace ? { ...object.metadata, namespace } : without(object.metadata, ['namespace']);
    documents.set(key, { subject, manifest: { ...object, metadata } });
  }

  const warnings: string[] = [];
  const requestedChanges = [...documents.values()].map(({ subject, manifest }) =>
    requestApply(subject, manifest, args.force ?? false, (warning) =>
      warnings.push(`${titleOfSubject(subject)}: ${warning}`),
    ),
  );
  const titles = listSome(
    requestedChanges.map(({ subject }) => titleOfSubject(subject)),
    2,
  );
  const summary = `apply ${requestedChanges.length > 2 ? `${plural(requestedChanges.length, 'object')}: ` : ''}${titles}`;
  return {
    summary,
    actionOf: applyAction,
    requestedChanges,
    warnings,
    planStep: manifestPlanner(writeContext, requestedChanges),
  };
}
