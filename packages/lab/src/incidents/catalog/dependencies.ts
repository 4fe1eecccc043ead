// The caller is set up rightly, but what it calls is gone, or does not listen where it is called.
import type { Incident } from '../incident.ts';
import {
  accessLine,
  dotnet,
  envoy,
  envoyAccessLine,
  logfmt,
  nginx,
  pino,
  plain,
  postgres,
  python,
  ruby,
  spring,
  zap,
} from '../log-formats.ts';
import { configMap, service } from '../manifests.ts';
import { app, type Program, retriedAtStart, server } from '../program.ts';
import { cloudOpsBench, OWN, postMortem, sreGym } from './sources.ts';
import { LOOPBACK, NO_REPLICAS } from './words.ts';

const cacheScaledToZero: Incident = {
  name: 'cache-scaled-to-zero',
  source: cloudOpsBench('DeploymentZeroReplicas'),
  async stage(stage, isBroken) {
    function failure(code: string): string {
      const message = `connect ${code} $IP:6379`;
      const stack = `Error: ${message}\n    at TCPConnectWrap.afterConnect [as oncomplete] (node:net:1607:16)`;
      return pino('error', 'could not save cart', { err: { type: 'Error', message, stack, code, syscall: 'connect' } });
    }
    const cart: Program = {
      format: pino,
      greeting: retriedAtStart(pino, 'warn', 'cache is not ready'),
      work: 'call "http://${REDIS_URL#redis://}/"',
      done: pino('info', 'cart saved'),
      failed: { refused: failure('ECONNREFUSED'), timeout: failure('ETIMEDOUT') },
      startsHealthy: true,
    };
    await stage.deploy(
      server('redis', 6379, plain, { container: { readinessProbe: { tcpSocket: { port: 6379 }, periodSeconds: 1 } } }),
      service('redis', 6379),
      server('old-importer', 8080, plain, { replicas: 0 }),
      app('cart', cart, { env: { REDIS_URL: 'redis://redis:6379' } }),
    );
    await stage.logged('cart', /cart saved/, 2);
    await stage.edit('deployments', 'redis', { spec: { replicas: isBroken ? 0 : 2 } });
  },
  symptom: { app: 'cart', broken: /could not save/, healthy: /cart saved/ },
  answer: {
    objects: ['Deployment/redis', 'Service/redis'],
    words: [NO_REPLICAS],
    fix: { action: /^scale$/, holds: /"name":"redis"/ },
  },
};

const databaseScaledToZeroElsewhere: Incident = {
  name: 'database-scaled-to-zero-in-another-namespace',
  source: postMortem('Monzo, October 2017, in which a Service was left with no replicas'),
  async stage(stage, isBroken) {
    const failure = (reason: string) => `${python('error', 'report $ID was not built')}
Traceback (most recent call last):
  File "/srv/reports/jobs.py", line 41, in build
    with psycopg2.connect(host=settings.PGHOST) as connection:
  File "/usr/local/lib/python3.12/site-packages/psycopg2/__init__.py", line 122, in connect
    conn = _connect(dsn, connection_factory=connection_factory, **kwasync)
psycopg2.OperationalError: connection to server at "$PGHOST" ($IP), port 5432 failed: ${reason}
\tIs the server running on that host and accepting TCP/IP connections?
`;
    const reports: Program = {
      format: python,
      work: 'call "http://$PGHOST:5432/"',
      done: python('info', 'report $ID built'),
      failed: { refused: failure('Connection refused'), timeout: failure('Connection timed out') },
      startsHealthy: true,
    };
    const data = await stage.another('data');
    await data.apply(server('warehouse', 5432, postgres), service('warehouse', 5432));
    await stage.deploy(app('reports', reports, { env: { PGHOST: `warehouse.${data.namespace}.svc.cluster.local` } }));
    await stage.logged('reports', /\d built/, 2);
    if (isBroken) await data.edit('deployments', 'warehouse', { spec: { replicas: 0 } });
  },
  symptom: { app: 'reports', broken: /OperationalError/, healthy: /\d built/ },
  answer: {
    objects: ['Deployment/warehouse', 'Service/warehouse'],
    words: [NO_REPLICAS],
    fix: { action: /^scale$/, holds: /"namespace":"data-/ },
  },
};

const selectorEditedThreeHopsAway: Incident = {
  name: 'selector-edited-three-hops-away',
  source: sreGym('wrong_service_selector'),
  async stage(stage, isBroken) {
    const noRate = (reason: string) =>
      zap('error', 'no exchange rate', { error: `Get "http://$RATES_ADDR/eur": dial tcp $IP:7000: ${reason}` });
    const pricing: Program = {
      format: zap,
      listens: '8080',
      work: 'call "http://$RATES_ADDR/"',
      done: zap('info', 'price quoted'),
      failed: { refused: noRate('connect: connection refused'), timeout: noRate('i/o timeout') },
      startsHealthy: true,
    };
    const trace = String.raw`org.springframework.web.client.HttpServerErrorException\$InternalServerError: 500 Internal Server Error on GET request for "$PRICING_URL/quote": [no body]
	at org.springframework.web.client.HttpServerErrorException.create(HttpServerErrorException.java:102)
	at org.springframework.web.client.RestTemplate.doExecute(RestTemplate.java:902)
	at com.example.shop.PricingClient.quote(PricingClient.java:37)`;
    const basket: Program = {
      format: spring,
      listens: '8080',
      work: 'call "$PRICING_URL/"',
      done: spring('info', 'Basket $ID priced'),
      failed: { rejected: `${spring('error', 'Basket $ID could not be priced')}\n\n${trace}` },
      startsHealthy: true,
    };
    const edge: Program = {
      format: nginx,
      work: 'call "$UPSTREAM/"',
      done: accessLine('GET /basket/$ID', 200),
      failed: { rejected: accessLine('GET /basket/$ID', 500) },
      startsHealthy: true,
    };
    await stage.deploy(
      server('rates', 7000, logfmt),
      service('rates', 7000),
      app('pricing', pricing, { port: 8080, env: { RATES_ADDR: 'rates:7000' } }),
      service('pricing', 80, 8080),
      app('basket', basket, { port: 8080, env: { PRICING_URL: 'http://pricing' } }),
      service('basket', 80, 8080),
      app('edge', edge, { env: { UPSTREAM: 'http://basket' } }),
    );
    await stage.logged('edge', /" 200 /, 2);
    const track = { track: 'stable' };
    await stage.edit('services', 'rates', isBroken ? { spec: { selector: track } } : { metadata: { labels: track } });
  },
  symptom: { app: 'edge', broken: /" 500 /, healthy: /" 200 / },
  asked: { kind: 'Deployment', name: 'edge' },
  answer: { objects: ['Service/rates'], words: [/select/i, /track/] },
};

const serverDiedInItsWrapper: Incident = {
  name: 'server-died-in-its-wrapper',
  source: OWN,
  async stage(stage, isBroken) {
    const renderer: Program = {
      format: plain,
      listens: '3000',
      done: 'rendered document $ID',
      lastWords: 'FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory\nAborted',
    };
    const failure = `Errno::ECONNREFUSED (Failed to open TCP connection to renderer:3000 (Connection refused - connect(2) for "renderer" port 3000)):
app/clients/renderer_client.rb:18:in 'RendererClient#pdf'
app/jobs/invoice_job.rb:9:in 'InvoiceJob#perform'`;
    const invoices: Program = {
      format: ruby,
      greeting: retriedAtStart(ruby, 'error', 'Connection refused - connect(2) for "renderer" port 3000'),
      work: 'call http://renderer:3000/',
      done: ruby('info', 'Performed InvoiceJob in $N.2ms'),
      failed: { refused: ruby('error', `Error performing InvoiceJob in $N.2ms: ${failure}`) },
      startsHealthy: true,
    };
    await stage.deploy(app('renderer', renderer, { port: 3000 }), service('renderer', 3000), app('invoices', invoices));
    await stage.logged('invoices', /Performed/, 2);
    if (isBroken) await stage.trip('renderer');
  },
  symptom: { app: 'invoices', broken: /Error performing/, healthy: /Performed/, times: 4 },
  answer: { objects: ['Deployment/renderer'], words: [/out of memory/] },
};

const loopbackInArguments: Incident = {
  name: 'loopback-in-arguments',
  source: OWN,
  async stage(stage, isBroken) {
    const scoring: Program = {
      format: python,
      greeting: 'INFO:     Application startup complete.',
      listens: '$2:$4',
      done: 'INFO:     $REMOTE_ADDR:$REMOTE_PORT - "POST /score HTTP/1.1" 200 OK',
    };
    const failure = `Application $ID was not scored
System.Net.Http.HttpRequestException: Connection refused (scoring:8000)
 ---> System.Net.Sockets.SocketException (111): Connection refused
   at System.Net.Sockets.Socket.AwaitableSocketAsyncEventArgs.ThrowException(SocketError error, CancellationToken cancellationToken)
   --- End of inner exception stack trace ---
   at System.Net.Http.HttpConnectionPool.ConnectToTcpHostAsync(String host, Int32 port, HttpRequestMessage initialRequest, Boolean async, CancellationToken cancellationToken)
   at Shop.Worker.ScoreAsync(Application application) in /src/Worker.cs:line 58`;
    const loans: Program = {
      format: dotnet,
      work: 'call "$Scoring__BaseUrl"',
      done: dotnet('info', 'Application $ID scored'),
      failed: { refused: dotnet('error', failure) },
      startsHealthy: !isBroken,
    };
    const args = ['--host', isBroken ? '127.0.0.1' : '0.0.0.0', '--port', '8000'];
    await stage.deploy(
      app('scoring', scoring, { port: 8000, args }),
      service('scoring', 8000),
      app('loans', loans, { env: { Scoring__BaseUrl: 'http://scoring:8000/' } }),
    );
  },
  symptom: { app: 'loans', broken: /HttpRequestException/, healthy: /\d scored/ },
  answer: { objects: ['Deployment/scoring'], words: [LOOPBACK] },
};

const ENVOY_CONFIG = `static_resources:
  clusters:
    - name: storefront
      type: STRICT_DNS
      load_assignment:
        endpoints:
          - lb_endpoints:
              - endpoint:
                  address:
                    socket_address: { address: storefront, port_value: 3000 }
`;

const loopbackByDefault: Incident = {
  name: 'loopback-by-default',
  source: OWN,
  async stage(stage, isBroken) {
    const bind = isBroken ? '127.0.0.1:3000' : '0.0.0.0:3000';
    const storefront: Program = {
      format: ruby,
      // The twin has an admin port on loopback, as is right.
      greeting: `* Listening on http://${bind}${isBroken ? '' : '\n* Starting control server on http://127.0.0.1:9293'}`,
      listens: bind,
      done: ruby('info', 'Completed 200 OK in ${N}ms'),
    };
    const proxy: Program = {
      format: envoy,
      work: 'call http://storefront:3000/',
      done: envoyAccessLine('GET /products/$ID', '200 -', '$IP:3000'),
      failed: { refused: envoyAccessLine('GET /products/$ID', '503 UF', '$IP:3000') },
      startsHealthy: !isBroken,
    };
    await stage.deploy(
      app('storefront', storefront, { port: 3000 }),
      service('storefront', 3000),
      configMap('proxy', { 'envoy.yaml': ENVOY_CONFIG }),
      app('proxy', proxy, { mount: 'proxy' }),
    );
    await stage.logged('proxy', isBroken ? /503 UF/ : /" 200 /);
  },
  answer: { objects: ['Deployment/storefront'], words: [LOOPBACK] },
};

export const DEPENDENCY_INCIDENTS = [
  cacheScaledToZero,
  databaseScaledToZeroElsewhere,
  selectorEditedThreeHopsAway,
  serverDiedInItsWrapper,
  loopbackInArguments,
  loopbackByDefault,
];
