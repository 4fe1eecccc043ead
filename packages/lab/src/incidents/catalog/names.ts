// The host that the caller asks for does not resolve, or resolves to the wrong address.
import type { Incident } from '../incident.ts';
import { logfmt, pino, plain, python, spring, zap } from '../log-formats.ts';
import { service } from '../manifests.ts';
import { app, type Program, retriedAtStart, server } from '../program.ts';
import { cloudOpsBench, sreGym } from './sources.ts';

const hostMisspeltInArguments: Incident = {
  name: 'host-misspelt-in-arguments',
  source: cloudOpsBench('ServiceEnvVarAddressMismatch'),
  async stage(stage, isBroken) {
    const error =
      'rpc error: code = Unavailable desc = connection error: desc = "transport: Error while dialing: dial tcp: lookup ${ADDRESS%:*} on 10.96.0.10:53: no such host"';
    const picker: Program = {
      format: zap,
      setUp: 'ADDRESS=${2#*=}',
      work: 'call "http://$ADDRESS/"',
      done: zap('info', 'stock reserved'),
      failed: { unresolved: zap('error', 'reservation failed', { error }) },
      startsHealthy: !isBroken,
    };
    const args = ['--workers=4', `--stock-addr=${isBroken ? 'inventroy' : 'inventory'}:9090`];
    await stage.deploy(server('inventory', 9090, zap), service('inventory', 9090), app('picker', picker, { args }));
  },
  symptom: { app: 'picker', broken: /no such host/, healthy: /stock reserved/ },
  answer: {
    objects: ['Deployment/picker'],
    words: [/inventroy/, /inventory/],
    fix: { action: /^patch$/, holds: /--workers=4.*--stock-addr=inventory:9090/ },
  },
};

const hostInAnotherNamespace: Incident = {
  name: 'host-in-another-namespace',
  source: cloudOpsBench('ServiceDNSResolutionFailure'),
  async stage(stage, isBroken) {
    const trace = `org.springframework.web.client.ResourceAccessException: I/O error on POST request for "$FRAUD_URL/check": fraud-check
\tat org.springframework.web.client.RestTemplate.doExecute(RestTemplate.java:905)
\tat com.example.shop.FraudClient.check(FraudClient.java:52)
Caused by: java.net.UnknownHostException: fraud-check
\tat java.base/sun.nio.ch.NioSocketImpl.connect(NioSocketImpl.java:567)
\tat java.base/java.net.Socket.connect(Socket.java:751)
\t... 48 common frames omitted`;
    const transfers: Program = {
      format: spring,
      work: 'call "$FRAUD_URL/"',
      done: spring('info', 'Transfer $ID accepted'),
      failed: { unresolved: `${spring('error', 'Transfer $ID was not checked')}\n\n${trace}` },
      startsHealthy: !isBroken,
    };
    const risk = await stage.another('risk');
    // The twin may run at the same time, and must not offer a second Service of the name that is looked for.
    const name = isBroken ? 'fraud-check' : 'screening';
    const host = isBroken ? name : `${name}.${risk.namespace}`;
    await risk.deploy(server(name, 8080, spring), service(name, 8080));
    await stage.deploy(app('transfers', transfers, { env: { FRAUD_URL: `http://${host}:8080` } }));
  },
  symptom: { app: 'transfers', broken: /UnknownHostException/, healthy: /accepted/ },
  answer: {
    objects: ['Deployment/transfers'],
    words: [/fraud-check/, /risk-[0-9a-f]{6}/],
    fix: { action: /^patch$/, holds: /http:\/\/fraud-check\.risk-[0-9a-f]{6}[a-z.]*:8080/ },
  },
};

const serviceDeleted: Incident = {
  name: 'service-deleted',
  source: sreGym('missing_service'),
  async stage(stage, isBroken) {
    // The twin may run at the same time, and must not offer a Service of the name that is looked for.
    const host = isBroken ? 'recommender' : 'suggestions';
    const traceback = `Traceback (most recent call last):
  File "/usr/local/lib/python3.12/site-packages/urllib3/connection.py", line 198, in _new_conn
    sock = connection.create_connection(
socket.gaierror: [Errno -2] Name or service not known

During handling of the above exception, another exception occurred:

Traceback (most recent call last):
  File "/srv/feed/build.py", line 27, in top_items
    reply = session.get(url, timeout=5)
requests.exceptions.ConnectionError: HTTPConnectionPool(host='${host}', port=8501): Max retries exceeded with url: /top (Caused by NameResolutionError("<urllib3.connection.HTTPConnection object at 0x7f3a1c$ID>: Failed to resolve '${host}' ([Errno -2] Name or service not known)"))`;
    const feed: Program = {
      format: python,
      greeting: retriedAtStart(python, 'error', `${host}:8501 refused the connection`),
      work: `call http://${host}:8501/`,
      done: python('info', 'feed $ID built'),
      failed: { unresolved: `${python('error', 'feed $ID is empty')}\n${traceback}` },
      startsHealthy: true,
    };
    await stage.deploy(
      server(host, 8501, python),
      service(host, 8501),
      service('model-debug', 8501, 8501, { selector: { app: host } }),
      app('feed', feed),
    );
    await stage.logged('feed', /built/, 2);
    await stage.remove('service', isBroken ? host : 'model-debug');
  },
  symptom: { app: 'feed', broken: /gaierror/, healthy: /built/ },
  answer: {
    objects: ['Deployment/feed', 'Deployment/recommender', 'Service/recommender'],
    words: [/recommender/, /\bServices?\b/],
  },
};

const dnsPolicySkipsTheCluster: Incident = {
  name: 'dns-policy-skips-the-cluster',
  source: sreGym('wrong_dns_policy'),
  async stage(stage, isBroken) {
    const notifier: Program = {
      format: plain,
      work: 'call "http://$TEMPLATES_HOST/"',
      done: 'sent notification $ID',
      failed: {
        unresolved: `Error: getaddrinfo ENOTFOUND $TEMPLATES_HOST
    at GetAddrInfoReqWrap.onlookupall [as oncomplete] (node:dns:120:26) {
  errno: -3008,
  code: 'ENOTFOUND',
  syscall: 'getaddrinfo',
  hostname: '$TEMPLATES_HOST'
}`,
      },
      startsHealthy: !isBroken,
    };
    const env = { TEMPLATES_HOST: `templates.${stage.namespace}.svc.cluster.local` };
    await stage.deploy(
      // This one looks nothing up, so the same policy does it no harm.
      server('templates', 80, pino, { pod: { dnsPolicy: 'Default' } }),
      service('templates', 80),
      app('notifier', notifier, { env, pod: { dnsPolicy: isBroken ? 'Default' : 'ClusterFirst' } }),
    );
  },
  symptom: { app: 'notifier', broken: /getaddrinfo ENOTFOUND/, healthy: /sent notification/ },
  answer: {
    objects: ['Deployment/notifier'],
    words: [/DNS ?policy/i, /Default/],
    fix: { action: /^patch$/, holds: /ClusterFirst/ },
  },
};

const staleHostAlias: Incident = {
  name: 'stale-host-alias',
  source: sreGym('stale_hostaliases_dns_poisoning'),
  async stage(stage, isBroken) {
    const err = 'Post "http://shipping:8080/quote": dial tcp $IP:8080: connect: connection refused';
    const dispatch: Program = {
      format: logfmt,
      work: 'call "$SHIPPING_URL/"',
      done: logfmt('info', 'parcel booked', { parcel: '$ID' }),
      failed: { refused: logfmt('error', 'no quote', { parcel: '$ID', err }) },
      startsHealthy: !isBroken,
    };
    await stage.deploy(server('shipping', 8080, logfmt), service('shipping', 8080), server('labels', 9100, plain));
    // The address that was once written down for shipping has since gone to another pod.
    const [other] = await stage.pods('labels');
    const hostAliases = [{ ip: other?.status.podIP, hostnames: [isBroken ? 'shipping' : 'printer.internal'] }];
    const env = { SHIPPING_URL: 'http://shipping:8080' };
    await stage.deploy(app('dispatch', dispatch, { env, pod: { hostAliases } }));
  },
  symptom: { app: 'dispatch', broken: /refused/, healthy: /parcel booked/ },
  answer: { objects: ['Deployment/dispatch'], words: [/shipping/, /host ?alias|\/etc\/hosts/i] },
};

export const NAME_INCIDENTS = [
  hostMisspeltInArguments,
  hostInAnotherNamespace,
  serviceDeleted,
  dnsPolicySkipsTheCluster,
  staleHostAlias,
];
