import { isAbsolute } from 'node:path';
import {
  defineSection,
  kubeconfigPaths,
  sourceKeys,
  type ConfigOf,
  variableName,
  type SchemaParts,
} from '@bowline/kit';
import { endpointUrl } from '@bowline/kit/http';
import { z } from 'zod';

export const TOKEN_VARIABLE = 'BOWLINE_K8S_TOKEN';

const names = z.array(z.string().min(1));
const fileName = z.string().regex(/^(?!\.\.?$)[^/\\\0]+$/, 'must be a plain name, with no slash and not ".."');

function scopeSchema({ path }: SchemaParts) {
  const folders = z.array(
    z
      .string()
      .refine((folder) => isAbsolute(folder) || folder.startsWith('~/'), 'must be an absolute path')
      .pipe(path),
  );
  return z.strictObject({
    contexts: names.optional().describe('Only these contexts (globs).'),
    namespaces: names.optional().describe('Only these namespaces (globs).'),
    enabled_resource_kinds: names.optional().describe('Only these kinds, in any spelling.'),
    scale_replica_cap: z.int().min(0).optional().describe('The most replicas that a write may set.'),
    exec_allowed_pods: names.optional().describe('The pods that k8s_exec may enter (globs).'),
    exec_allowed_commands: names.optional().describe('The programs that k8s_exec may start, exactly as written.'),
    kube_manifest_paths: folders.optional().describe('The folders whose manifests may be applied by path.'),
    kustomize_paths: folders.optional().describe('The folders whose kustomizations may be built and applied.'),
  });
}

const SERVICE_ADDRESS = /^[a-z0-9-]+\/(?:https?:)?[a-z0-9-]+:[a-z0-9-]+(?:\/[\w~:-][\w.~:-]*)*\/?$/;

function prometheusSchema({ path }: SchemaParts) {
  return z
    .strictObject({
      url: endpointUrl.optional().describe('With its path prefix, if it has one.'),
      service: z
        .string()
        .regex(SERVICE_ADDRESS, 'must be NAMESPACE/NAME:PORT, such as monitoring/prometheus:web')
        .optional()
        .describe("NAMESPACE/NAME:PORT, reached through the API server's proxy."),
      headers_env: z.record(z.string(), variableName).optional().describe('Header → variable, sent to the url.'),
      ca_file: path.optional().describe("A private CA's certificate, for the url."),
      labels: z
        .record(z.string().min(1), z.string())
        .optional()
        .describe("What marks this cluster's series, if it holds several."),
    })
    .refine(({ url, service }) => (url === undefined) !== (service === undefined), 'needs either url or service')
    .refine(
      ({ url, headers_env, ca_file }) => url !== undefined || (headers_env ?? ca_file) === undefined,
      'takes headers_env and ca_file only with url',
    );
}

const historySchema = z.strictObject({
  enabled: z
    .boolean()
    .optional()
    .describe('Watch the cluster, and keep old values and deleted objects. Default: only under bowline console.'),
  hours: z.number().positive().max(8760).default(72).describe('How long a change is kept.'),
  megabytes: z.number().min(1).max(1024).default(64).describe('The most that the changes of one context take on disk.'),
  contexts: names.optional().describe('The contexts to watch (globs). Default: the one for calls that name none.'),
  namespaces: names.optional().describe('The namespaces to watch (globs). Default: all that k8s.scope allows.'),
});

export const k8sSection = defineSection({
  key: 'k8s',
  schema: (parts) =>
    z
      .strictObject({
        ...sourceKeys,
        kubeconfig: parts.path.optional().describe('In place of $KUBECONFIG and ~/.kube/config.'),
        context: z.string().min(1).optional().describe("For calls that name none. Default: the kubeconfig's current."),
        namespace: z.string().min(1).optional().describe("For calls that name none. Default: the context's."),
        allow_writes: z
          .union([z.boolean(), names], { error: 'must be true, false or a list of context globs' })
          .default(false)
          .describe('Whether anything may be changed: true, or the contexts (globs) in which.'),
        from: parts.path
          .optional()
          .describe('A dump to diagnose, in place of a cluster. Only k8s_diagnose is offered.'),
        toolset: z.enum(['compact', 'granular', 'health']).default('compact').describe('Which tools are offered.'),
        scope: scopeSchema(parts).prefault({}),
        history: historySchema.prefault({}),
        prometheus: z
          .union([z.literal(false), prometheusSchema(parts)], {
            error: 'must be false, or an object with url or service, whose values are text',
          })
          .optional()
          .describe("Where metrics and alerts come from, or false for none. Default: found by its Service's labels."),
        in_cluster: z.boolean().default(false).describe("Use the pod's service account, and no kubeconfig."),
        service_account_dir: parts.path
          .optional()
          .describe('Where that account is mounted, if not in the usual place.'),
        credentials_dir: parts.path.optional().describe('The folder of kubeconfigs that credentials_ref picks from.'),
        workspace: fileName.optional().describe('The subfolder of credentials_dir.'),
        credentials_ref: fileName.optional().describe('The kubeconfig there. No other credential is then used.'),
      })
      .refine((config) => !config.credentials_ref || (config.credentials_dir && config.workspace), {
        path: ['credentials_ref'],
        error: 'needs k8s.credentials_dir and k8s.workspace beside it',
      })
      .refine((config) => config.toolset !== 'health' || (!config.allow_writes && config.from === undefined), {
        path: ['toolset'],
        error: '"health" only reads a live cluster, so it goes with neither allow_writes nor from',
      }),
  secretVariables: ({ prometheus }) => [TOKEN_VARIABLE, ...Object.values((prometheus && prometheus.headers_env) || {})],
  // A credential helper may need any variable: AWS_PROFILE, CLOUDSDK_CONFIG, a company's own.
  inheritedVariables: ['*'],
  credentialPaths: (config, env) =>
    [config.kubeconfig, config.credentials_dir, config.service_account_dir, ...kubeconfigPaths(env)].filter(
      (path) => path !== undefined,
    ),
});

export type K8sConfig = ConfigOf<typeof k8sSection>;
export type PrometheusSettings = Partial<z.output<ReturnType<typeof prometheusSchema>>>;
export type HistorySettings = K8sConfig['history'];
export type Scope = K8sConfig['scope'];
