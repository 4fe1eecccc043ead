/** A kind of object, and where the API serves it. */
export interface Resource<Type = unknown> {
  group: string;
  version: string;
  plural: string;
  kind: string;
  namespaced: boolean;
  /** The resource that `scope.enabled_resource_kinds` must allow, if not this one: a pod's metrics count as the pod. */
  partOf?: Resource;
  /** Never set: it carries the type of the objects. */
  type?: Type;
}

/** What discovery adds. */
export interface ServedResource<Type = unknown> extends Resource<Type> {
  singular: string;
  shortNames: readonly string[];
  /** The groups of kinds that it is in, such as `all`. */
  categories?: readonly string[] | undefined;
  verbs: readonly string[];
  subresources: readonly string[];
}

export const apiVersionOf = ({ group, version }: Pick<Resource, 'group' | 'version'>): string =>
  group ? `${group}/${version}` : version;

/** "deployments.apps": the same in every version. */
export const fullNameOf = ({ plural, group }: Resource): string => (group ? `${plural}.${group}` : plural);

export const isSameResource = (a: Resource, b: Resource): boolean => a.group === b.group && a.plural === b.plural;

/** Not of Kubernetes itself, as far as its group tells. */
export const isCustom = ({ group }: Resource): boolean => group.includes('.') && !group.endsWith('.k8s.io');
