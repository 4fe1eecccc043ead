// The alerts that fire in one cluster, also from a server that stores series and leaves the rules to another program.
import { equals, NAME_LABEL, PrometheusError, selector, type Alert, type Warned } from '@bowline/kit/metrics';
import type { FoundPrometheus } from '../../cluster/metrics/find-prometheus.ts';

function noneIfNotServed(error: unknown): undefined {
  if (error instanceof PrometheusError && error.status === 404) return undefined;
  throw error;
}

/** Whatever evaluates rules writes a series for each active alert. It has the labels, and no annotations. */
async function recordedAlerts({ client, matchers }: FoundPrometheus, signal: AbortSignal) {
  const query = selector('ALERTS', [...matchers, equals('alertstate', 'firing')]);
  const { samples, warnings } = await client.instant(query, signal);
  const alerts = samples.map(({ labels }) => {
    const { [NAME_LABEL]: _name, ...own } = labels;
    return { labels: own, annotations: {}, activeAt: undefined };
  });
  return { alerts: alerts.length > 0 ? alerts : undefined, warnings };
}

/** `alerts` is undefined if nothing shows that any rule is evaluated. Then silence is no sign of health. */
export async function readFiringAlerts(
  prometheus: FoundPrometheus,
  signal: AbortSignal,
): Promise<Warned & { alerts: Alert[] | undefined }> {
  const { client, matchers } = prometheus;
  const listed = await client.alerts(signal).catch(noneIfNotServed);
  if (!listed) return recordedAlerts(prometheus, signal);
  if (listed.alerts.length === 0) {
    // VictoriaMetrics gives empty lists unless it is told where vmalert is.
    const ruled = await client.alertingRules(signal).catch(noneIfNotServed);
    if (!ruled?.rules.length) return recordedAlerts(prometheus, signal);
  }
  const alerts = listed.alerts.filter(({ state, labels }) => {
    // A rule may have summed the cluster's label away.
    const isOfOtherCluster = matchers.some(({ label, value }) => (labels[label] ?? value) !== value);
    return state === 'firing' && !isOfOtherCluster;
  });
  return { alerts, warnings: listed.warnings };
}
