// A small shop with four faults: a rollout that crashes, a misspelt ConfigMap key, a selector that matches nothing, and
// a server that listens on loopback. With the last, every pod is Ready and only its caller's log shows anything.
import { type Cluster, kubectlOf } from '../cluster/cluster.ts';
import type { Kubectl } from '../cluster/kubectl.ts';
import { Objects } from '../cluster/objects.ts';
import { eventually } from '../process/eventually.ts';

const SERVE = 'echo "listening on :8080"; exec httpd -f -p 8080';
const CHECKOUT = `echo "checkout 2.4 starting"
case "$CURRENCY" in [A-Z][A-Z][A-Z]) ;; *) echo "fatal: CURRENCY must be an ISO 4217 code, not \\"$CURRENCY\\"" >&2; exit 1 ;; esac
${SERVE}`;

const PAYMENTS = 'mkdir /www; echo ok > /www/charge; echo "listening on $BIND"; exec httpd -f -p "$BIND" -h /www';
const ORDERS = `httpd -p 8080
while sleep 2; do
  if reply=$(wget -qO- "$PAYMENTS_URL/charge" 2>&1); then echo "INFO order paid"; else echo "ERROR order not paid: $reply"; fi
done`;

function deployment(app: string, image: string, replicas: number, script: string, settings: object = {}) {
  const container = {
    name: app,
    image,
    command: ['sh', '-c', script],
    ports: [{ name: 'http', containerPort: 8080 }],
    readinessProbe: { tcpSocket: { port: 'http' }, periodSeconds: 1 },
    ...settings,
  };
  const spec = { terminationGracePeriodSeconds: 0, automountServiceAccountToken: false, containers: [container] };
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name: app },
    spec: { replicas, selector: { matchLabels: { app } }, template: { metadata: { labels: { app } }, spec } },
  };
}

const service = (name: string, app = name) => ({
  apiVersion: 'v1',
  kind: 'Service',
  metadata: { name },
  spec: { selector: { app }, ports: [{ port: 80, targetPort: 'http' }] },
});

/** Only the storefront, with the fault in its Service. Returns once its pod exists, which need not run. */
export async function deployStorefront(cluster: Cluster, namespace: string): Promise<void> {
  const objects = [deployment('storefront', cluster.image, 1, SERVE), service('storefront', 'store-front')];
  await new Objects(cluster).apply(objects, namespace);
  await eventually(async () => (await kubectlOf(cluster)(['get', 'pods', '-n', namespace, '-o', 'name'])) !== '');
}

/** Each fault is named for the part of the shop that it breaks. */
const ALL_FAULTS = ['checkout', 'catalog', 'storefront', 'payments'] as const;
export type ShopFault = (typeof ALL_FAULTS)[number];

/** Returns once the faults show. */
export async function deployShop(
  cluster: Cluster,
  namespace: string,
  faults: readonly ShopFault[] = ALL_FAULTS,
): Promise<void> {
  const has = (fault: ShopFault): boolean => faults.includes(fault);
  const kubectl = kubectlOf(cluster);
  const admin = new Objects(cluster);
  const { image } = cluster;
  const checkout = (currency: string) =>
    deployment('checkout', image, 1, CHECKOUT, { env: [{ name: 'CURRENCY', value: currency }] });
  const pageSize = { name: 'PAGE_SIZE', valueFrom: { configMapKeyRef: { name: 'settings', key: 'PAGE_SIZE' } } };
  const objects = [
    {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name: 'settings' },
      data: { [has('catalog') ? 'page_size' : 'PAGE_SIZE']: '24', region: 'eu-west' },
    },
    checkout('EUR'),
    deployment('catalog', image, 2, SERVE, { env: [pageSize] }),
    deployment('storefront', image, 1, SERVE),
    deployment('payments', image, 1, PAYMENTS, {
      env: [{ name: 'BIND', value: has('payments') ? '127.0.0.1:8080' : '0.0.0.0:8080' }],
      readinessProbe: { exec: { command: ['wget', '-qO-', 'http://127.0.0.1:8080/charge'] }, periodSeconds: 2 },
    }),
    deployment('orders', image, 1, ORDERS, { env: [{ name: 'PAYMENTS_URL', value: 'http://payments' }] }),
    service('payments'),
    service('checkout'),
    service('catalog'),
    service('storefront', has('storefront') ? 'store-front' : 'storefront'),
  ];
  await admin.apply(objects, namespace);
  await kubectl([
    'wait',
    '-n',
    namespace,
    '--for=condition=Available',
    '--timeout=120s',
    'deploy/checkout',
    'deploy/storefront',
    'deploy/payments',
    'deploy/orders',
  ]);
  if (has('checkout')) await admin.apply(checkout('euro'), namespace);
  await eventually(
    async () => {
      const pods = await kubectl(['get', 'pods', '-n', namespace]);
      const orders = await kubectl(['logs', '-n', namespace, 'deploy/orders', '--tail=3']);
      const outcomes = orders.match(has('payments') ? /Connection refused/g : /order paid/g);
      if (outcomes?.length !== 3) return false;
      if (has('checkout') && !pods.includes('CrashLoopBackOff')) return false;
      return !has('catalog') || pods.match(/CreateContainerConfigError/g)?.length === 2;
    },
    { timeoutMs: 120_000 },
  );
}

/** The shop as kubectl prints it, with its pods' logs as `kubectl cluster-info dump` frames them. */
export async function dumpShop(kubectl: Kubectl, namespace: string): Promise<string> {
  const inShop = (...args: string[]) => kubectl([...args, '-n', namespace]);
  const kinds = 'deployments,replicasets,pods,services,endpointslices,configmaps';
  const objects = await inShop('get', kinds, '--field-selector=metadata.name!=kube-root-ca.crt', '-o', 'yaml');
  const events = await inShop('get', 'events', '--field-selector=type=Warning', '-o', 'yaml');
  const parts = [objects, events];
  for (const app of ['checkout', 'storefront', 'payments', 'orders']) {
    const podNames = await inShop('get', 'pods', '-l', `app=${app}`, '-o', 'jsonpath={.items[*].metadata.name}');
    for (const pod of podNames.split(' ')) {
      const about = `logs for container ${app} of pod ${namespace}/${pod}`;
      parts.push(`==== START ${about} ====\n${await inShop('logs', pod)}==== END ${about} ====\n`);
    }
  }
  return parts.join('').replaceAll(namespace, 'shop');
}
