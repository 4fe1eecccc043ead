// The steps that choose a Prometheus: in the cluster, or on this machine with its Alertmanager.
import { searchPrometheus } from '@bowline/k8s/setup';
import { withSpinner } from '../terminal/spinner.ts';
import type { MonitoringChoice } from './config-text.ts';
import { findLocalMonitoring } from './local-servers.ts';
import { AGAIN, asSentence, type Step } from './step.ts';

export type ClusterPrometheus = 'accepted' | 'declined' | 'none' | 'unknown';

/** Only for a context that the user has said yes to. */
export async function askClusterPrometheus(
  { dialogue, env, places }: Step,
  context: string,
): Promise<ClusterPrometheus> {
  const searching = searchPrometheus(context, env, places.timeoutMs, dialogue.signal);
  const search = await withSpinner(`Looking for Prometheus in ${context}`, searching);
  if (search.outcome === 'found') {
    const isWanted = await dialogue.confirm(`Read metrics and alerts from ${search.name}, in ${context}?`, true);
    return isWanted ? 'accepted' : 'declined';
  }
  const why = asSentence(search.why);
  if (search.outcome === 'none') dialogue.say(`In ${context}, ${why} One that is installed later is found by itself.`);
  else dialogue.say(`Whether ${context} has a Prometheus is not known: ${why} "bowline doctor" looks again.`);
  return search.outcome;
}

/** `isMissed` is false if there is a Prometheus already, so that nothing need be said of finding no other. */
export async function askLocalMonitoring(
  { dialogue, places }: Step,
  isMissed: boolean,
): Promise<MonitoringChoice | undefined> {
  const finding = findLocalMonitoring(places, dialogue.signal);
  const { hasPrometheus, hasAlertmanager } = await withSpinner('Looking on this machine', finding);
  if (!hasPrometheus && isMissed)
    dialogue.say(
      `No Prometheus was found at ${places.prometheus}. Forward one there, ${AGAIN}; or set monitoring.prometheus.url.`,
    );

  const choice: MonitoringChoice = { enabled: true, allow_writes: false };
  if (hasPrometheus && (await dialogue.confirm(`Read metrics from the Prometheus at ${places.prometheus}?`, true)))
    choice.prometheus = { url: places.prometheus };
  if (
    hasAlertmanager &&
    (await dialogue.confirm(`Read alerts from the Alertmanager at ${places.alertmanager}?`, true))
  ) {
    choice.alertmanager = { url: places.alertmanager };
    choice.allow_writes = await dialogue.confirm('Allow silences there, each after your yes?', false);
  }
  return choice.prometheus || choice.alertmanager ? choice : undefined;
}
