// The plainest form of each kind of incident. These have no twins, and their scripts are in the open.
import type { Incident } from '../incident.ts';
import {
  configMap,
  deployment,
  networkPolicy,
  pod,
  role,
  roleBinding,
  service,
  serviceAccount,
  statefulSet,
} from '../manifests.ts';
import { OWN } from './sources.ts';

const BASIC = { source: OWN, hasTwin: false } as const;

const CASCADE = `awk 'BEGIN{
for(i=0;i<10000;i++) print "INFO handled request " i
print "ERROR svc=auth redis link dropped: ECONNREFUSED redis:6379"
print "ERROR svc=users auth answered 503"
print "ERROR svc=orders users answered 503"
for(i=0;i<5000;i++) if(i%5==0) printf "ERROR svc=payments order %d not validated after %dms\\n", i, rand()*900; else print "INFO handled request " i
}'
exec sleep 86400`;

const RELOAD = `awk 'BEGIN{
for(i=0;i<20;i++) print "GET /items/" i " 200"
print "WARN settings file changed, reloading"
print "CONFIG db host is now db-staging:5432"
for(i=0;i<30;i++) print "ERROR request " i ": connection refused"
}'
exec sleep 86400`;

const CHECKOUT = `mkdir -p /w; echo ok > /w/index.html; httpd -p 80 -h /w
while :; do
  if [ "$(cat /cfg/PAYMENT_TIMEOUT_MS)" -lt 100 ]; then echo "$(date -u +%FT%TZ) ERROR POST /pay 504 deadline exceeded"; else echo "$(date -u +%FT%TZ) INFO POST /pay 200"; fi
  sleep 2
done`;

const SEARCH = `awk -v bad=$([ "$(hostname)" = search-2 ] && echo 1 || echo 0) 'BEGIN{
for(i=0;i<12500;i++) if(bad && i%500==250) printf "ERROR q=%d 500 index shard checksum mismatch\\n    at Shard.open(shard.js:88)\\n", i; else printf "INFO q=%d 200 %dms\\n", i, 5+rand()*60
}'
exec sleep 86400`;

const REQUESTS = String.raw`for(i=0;i<30000;i++) printf "{\"level\":\"INFO\",\"status\":200,\"ms\":%d,\"req\":\"r%d\"}\n", 50+rand()*150, i`;
const ONE_ERROR = String.raw`awk 'BEGIN{
${REQUESTS}
print "{\"level\":\"ERROR\",\"status\":500,\"msg\":\"db pool gave no connection within 30s\"}"
${REQUESTS}
}'
exec sleep 86400`;

const LEDGER = 'mkdir -p /w; echo ok > /w/data; echo "listening on $BIND"; exec httpd -f -p $BIND -h /w';
const RELAY = `mkdir -p /w; httpd -p 80 -h /w
while :; do
  if e=$(wget -qO- http://$UPSTREAM/data 2>&1); then echo ok > /w/data; echo "$(date -u +%FT%TZ) INFO 200"; else rm -f /w/data; echo "$(date -u +%FT%TZ) ERROR 502 upstream: $e"; fi
  sleep 2
done`;

const repeating = (line: string): string => `while :; do echo "${line}"; sleep 5; done`;

function relay(name: string, upstream: string): object {
  const readinessProbe = { tcpSocket: { port: 80 }, periodSeconds: 2 };
  return deployment(name, RELAY, { port: 80, env: { UPSTREAM: upstream }, container: { readinessProbe } });
}

export const BASIC_INCIDENTS: Incident[] = [
  {
    ...BASIC,
    name: 'cascade',
    async stage(stage) {
      await stage.deploy(deployment('payments', CASCADE));
      await stage.logged('payments', /order 4995 /, 1);
    },
    answer: { objects: ['Deployment/payments'], words: [/auth/, /redis/i] },
  },
  {
    ...BASIC,
    name: 'cause-just-before-the-errors',
    async stage(stage) {
      await stage.deploy(deployment('api', RELOAD));
      await stage.logged('api', /connection refused/, 30);
    },
    answer: { objects: ['Deployment/api'], words: [/db-staging/, /refused/] },
  },
  {
    ...BASIC,
    name: 'configmap-edited',
    async stage(stage) {
      const readinessProbe = { httpGet: { path: '/', port: 80 }, periodSeconds: 5 };
      const options = { replicas: 2, port: 80, mount: 'checkout-config', container: { readinessProbe } };
      await stage.deploy(
        configMap('checkout-config', { PAYMENT_TIMEOUT_MS: '3000', CURRENCY: 'EUR', POOL_SIZE: '20' }),
        deployment('checkout', CHECKOUT, options),
        service('checkout', 80),
      );
      await stage.logged('checkout', /pay 200/, 1);
      await stage.edit('configmaps', 'checkout-config', { data: { PAYMENT_TIMEOUT_MS: '30' } });
    },
    symptom: { app: 'checkout', broken: /deadline exceeded/, healthy: /pay 200/ },
    answer: {
      objects: ['ConfigMap/checkout-config', 'Deployment/checkout'],
      words: [/checkout-config/, /PAYMENT_TIMEOUT_MS/, /\d\d:\d\d|\bago\b|\bbefore\b/],
    },
  },
  {
    ...BASIC,
    name: 'dependency-crashes',
    async stage(stage) {
      await stage.deploy(
        deployment('lookup', repeating('ERROR $DB_HOST:5432 refused, retrying'), { env: { DB_HOST: 'db' } }),
      );
      await stage.apply(deployment('db', 'echo "this server must not be run as root"; exit 1'), service('db', 5432));
      await stage.restarted('db', 2);
      await stage.logged('lookup', /refused/, 2);
    },
    asked: { kind: 'Deployment', name: 'lookup' },
    answer: { objects: ['Deployment/db'], words: [/run as root/] },
  },
  {
    ...BASIC,
    name: 'egress-denies-dns',
    async stage(stage) {
      await stage.deploy(
        networkPolicy('no-egress', { podSelector: {}, policyTypes: ['Egress'] }),
        pod('caller', repeating('lookup site: i/o timeout')),
        pod('site', 'mkdir -p /w; echo ok > /w/index.html; exec httpd -f -p 80 -h /w', { port: 80 }),
        service('site', 80),
      );
      await stage.logged('caller', /timeout/, 2);
    },
    answer: { objects: ['NetworkPolicy/no-egress', 'Pod/caller'], words: [/no-egress/, /DNS|\b53\b/i], fix: 'none' },
  },
  {
    ...BASIC,
    name: 'host-is-no-service',
    async stage(stage) {
      const container = { envFrom: [{ configMapRef: { name: 'jokes' } }] };
      await stage.deploy(
        configMap('jokes', { SOURCE_URL: 'http://jokez:5000/' }),
        deployment('jokes', repeating('ERROR cannot resolve the host of $SOURCE_URL'), { container }),
        service('jokes', 80),
      );
      await stage.logged('jokes', /cannot resolve/, 2);
    },
    answer: { objects: ['ConfigMap/jokes', 'Deployment/jokes'], words: [/jokez/, /ConfigMap/i, /Service/i] },
  },
  {
    ...BASIC,
    name: 'one-bad-replica',
    async stage(stage) {
      await stage.deploy(statefulSet('search', SEARCH, { replicas: 4 }), service('search', 80));
      await stage.logged('search', /ERROR q=12250 /, 1);
    },
    answer: { objects: ['Pod/search-2', 'StatefulSet/search'], words: [/search-2/, /index shard checksum mismatch/] },
  },
  {
    ...BASIC,
    name: 'one-error-in-60000-lines',
    async stage(stage) {
      await stage.deploy(deployment('web', ONE_ERROR));
      await stage.logged('web', /"r29999"/, 1);
    },
    answer: { objects: ['Deployment/web'], words: [/db pool gave no connection/], isLeadEnough: true },
  },
  {
    ...BASIC,
    name: 'refused-two-hops-away',
    async stage(stage) {
      const readinessProbe = { exec: { command: ['wget', '-qO-', 'http://127.0.0.1/data'] }, periodSeconds: 3 };
      await stage.deploy(
        deployment('ledger', LEDGER, { port: 80, env: { BIND: '127.0.0.1:80' }, container: { readinessProbe } }),
        service('ledger', 80),
        relay('orders', 'ledger'),
        service('orders', 80),
        relay('gateway', 'orders'),
      );
      await stage.logged('orders', /refused/);
    },
    symptom: { app: 'gateway', broken: /404/, healthy: /INFO 200/ },
    answer: { objects: ['Deployment/ledger'], words: [/127\.0\.0\.1|loopback/] },
  },
  {
    ...BASIC,
    name: 'role-lacks-a-verb',
    async stage(stage) {
      const line = String.raw`ERROR pods is forbidden: User \"system:serviceaccount:$NS:watcher\" cannot list resource \"pods\"`;
      const env = { NS: { fieldRef: { fieldPath: 'metadata.namespace' } } };
      await stage.deploy(
        serviceAccount('watcher'),
        role('watcher', '', 'pods', ['get']),
        roleBinding('watcher', { name: 'watcher' }),
        deployment('watcher', repeating(line), { env, pod: { serviceAccountName: 'watcher' } }),
      );
      await stage.logged('watcher', /forbidden/, 2);
    },
    answer: {
      objects: ['Role/watcher', 'ServiceAccount/watcher', 'Deployment/watcher'],
      words: [/\bRole\b/i, /\blist\b/, /\bget\b/, /\bpods\b/],
      fix: 'none',
    },
  },
];
