import { defineSection, sourceKeys, variableName, type ConfigOf, type SchemaParts } from '@bowline/kit';
import { endpointUrl, NETWORK_VARIABLES } from '@bowline/kit/http';
import { z } from 'zod';

const endpointKeys = ({ path }: SchemaParts) => ({
  url: endpointUrl.describe('Where its API is, with any path prefix.'),
  headers_env: z.record(z.string(), variableName).default({}).describe('Header → the variable with its value.'),
  tenant: z
    .string()
    .regex(/^[!-~]+$/, 'must be a tenant ID, with no spaces')
    .optional()
    .describe('Sent as X-Scope-OrgID, for Mimir and Loki.'),
  ca_file: path.optional().describe('A PEM file with a private CA.'),
});

/** A bare URL, as a flag gives it, stands for `{ url }`. */
function orBareUrl<Schema extends z.ZodType>(schema: Schema) {
  return z.preprocess((value) => (typeof value === 'string' ? { url: value } : value), schema).optional();
}

const field = (holds: string) => z.string().min(1).optional().describe(`The label or field with ${holds}.`);

const logFields = z.strictObject({
  namespace: field('the namespace'),
  pod: field('the pod, or the machine'),
  container: field('the container'),
  workload: field('the workload or service, if a pod’s name does not tell it'),
  message: field('the line’s text; not for Loki'),
  time: field('the line’s time; not for Loki'),
});

const logs = (parts: SchemaParts) =>
  z
    .strictObject({
      provider: z.enum(['loki', 'opensearch', 'elasticsearch']).default('loki'),
      ...endpointKeys(parts),
      index: z
        .string()
        .regex(/^(?!\.+$)[^\s/]+$/, 'must be an index, an alias or a pattern such as logs-*')
        .optional()
        .describe('The index, alias or pattern, such as logs-*. Not for Loki.'),
      fields: logFields.prefault({}).describe('Needed only where they are not those of a usual log shipper.'),
    })
    .superRefine(({ provider, index, fields }, context) => {
      const fault = (message: string, ...path: string[]): void => context.addIssue({ code: 'custom', message, path });
      if (provider !== 'loki') {
        if (index === undefined) fault(`is required for ${provider}, such as "logs-*"`, 'index');
        return;
      }
      if (index !== undefined) fault('is not for Loki: set provider to opensearch or elasticsearch', 'index');
      for (const key of ['message', 'time'] as const) if (fields[key]) fault('is not for Loki', 'fields', key);
    });

export const monitoringSection = defineSection({
  key: 'monitoring',
  schema: (parts) =>
    z
      .strictObject({
        ...sourceKeys,
        prometheus: orBareUrl(z.strictObject(endpointKeys(parts))).describe('Or Thanos, Mimir or VictoriaMetrics.'),
        alertmanager: orBareUrl(z.strictObject(endpointKeys(parts))),
        logs: orBareUrl(logs(parts)).describe('Where logs are stored.'),
        allow_writes: z
          .boolean()
          .default(false)
          .describe('Whether alerts can be silenced. Each silence is asked about.'),
        max_silence_hours: z.number().positive().max(8760).default(168).describe('The longest silence.'),
        timeout_seconds: z.number().positive().max(300).default(30).describe('For one request to a backend.'),
      })
      .refine(({ allow_writes, alertmanager, url }) => !allow_writes || alertmanager || url, {
        path: ['allow_writes'],
        message: 'is for silences, which need an alertmanager',
      }),
  secretVariables: (config) =>
    [config, config.prometheus, config.alertmanager, config.logs].flatMap((one) =>
      Object.values(one?.headers_env ?? {}),
    ),
  inheritedVariables: NETWORK_VARIABLES,
  credentialPaths: () => [],
});

export type MonitoringConfig = ConfigOf<typeof monitoringSection>;
export type EndpointSettings = NonNullable<MonitoringConfig['prometheus']>;
export type LogSettings = NonNullable<MonitoringConfig['logs']>;
export type LogFields = LogSettings['fields'];
