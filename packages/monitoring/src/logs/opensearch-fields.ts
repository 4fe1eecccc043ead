// Finds out which fields of an OpenSearch or Elasticsearch index hold a line's time, text and source.
import { ConfigError, isJsonObject } from '@bowline/kit';
import type { LogFields } from '../config.ts';
import { mappingError, missingRole, ROLES, type Role, type Source } from './store.ts';

/** As Fluent Bit, Fluentd, Filebeat, Vector and OpenTelemetry name them. */
const USUAL_FIELDS: Record<keyof LogFields, string[]> = {
  namespace: [
    'kubernetes.namespace_name',
    'kubernetes.namespace',
    'kubernetes.pod_namespace',
    'resource.attributes.k8s.namespace.name',
    'resource.k8s.namespace.name',
    'namespace',
  ],
  pod: [
    'kubernetes.pod_name',
    'kubernetes.pod.name',
    'resource.attributes.k8s.pod.name',
    'resource.k8s.pod.name',
    'pod',
  ],
  container: [
    'kubernetes.container_name',
    'kubernetes.container.name',
    'resource.attributes.k8s.container.name',
    'resource.k8s.container.name',
    'container',
  ],
  workload: ['service.name', 'resource.attributes.service.name', 'resource.service.name', 'service', 'app'],
  message: ['log', 'message', 'body.text', 'body', 'msg'],
  time: ['@timestamp', 'timestamp', 'time'],
};
const EXACT_TYPES = ['keyword', 'constant_keyword', 'wildcard'];
const TIME_TYPES = ['date', 'date_nanos'];

export interface IndexFields {
  time: string;
  /** A document's text is in the first of these that it has. */
  messages: string[];
  /** The fields as documents have them. */
  names: Source;
  /** The fields to match exactly, such as `pod.keyword` for `pod`. */
  exact: Source;
}

/** Each field's types, from the reply of `_field_caps`. A field may have another type in each index. */
function typesIn(capabilities: object): Map<string, string[]> {
  const entries = Object.entries(capabilities).map(([name, types]): [string, string[]] => [
    name,
    Object.keys(isJsonObject(types) ? types : {}),
  ]);
  return new Map(entries.filter(([name, types]) => !name.startsWith('_') && types.some((type) => type !== 'object')));
}

/** Throws if the mapping is wrong, or lacks one of the roles that are `needed`. */
export function fieldsOf(index: string, capabilities: object, fields: LogFields, needed: readonly Role[]): IndexFields {
  const types = typesIn(capabilities);
  const isOf = (wanted: string[]) => (name: string) => types.get(name)?.every((type) => wanted.includes(type)) ?? false;
  const present = (key: keyof LogFields): string[] => {
    const configured = fields[key]?.replace(/\.keyword$/, '');
    return (configured ? [configured] : USUAL_FIELDS[key]).filter((name) => types.has(name));
  };
  const lacking = (kind: string, key: keyof LogFields, all: string[]): Error => {
    const own = all.filter((name) => !name.endsWith('.keyword')).sort();
    return mappingError(`The index ${index} has no ${kind}`, key, fields, own);
  };

  const time = present('time').find(isOf(TIME_TYPES));
  if (time === undefined) throw lacking('date field', 'time', [...types.keys()].filter(isOf(TIME_TYPES)));
  const messages = present('message');
  if (messages.length === 0) throw lacking('field', 'message', [...types.keys()]);

  const names: Source = {};
  const exact: Source = {};
  for (const role of ROLES) {
    const [name] = present(role);
    if (name === undefined) continue;
    const keyword = [name, `${name}.keyword`].find(isOf(EXACT_TYPES));
    if (keyword !== undefined) {
      names[role] = name;
      exact[role] = keyword;
    } else if (fields[role] !== undefined || needed.includes(role === 'pod' ? 'workload' : role)) {
      throw new ConfigError(
        `In the index ${index}, ${name} is of the type ${types.get(name)?.join(' and ')}, which cannot be matched ` +
          `exactly. Name a keyword field in monitoring.logs.fields.${role}.`,
      );
    }
  }
  const missing = missingRole(names, fields, needed);
  if (missing) throw lacking('field', missing, [...types.keys()]);
  return { time, messages, names, exact };
}
