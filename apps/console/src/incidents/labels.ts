// What an alert's labels point to. They are anyone's text, so only valid names come out of here.
import type { ObjectRef } from '@bowline/kit';
import {
  alertNamespaceOf,
  isAboutNode,
  nodeNamedBy,
  objectsNamedBy,
  type Labels,
  type NamedObject,
} from '@bowline/kit/metrics';

export const NAMESPACE_NAME = /^[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?$/;
export const OBJECT_NAME = /^[a-z0-9][a-z0-9.:-]{0,252}$/;
/** Contexts of EKS and OpenShift have colons, slashes and at signs. */
export const CONTEXT_NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_.:/@+= -]{0,252}$/u;

/** The usual scrape jobs and exporters, whose names say nothing about what is wrong. */
const EXPORTER = /kube-state-metrics|^kubelet$|cadvisor|^kubernetes-/;

/** Undefined for an alert about a node, which has only its exporter's namespace. */
export function namespaceOf(labels: Labels): string | undefined {
  const namespace = alertNamespaceOf(labels);
  return namespace !== undefined && NAMESPACE_NAME.test(namespace) && !isAboutNode(labels) ? namespace : undefined;
}

/** The objects of its namespace that it may be about, the likeliest first. */
export function subjectsOf(labels: Labels): NamedObject[] {
  const named = objectsNamedBy(labels).filter(({ name }) => OBJECT_NAME.test(name));
  const direct = named.filter(({ isOfTarget }) => !isOfTarget);
  return direct.length > 0 ? direct : named.filter(({ name }) => !EXPORTER.test(name));
}

/** The object that it is most likely about. */
export function objectOf(labels: Labels): ObjectRef | undefined {
  const namespace = namespaceOf(labels);
  if (namespace !== undefined) {
    const [subject] = subjectsOf(labels).filter(({ label }) => label !== 'job');
    return subject && { kind: subject.kind, namespace, name: subject.name };
  }
  const node = isAboutNode(labels) ? nodeNamedBy(labels) : labels.node;
  return node !== undefined && OBJECT_NAME.test(node) ? { kind: 'Node', name: node } : undefined;
}

/** The cluster that an alert says it comes from. */
export function clusterOf(labels: Labels, clusterLabel: string): string | undefined {
  return (Object.hasOwn(labels, clusterLabel) ? labels[clusterLabel] : labels.context) || undefined;
}
