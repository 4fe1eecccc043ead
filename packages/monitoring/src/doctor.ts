import { messageOf, plural, type Check } from '@bowline/kit';
import { NAME_LABEL, NO_METRICS } from '@bowline/kit/metrics';
import type { Backends } from './backends.ts';
import type { MonitoringConfig } from './config.ts';
import { toNanoseconds, type LogStore } from './logs/store.ts';

const DAY_MS = 86_400_000;

async function checkLogs(logs: LogStore, signal: AbortSignal): Promise<string> {
  const span = { from: toNanoseconds(Date.now() - DAY_MS), to: toNanoseconds(Date.now()) };
  const store = await logs.open([], span, signal);
  const { entries } = await store.page({ ...span, choice: {}, end: 'newest', limit: 10 });
  if (entries.length === 0) throw new Error(`${logs.product} answers, but has no line of the last day.`);
  const mapping = Object.entries(store.names).map(([role, name]) => `${role} is ${name}`);
  return [logs.product, ...mapping].join(', ');
}

/** Asks each backend something that its tools will ask. */
export function doctor(backends: Backends, config: MonitoringConfig, signal: AbortSignal): Promise<Check[]> {
  const { prometheus, alertmanager, logs, endpoints } = backends;
  const probes = {
    async prometheus() {
      const answer = await prometheus?.instant('count(up)', signal);
      const targets = answer?.samples[0]?.value ?? 0;
      // A server that only receives metrics has no targets, but a wrong tenant has no metrics either.
      const names = targets > 0 ? undefined : await prometheus?.labelValues(NAME_LABEL, {}, signal);
      if (names?.length === 0) throw new Error(NO_METRICS);
      return plural(targets, 'target');
    },
    async alertmanager() {
      const alerts = await alertmanager?.alerts([], signal);
      return `${plural(alerts?.length ?? 0, 'alert')}, silencing is ${config.allow_writes ? 'on' : 'off'}`;
    },
    logs: async () => logs && checkLogs(logs, signal),
  };
  const checks = [...endpoints].map(async ([name, { address }]): Promise<Check> => {
    try {
      return { status: 'ok', text: `${name} → ${address} (${await probes[name]()})` };
    } catch (error) {
      return { status: 'fail', text: `${name} → ${address}\n${messageOf(error)}` };
    }
  });
  return Promise.all(checks);
}
