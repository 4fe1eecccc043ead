// A shop that one edit of a ConfigMap breaks while every pod stays Ready. The storefront counts its own failed
// checkouts, a Prometheus scrapes that count, and its rule fires through an Alertmanager.
import { type Cluster, kubectlOf } from '../cluster/cluster.ts';
import { logfmt, python } from '../incidents/log-formats.ts';
import { configMap, service } from '../incidents/manifests.ts';
import { app, type Program } from '../incidents/program.ts';
import { Stage } from '../incidents/stage.ts';
import { eventually } from '../process/eventually.ts';
import { withTeardown } from '../process/teardown.ts';
import { type AlertmanagerOptions, startAlertmanager } from '../services/alertmanager.ts';
import { startPrometheus } from '../services/prometheus.ts';

const METRICS_PORT = 9100;

/** It reads the mounted setting at each request, so an edit reaches it with no restart. */
const CHECKOUT: Program = {
  format: python,
  greeting: python('info', 'listening on 0.0.0.0:8080'),
  listens: '8080',
  work: `CURRENCY=$(cat /cfg/currency); echo "$CURRENCY" | grep -qx '[A-Z][A-Z][A-Z]' || fail other`,
  done: python('info', 'order $ID priced at $N $CURRENCY'),
  failed: { other: python('error', 'cannot price order $ID: unknown currency "$CURRENCY"') },
};

const WRITE_METRICS = String.raw`printf 'checkouts_total %s\ncheckouts_failed_total %s\n' $TRIED $FAILED > /metrics.new
mv /metrics.new /www/metrics`;

const STOREFRONT: Program = {
  format: logfmt,
  setUp: `TRIED=0; FAILED=0; mkdir -p /www; httpd -p ${METRICS_PORT} -h /www`,
  // A failure while the Service is still being set up is not counted, so that the shop starts with a clean sheet.
  work: `call "$CHECKOUT_URL"; STATUS=$?
TRIED=$((TRIED + 1))
if [ "$FAILURE" = rejected ]; then FAILED=$((FAILED + 1)); fi
${WRITE_METRICS}
[ $STATUS = 0 ]`,
  done: logfmt('info', 'checkout done', { cart: '$ID' }),
  failed: {
    rejected: logfmt('error', 'checkout failed', { cart: '$ID', url: 'http://checkout:8080/', status: '500' }),
  },
  startsHealthy: true,
};

const FAILED_SHARE = 'rate(checkouts_failed_total[12s]) / rate(checkouts_total[12s])';
const RULE = {
  alert: 'CheckoutsFailing',
  expr: `${FAILED_SHARE} > 0.7`,
  labels: { severity: 'critical' },
  annotations: { summary: 'Most checkouts are failing.' },
};

/** Prometheus is outside the node's network, so it reaches the storefront through the API server's proxy. */
function storefrontScrapeConfig({ server, caFile, admin }: Cluster, namespace: string): object {
  return {
    job_name: 'storefront',
    scheme: 'https',
    metrics_path: `/api/v1/namespaces/${namespace}/services/storefront:${METRICS_PORT}/proxy/metrics`,
    authorization: { credentials: admin.token },
    tls_config: { ca_file: caFile },
    static_configs: [{ targets: [new URL(server).host], labels: { namespace, deployment: 'storefront' } }],
  };
}

/**
 * Returns once the shop is healthy and scraped. `breakIt` edits the ConfigMap `pricing` with kubectl, and the alert
 * CheckoutsFailing then reaches `webhook` within about 15 seconds. It resolves when `currency` is EUR again.
 */
export const startAlertingShop = (cluster: Cluster, webhook: NonNullable<AlertmanagerOptions['webhook']>) =>
  withTeardown(async (defer) => {
    const stage = await Stage.open(cluster, 'shop', defer);
    const { namespace } = stage;
    const alertmanager = await startAlertmanager({ webhook });
    defer(alertmanager.stop);
    const prometheus = await startPrometheus({
      alertmanager: alertmanager.url,
      scrapeConfigs: [storefrontScrapeConfig(cluster, namespace)],
      rules: [RULE],
    });
    defer(prometheus.stop);

    await stage.deploy(
      configMap('pricing', { currency: 'EUR', rounding: 'half-even' }),
      app('checkout', CHECKOUT, { port: 8080, mount: 'pricing' }),
      service('checkout', 8080),
      app('storefront', STOREFRONT, { port: METRICS_PORT, env: { CHECKOUT_URL: 'http://checkout:8080/' } }),
      service('storefront', METRICS_PORT),
    );
    await stage.logged('storefront', /checkout done/, 2);
    await eventually(async () => {
      const reply = await fetch(`${prometheus.url}/api/v1/query?query=${encodeURIComponent(`${FAILED_SHARE} == 0`)}`);
      return (await reply.text()).includes(namespace);
    });

    async function breakIt(currency = 'euro'): Promise<void> {
      const patch = JSON.stringify({ data: { currency } });
      await kubectlOf(cluster)(['patch', 'configmap', 'pricing', '-n', namespace, '--patch', patch]);
    }

    return { namespace, stage, prometheus, alertmanager, breakIt };
  });
