// The kinds that a list of changes, the watch, or a comparison of namespaces reads beside workloads.
import type { Catalogue } from './api/catalogue.ts';
import { fullNameOf, type Resource } from '../objects/resource.ts';
import type { KubeObject } from '../objects/object.ts';

const PLURALS_BY_GROUP: Record<string, readonly string[]> = {
  '': [
    'configmaps',
    'secrets',
    'services',
    'serviceaccounts',
    'persistentvolumeclaims',
    'replicationcontrollers',
    'resourcequotas',
    'limitranges',
    'namespaces',
  ],
  batch: ['cronjobs'],
  autoscaling: ['horizontalpodautoscalers'],
  policy: ['poddisruptionbudgets'],
  'networking.k8s.io': ['ingresses', 'ingressclasses', 'networkpolicies'],
  'rbac.authorization.k8s.io': ['roles', 'rolebindings', 'clusterroles', 'clusterrolebindings'],
  'admissionregistration.k8s.io': [
    'validatingwebhookconfigurations',
    'mutatingwebhookconfigurations',
    'validatingadmissionpolicies',
    'validatingadmissionpolicybindings',
  ],
  'storage.k8s.io': ['storageclasses'],
  'gateway.networking.k8s.io': ['gateways', 'httproutes', 'grpcroutes', 'tlsroutes', 'tcproutes', 'referencegrants'],
  'route.openshift.io': ['routes'],
  'traefik.io': ['ingressroutes'],
  'networking.istio.io': ['virtualservices', 'destinationrules'],
  'security.istio.io': ['authorizationpolicies', 'peerauthentications'],
  'cilium.io': ['ciliumnetworkpolicies', 'ciliumclusterwidenetworkpolicies'],
  'argoproj.io': ['rollouts'],
};

const FULL_NAMES = new Set(
  Object.entries(PLURALS_BY_GROUP).flatMap(([group, plurals]) =>
    plurals.map((plural) => (group ? `${plural}.${group}` : plural)),
  ),
);

/** The kinds that people configure, as far as this cluster has them. */
export function configurationKinds(catalogue: Catalogue): Resource<KubeObject>[] {
  return catalogue.preferred.filter((resource) => FULL_NAMES.has(fullNameOf(resource)));
}
