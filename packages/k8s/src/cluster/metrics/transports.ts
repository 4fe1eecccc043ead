// The two ways to a Prometheus: the API server's proxy to a Service, and a URL from the config.
import { ApiClient, headerVariable } from '@bowline/kit/http';
import type { PrometheusTransport } from '@bowline/kit/metrics';
import type { Environment } from '@bowline/kit';
import type { PrometheusSettings } from '../../config.ts';
import { SERVICES } from '../../objects/kinds.ts';
import type { Connection } from '../api/connection.ts';
import { objectPath } from '../api/urls.ts';
import type { ServiceAddress } from './services.ts';

/** Only for `send`. A streamed reply ends with the call's own deadline. */
const TIMEOUT_SECONDS = 60;

/**
 * The Service never sees the credential. The API server deletes the Authorization header once it has authenticated
 * a request, and the Impersonate headers once it has applied them (filters/authentication.go and impersonation.go).
 */
export function throughProxy(
  connection: Connection,
  { namespace, target, prefix }: ServiceAddress,
): PrometheusTransport {
  const root = objectPath({ resource: SERVICES, namespace, name: target }, 'proxy') + prefix;
  return (path, query, signal) => connection.proxied(`${root}${path}?${query.toString()}`, signal);
}

export function byUrl(url: string, settings: PrometheusSettings, env: Environment): PrometheusTransport {
  const client = new ApiClient({ env, timeoutSeconds: TIMEOUT_SECONDS, caFile: settings.ca_file });
  return (path, query, signal) => {
    const headers: Record<string, string> = {};
    for (const [name, variable] of Object.entries(settings.headers_env ?? {}))
      headers[name.toLowerCase()] = headerVariable(env, variable, 'k8s.prometheus.headers_env');
    const target = new URL(url);
    target.pathname = target.pathname.replace(/\/+$/, '') + path;
    for (const [name, value] of query) target.searchParams.append(name, value);
    return client.stream({ url: target, headers }, signal);
  };
}
