// The console's demo: one edit breaks a shop, a real alert fires, and the fix waits for a yes on the page.
import { randomUUID } from 'node:crypto';
import type { Cluster } from '../cluster/cluster.ts';
import { eventually } from '../process/eventually.ts';
import { freePort } from '../process/ports.ts';
import { step } from '../process/steps.ts';
import type { Defer } from '../process/teardown.ts';
import { startAlertingShop } from './alerting-shop.ts';
import { bowlineWith, say } from './program.ts';

/** The longest that the demo follows the incident. The console runs on after that. */
const PATIENCE_MS = 24 * 3600_000;

interface Incident {
  id: string;
  status: string;
  headline: string;
}

/** Breaks the shop, and says what happens. It only reads from the console: the yes is the user's. */
async function narrate(url: string, token: string, breakIt: () => Promise<void>, signal: AbortSignal): Promise<void> {
  async function get<Reply>(path: string): Promise<Reply> {
    const reply = await fetch(`${url}/api/${path}`, { headers: { authorization: `Bearer ${token}` }, signal });
    if (!reply.ok) throw new Error(await reply.text());
    return (await reply.json()) as Reply;
  }
  async function incidentThatIs(status: string): Promise<Incident | undefined> {
    const find = async () => (await get<Incident[]>('incidents?all')).find((one) => one.status === status) ?? false;
    return (await eventually(find, { signal, timeoutMs: PATIENCE_MS, intervalMs: 1000 })) || undefined;
  }

  await eventually(async () => 'remembers_since' in (await get<{ timeline: object }>('changes')).timeline, { signal });
  say('Open the link above. The shop is healthy, and now somebody runs:');
  console.log(`$ kubectl patch configmap pricing --patch '{"data":{"currency":"euro"}}'`);
  await breakIt();
  say('Every pod stays Ready. Prometheus will notice the failing checkouts in about 15 seconds…');
  const incident = await incidentThatIs('waiting');
  say(`The alert has fired. ${incident?.headline}\nThe fix waits for your yes at ${url}/incidents/${incident?.id}`);
  await incidentThatIs('closed');
  say('The incident is closed. Its write-up, and the undo, are on the page. Ctrl-C ends the demo.');
}

/** Runs until the user ends the console. */
export async function runConsoleDemo(cluster: Cluster, defer: Defer): Promise<void> {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const tokens = { ALERTS_TOKEN: randomUUID(), BOWLINE_HTTP_TOKEN: randomUUID() };
  const webhook = { url: `${url}/alerts`, token: tokens.ALERTS_TOKEN };
  const shop = await step('Deploying a small shop, with a Prometheus and an Alertmanager', () =>
    startAlertingShop(cluster, webhook),
  );
  defer(shop.stop);

  const { namespace, breakIt } = shop;
  const prometheus = { url: shop.prometheus.url };
  const k8s = { enabled: true, kubeconfig: cluster.kubeconfig, namespace, allow_writes: true, prometheus };
  const bowline = await bowlineWith({ k8s, console: { alerts_token_env: 'ALERTS_TOKEN' } }, defer, tokens);
  const ended = new AbortController();
  const running = bowline.run(['console', '--http', String(port)]).finally(() => ended.abort());
  const narrating = narrate(url, tokens.BOWLINE_HTTP_TOKEN, breakIt, ended.signal).catch((error: unknown) => {
    if (!ended.signal.aborted) throw error;
  });
  await Promise.all([running, narrating]);
}
