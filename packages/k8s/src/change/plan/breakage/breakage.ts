import { listSome } from '@bowline/kit';
import type { Cluster } from '../../../cluster/cluster.ts';
import { permissionsInUse } from './access.ts';
import type { Effect } from './effects.ts';
import { Forecast } from './forecast.ts';
import { podsCutOff } from './network.ts';
import { portsLeftWithNoPod, servicesInUse, servicesLeftWithNoPod } from './services.ts';
import { accountsInUse, claimsInUse, podsWithOldValues, settingsInUse } from './settings.ts';

/** Each reads nothing unless the plan touches what it is about. */
const CHECKS = [
  servicesLeftWithNoPod,
  portsLeftWithNoPod,
  servicesInUse,
  settingsInUse,
  accountsInUse,
  claimsInUse,
  podsCutOff,
  permissionsInUse,
];

/** What works now and will not after the plan. The plan counts as a whole, so one document can make up for another. */
export async function whatItBreaks(
  cluster: Cluster,
  effects: readonly Effect[],
): Promise<{ breakage: string[]; lastingBreakage: string[] }> {
  const forecast = new Forecast(cluster, effects);
  const lastingBreakage = (await Promise.all(CHECKS.map((check) => check(forecast)))).flat();
  const lines = [...lastingBreakage, ...(await podsWithOldValues(forecast))];
  if (forecast.unlisted.size > 0)
    lines.push(
      `what it may break is not fully checked, since these could not be listed: ${listSome([...forecast.unlisted].sort(), 20)}`,
    );
  return { breakage: [...new Set(lines)], lastingBreakage };
}
