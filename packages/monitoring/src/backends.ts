import { Prometheus } from '@bowline/kit/metrics';
import type { Runtime } from '@bowline/kit/serve';
import { Alertmanager } from './alerts/alertmanager.ts';
import type { EndpointSettings, LogSettings, MonitoringConfig } from './config.ts';
import { Endpoint } from './endpoint.ts';
import { loki } from './logs/loki.ts';
import { openSearch } from './logs/opensearch.ts';
import type { LogStore } from './logs/store.ts';

type BackendName = 'prometheus' | 'alertmanager' | 'logs';

/** The clients of the backends that the config names. */
export interface Backends {
  prometheus: Prometheus | undefined;
  alertmanager: Alertmanager | undefined;
  logs: LogStore | undefined;
  endpoints: Map<BackendName, Endpoint>;
}

function logStoreAt(endpoint: Endpoint, settings: LogSettings): LogStore {
  return settings.provider === 'loki' ? loki(endpoint, settings.fields) : openSearch(endpoint, settings);
}

/** It connects to nothing yet. */
export function backendsOf(config: MonitoringConfig, runtime: Runtime): Backends {
  const { prometheus, alertmanager, logs } = config;
  const endpoints = new Map<BackendName, Endpoint>();
  function endpoint(name: BackendName, settings: EndpointSettings): Endpoint {
    const made = new Endpoint(name, settings, config.timeout_seconds, runtime);
    endpoints.set(name, made);
    return made;
  }
  return {
    prometheus: prometheus && new Prometheus(endpoint('prometheus', prometheus).transport),
    alertmanager: alertmanager && new Alertmanager(endpoint('alertmanager', alertmanager)),
    logs: logs && logStoreAt(endpoint('logs', logs), logs),
    endpoints,
  };
}
