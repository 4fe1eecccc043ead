// The kinds that only diagnosis reads.
import type { ValidatingWebhookConfiguration } from 'kubernetes-types/admissionregistration/v1.d.ts';
import type * as core from 'kubernetes-types/core/v1.d.ts';
import type * as networking from 'kubernetes-types/networking/v1.d.ts';
import type { PodDisruptionBudget } from 'kubernetes-types/policy/v1.d.ts';
import type { StorageClass } from 'kubernetes-types/storage/v1.d.ts';
import { builtin } from '../api/builtin.ts';
import type { Condition, Stored } from '../objects/object.ts';

export interface GatewayReference {
  group?: string;
  kind?: string;
  name: string;
  namespace?: string;
  port?: number;
}

export type Claim = Stored<core.PersistentVolumeClaim>;
export type Ingress = Stored<networking.Ingress>;
export type Budget = Stored<PodDisruptionBudget>;
export type Webhooks = Stored<ValidatingWebhookConfiguration>;
export type ApiService = Stored<{ spec?: { service?: { name: string; namespace: string } } }>;
export type Gateway = Stored<{ spec?: { listeners?: { tls?: { certificateRefs?: GatewayReference[] } }[] } }>;
export type HttpRoute = Stored<{
  spec?: { rules?: { backendRefs?: (GatewayReference & { weight?: number })[] }[] };
  status?: { parents?: { parentRef?: GatewayReference; conditions?: Condition[] }[] };
}>;

const ADMISSION = 'admissionregistration.k8s.io/v1';
const GATEWAY_API = 'gateway.networking.k8s.io/v1';

export const CONFIG_MAPS = builtin<Stored<core.ConfigMap>>('v1', 'ConfigMap', 'configmaps');
export const SERVICE_ACCOUNTS = builtin('v1', 'ServiceAccount', 'serviceaccounts');
export const STORAGE_CLASSES = builtin<Stored<StorageClass>>(
  'storage.k8s.io/v1',
  'StorageClass',
  'storageclasses',
  false,
);
export const INGRESSES = builtin<Ingress>('networking.k8s.io/v1', 'Ingress', 'ingresses');
export const HTTP_ROUTES = builtin<HttpRoute>(GATEWAY_API, 'HTTPRoute', 'httproutes');
export const GATEWAYS = builtin<Gateway>(GATEWAY_API, 'Gateway', 'gateways');
export const BUDGETS = builtin<Budget>('policy/v1', 'PodDisruptionBudget', 'poddisruptionbudgets');
export const API_SERVICES = builtin<ApiService>('apiregistration.k8s.io/v1', 'APIService', 'apiservices', false);
export const WEBHOOKS = ['Validating', 'Mutating'].map((type) =>
  builtin<Webhooks>(ADMISSION, `${type}WebhookConfiguration`, `${type.toLowerCase()}webhookconfigurations`, false),
);
