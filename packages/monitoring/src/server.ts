import { join } from 'node:path';
import { ConfigError, stateDirectory, type Tool } from '@bowline/kit';
import { defineServer, type Runtime } from '@bowline/kit/serve';
import manifest from '../package.json' with { type: 'json' };
import { backendsOf, type Backends } from './backends.ts';
import { monitoringSection, type MonitoringConfig } from './config.ts';
import { doctor } from './doctor.ts';
import type { SilenceContext } from './silences/silence.ts';
import { SilenceStore } from './silences/store.ts';
import { alertsList } from './tools/alerts-list.ts';
import { alertsSilence } from './tools/alerts-silence.ts';
import { alertsUnsilence } from './tools/alerts-unsilence.ts';
import { logsSearch } from './tools/logs-search.ts';
import { metricsFind } from './tools/metrics-find.ts';
import { metricsQuery } from './tools/metrics-query.ts';

/** A call makes several requests, one after another. */
const TIMEOUTS_A_CALL = 3;
const SHORTEST_DEADLINE_SECONDS = 60;

const INSTRUCTIONS: Record<string, string> = {
  alerts_list: 'In an incident, start with alerts_list.',
  metrics_query: 'Get a metric’s name from metrics_find before metrics_query. An empty result does not mean healthy.',
  logs_search: 'logs_search has the logs of pods that are gone.',
  alerts_silence: 'alerts_silence fixes nothing: use it only when the user wants an alert silenced.',
};

function toolsOf(
  { prometheus, alertmanager, logs }: Backends,
  config: MonitoringConfig,
  { env }: Runtime,
): Tool<SilenceContext>[] {
  const tools: Tool<SilenceContext>[] = [];
  if (prometheus || alertmanager) tools.push(alertsList({ prometheus, alertmanager }));
  if (prometheus) tools.push(metricsQuery(prometheus), metricsFind(prometheus));
  if (logs) tools.push(logsSearch(logs, config.logs?.fields ?? {}));
  if (alertmanager && config.allow_writes) {
    const store = new SilenceStore(join(stateDirectory(env), 'monitoring', 'silences'));
    const silencer = { alertmanager, store, maxHours: config.max_silence_hours };
    tools.push(alertsSilence(silencer), alertsUnsilence(silencer));
  }
  const seconds = Math.max(TIMEOUTS_A_CALL * config.timeout_seconds, SHORTEST_DEADLINE_SECONDS);
  return tools.map((tool) => ({ ...tool, deadlineSeconds: () => seconds }));
}

export const server = defineServer({
  name: 'bowline-monitoring',
  version: manifest.version,
  summary: 'An MCP server for alerts, metrics and stored logs.',
  section: monitoringSection,
  flags: {
    prometheus: { value: 'URL', help: 'A Prometheus, Thanos, Mimir or VictoriaMetrics.' },
    alertmanager: { value: 'URL', help: 'An Alertmanager.' },
    logs: { value: 'URL', help: 'A Loki. OpenSearch and Elasticsearch are named in the config.' },
    'allow-writes': { help: 'Offer to silence alerts. Each silence is asked about.' },
  },
  open(config, runtime) {
    const backends = backendsOf(config, runtime);
    if (backends.endpoints.size === 0)
      throw new ConfigError(
        'No backend is named. Set monitoring.prometheus, monitoring.alertmanager or monitoring.logs.',
      );
    const tools = toolsOf(backends, config, runtime);
    return {
      tools,
      instructions: tools.flatMap(({ name }) => INSTRUCTIONS[name] ?? []).join('\n'),
      connect: (_identity, caller): SilenceContext => ({ caller }),
      doctor: (_, signal) => doctor(backends, config, signal),
      async close() {
        for (const endpoint of backends.endpoints.values()) await endpoint.close();
      },
    };
  },
});
