// The name that the caller asks for leads to no address.
import type { Incident } from '../incident.ts';
import { ecs, fluentBit, log4j, logfmt, monolog, plain, serilogJson } from '../log-formats.ts';
import { configMap, service } from '../manifests.ts';
import { app, type Program, retriedAtStart, server, statefulApp } from '../program.ts';
import { postMortem, sreGym } from './sources.ts';
import { NO_REPLICAS } from './words.ts';

const brokersAllRemoved: Incident = {
  name: 'brokers-all-removed',
  source: postMortem('Amazon S3, February 2017, in which a command removed more servers than was meant'),
  async stage(stage, isBroken) {
    const broker: Program = {
      format: log4j,
      greeting: log4j('info', '[KafkaRaftServer nodeId=0] Kafka Server started', 'kafka.server.KafkaRaftServer'),
      listens: '9092',
      done: log4j('info', '[LocalLog partition=clicks-0] Rolled new log segment at offset $ID', 'kafka.log.LocalLog'),
    };
    const client = '[Producer clientId=producer-1]';
    const noNode = ecs('warn', `${client} Error connecting to node kafka-0.kafka:9092 (id: 0 rack: null)`, {
      'log.logger': 'org.apache.kafka.clients.NetworkClient',
      'error.type': 'java.net.UnknownHostException',
      'error.message': 'kafka-0.kafka',
      'error.stack_trace':
        'java.net.UnknownHostException: kafka-0.kafka\n\tat org.apache.kafka.clients.DefaultHostResolver.resolve(DefaultHostResolver.java:27)\n',
    });
    const lost = ecs('error', 'Click $ID was not published', {
      'error.type': 'org.apache.kafka.common.errors.TimeoutException',
      'error.message': 'Expiring 1 record(s) for clicks-0:120$N ms has passed since batch creation',
    });
    const tracker: Program = {
      format: ecs,
      greeting: retriedAtStart(ecs, 'warn', `${client} Connection to node -1 could not be established`),
      work: 'call "http://$KAFKA_BOOTSTRAP_SERVERS/"',
      done: ecs('info', 'Click $ID published'),
      failed: { unresolved: `${noNode}\n${lost}` },
      startsHealthy: true,
    };
    await stage.deploy(
      service('kafka', 9092, 9092, { clusterIP: 'None' }),
      statefulApp('kafka', broker, { port: 9092, replicas: 2 }),
      app('tracker', tracker, { env: { KAFKA_BOOTSTRAP_SERVERS: 'kafka-0.kafka:9092' } }),
    );
    await stage.logged('tracker', /\d published/, 2);
    await stage.edit('statefulsets', 'kafka', { spec: { replicas: isBroken ? 0 : 1 } });
  },
  symptom: { app: 'tracker', broken: /not published/, healthy: /\d published/ },
  answer: {
    objects: ['StatefulSet/kafka', 'Service/kafka'],
    words: [NO_REPLICAS],
    fix: { action: /^scale$/, holds: /"name":"kafka"/ },
  },
};

const aliasPointsAtNothing: Incident = {
  name: 'alias-points-at-nothing',
  source: postMortem('Amazon DynamoDB, October 2025, in which the name of a running service lost its addresses'),
  async stage(stage, isBroken) {
    const exception = `System.Net.Http.HttpRequestException: Name or service not known (rate-card:8080)
 ---> System.Net.Sockets.SocketException (0xFFFDFFFF): Name or service not known
   at Shop.Quotes.RateClient.GetAsync(String zone) in /src/RateClient.cs:line 26`;
    const quotes: Program = {
      format: serilogJson,
      work: 'call "$RateCard__Address"',
      done: serilogJson('info', 'Quote $ID sent'),
      failed: { unresolved: serilogJson('error', 'Quote $ID has no price', exception) },
      startsHealthy: true,
    };
    const finance = await stage.another('finance');
    // The twin may run at the same time, and must not offer a Service of the name that is looked for.
    const target = isBroken ? 'tariffs' : 'fares';
    const spare = service('preview', 8080, 8080, { selector: { app: target } });
    await finance.apply(server(target, 8080, logfmt), service(target, 8080), spare);
    const externalName = `${target}.${finance.namespace}.svc.cluster.local`;
    await stage.deploy(
      service('rate-card', 8080, 8080, { type: 'ExternalName', externalName, selector: undefined }),
      app('quotes', quotes, { env: { RateCard__Address: 'http://rate-card:8080/' } }),
    );
    await stage.logged('quotes', /\d sent/, 2);
    await finance.remove('service', isBroken ? target : 'preview');
  },
  symptom: { app: 'quotes', broken: /has no price/, healthy: /\d sent/, times: 4 },
  answer: {
    objects: ['Service/rate-card', 'Service/tariffs', 'Deployment/tariffs', 'Deployment/quotes'],
    words: [/tariffs/],
  },
};

const variableShadowsConfigMap: Incident = {
  name: 'variable-shadows-its-configmap',
  source: sreGym('env_variable_shadowing'),
  async stage(stage, isBroken) {
    const reason =
      'SQLSTATE[HY000] [2002] php_network_getaddresses: getaddrinfo for $DB_HOST failed: Name or service not known';
    const failure = `${reason} (Connection: mysql, SQL: select * from members where id = $ID limit 1) {"exception":"[object] (PDOException(code: 2002): ${reason} at /var/www/vendor/laravel/framework/src/Illuminate/Database/Connectors/Connector.php:66)
[stacktrace]
#0 /var/www/vendor/laravel/framework/src/Illuminate/Database/Connectors/Connector.php(66): PDO->__construct()
#1 /var/www/public/index.php(17): App->handleRequest()
#2 {main}
"}`;
    const portal: Program = {
      format: monolog,
      work: 'call "http://$DB_HOST:$DB_PORT/"',
      done: monolog('info', 'Member signed in {"member":$ID,"failed_attempts":0}'),
      failed: { unresolved: monolog('error', failure) },
      startsHealthy: !isBroken,
    };
    // A variable in `env` wins over one of the same name from `envFrom`.
    const env: Record<string, string> = isBroken ? { DB_HOST: 'mariadb-old' } : { LOG_LEVEL: 'info' };
    const container = { envFrom: [{ configMapRef: { name: 'portal-env' } }] };
    await stage.deploy(
      server('mariadb', 3306, plain),
      service('mariadb', 3306),
      configMap('portal-env', { DB_HOST: 'mariadb', DB_PORT: '3306', LOG_LEVEL: 'error' }),
      app('portal', portal, { replicas: 2, env, container }),
    );
  },
  symptom: { app: 'portal', broken: /production\.ERROR/, healthy: /signed in/ },
  answer: {
    objects: ['Deployment/portal'],
    words: [/mariadb-old/, /DB_HOST/],
    fix: { action: /^patch$/, holds: /"name":"portal".*DB_HOST|DB_HOST.*"name":"portal"/ },
  },
};

const searchDomainsLeftOut: Incident = {
  name: 'search-domains-left-out',
  source: sreGym('service_dns_resolution_failure'),
  async stage(stage, isBroken) {
    const failure = [
      fluentBit('warn', "[net] getaddrinfo(host='loki', err=4): Domain name not found"),
      fluentBit('error', '[output:loki:loki.0] no upstream connections available'),
      fluentBit('warn', "[engine] failed to flush chunk '1-$EPOCH.$ID.flb', retry in 8 seconds: task_id=0"),
    ];
    const shipper: Program = {
      format: fluentBit,
      work: 'call http://loki:3100/',
      done: fluentBit('info', '[output:loki:loki.0] loki:3100, HTTP status=204'),
      failed: { unresolved: failure.join('\n') },
      startsHealthy: !isBroken,
    };
    const config = '[OUTPUT]\n    Name   loki\n    Match  *\n    Host   loki\n    Port   3100\n';
    // The server is the cluster's own, but a short name needs the namespace's search domain too.
    const searches = isBroken ? [] : [`${stage.namespace}.svc.cluster.local`];
    const dnsConfig = { nameservers: ['10.96.0.10'], searches, options: [{ name: 'ndots', value: '2' }] };
    const pod = { dnsPolicy: 'None', dnsConfig };
    await stage.deploy(
      server('loki', 3100, logfmt),
      service('loki', 3100),
      configMap('shipper', { 'fluent-bit.conf': config }),
      app('shipper', shipper, { mount: 'shipper', pod }),
    );
  },
  symptom: { app: 'shipper', broken: /no upstream/, healthy: /status=204/ },
  answer: {
    objects: ['Deployment/shipper'],
    words: [/loki/, /DNS ?(policy|config)|search/i],
    fix: { action: /^patch$/, holds: /ClusterFirst|svc\.cluster\.local/ },
  },
};

export const LOST_ADDRESS_INCIDENTS = [
  brokersAllRemoved,
  aliasPointsAtNothing,
  variableShadowsConfigMap,
  searchDomainsLeftOut,
];
