// Two things that must agree do not: a port's name, a selector, an address to listen on, an account.
import type { Incident } from '../incident.ts';
import { accessLine, apache, log4j, logrus, loguru, mongod, monolog, winston } from '../log-formats.ts';
import { configMap, role, roleBinding, service, serviceAccount } from '../manifests.ts';
import { app, type Program, retriedAtStart, server, statefulApp } from '../program.ts';
import { cloudOpsBench, sreGym } from './sources.ts';
import { LOOPBACK } from './words.ts';

const portNameUnknown: Incident = {
  name: 'port-name-unknown-to-the-pod',
  source: cloudOpsBench('ServicePortMappingMismatch'),
  async stage(stage, isBroken) {
    const failure = (reason: string) =>
      [
        apache('error', `${reason}: AH00957: http: attempt to connect to $IP:80 (wiki:80) failed`, 'proxy'),
        apache(
          'error',
          '[client 203.0.113.7:$ID] AH01114: HTTP: failed to make connection to backend: wiki',
          'proxy_http',
        ),
        accessLine('GET /wiki/page-$ID', 503),
      ].join('\n');
    const intranet: Program = {
      format: apache,
      greeting: apache('info', 'AH00489: Apache/2.4.62 (Unix) configured -- resuming normal operations', 'mpm_event'),
      work: 'call http://wiki/',
      done: `${accessLine('GET /wiki/Error_codes', 200)}\n${accessLine('GET /.env', 404)}`,
      failed: { refused: failure('(111)Connection refused'), timeout: failure('(110)Connection timed out') },
      startsHealthy: !isBroken,
    };
    await stage.deploy(
      server('wiki', 8090, monolog, { container: { ports: [{ name: 'web', containerPort: 8090 }] } }),
      service('wiki', 80, 8090, { ports: [{ port: 80, targetPort: isBroken ? 'http' : 'web' }] }),
      configMap('intranet', { 'proxy.conf': 'ProxyPass "/wiki/" "http://wiki/"\n' }),
      app('intranet', intranet, { mount: 'intranet' }),
    );
  },
  symptom: { app: 'intranet', broken: /AH00957/, healthy: /" 200 / },
  answer: {
    objects: ['Service/wiki', 'Deployment/wiki'],
    words: [/\bhttp\b/, /\bweb\b|target ?port|named/i],
    fix: { action: /^patch$/, holds: /web|8090|"name\\*":\\*"http/ },
  },
};

const strangerBehindTheService: Incident = {
  name: 'stranger-behind-the-service',
  source: sreGym('service_wrong_pod_selection'),
  async stage(stage, isBroken) {
    const traceback = `Traceback (most recent call last):
  File "/srv/app/main.py", line 55, in run
    place = geo.Locate(request, timeout=2)
grpc._channel._InactiveRpcError: <_InactiveRpcError of RPC that terminated with:
\tstatus = StatusCode.UNIMPLEMENTED
\tdetails = "unknown service maps.Geocoder"
\tdebug_error_string = "UNKNOWN:Error received from peer ipv4:$IP:50051 {grpc_status:12, grpc_message:"unknown service maps.Geocoder"}"
>`;
    const routes: Program = {
      format: loguru,
      greeting: retriedAtStart(loguru, 'warn', 'channel to $GEOCODER_TARGET is in TRANSIENT_FAILURE'),
      work: 'call "http://${GEOCODER_TARGET#dns:///}/"',
      done: loguru('info', 'route $ID planned'),
      failed: { rejected: `${loguru('error', 'route $ID has no start')}\n${traceback}` },
      startsHealthy: true,
    };
    // Another gRPC server on the usual port. It turns down calls for a service that it lacks, and logs none of them.
    const tiles: Program = { format: logrus, listens: '50051', work: 'fail other', done: logrus('info', 'tile drawn') };
    const labels = { 'app.kubernetes.io/part-of': 'maps' };
    await stage.deploy(
      server('geocoder', 50051, logrus, { labels }),
      app('tiles', tiles, { port: 50051, labels }),
      service('geocoder', 50051, 50051, { selector: isBroken ? labels : { ...labels, app: 'geocoder' } }),
      app('routes', routes, { env: { GEOCODER_TARGET: 'dns:///geocoder:50051' } }),
    );
  },
  symptom: { app: 'routes', broken: /UNIMPLEMENTED/, healthy: /planned/ },
  answer: { objects: ['Service/geocoder', 'Deployment/tiles'], words: [/select/i, /tiles/] },
};

const bindAddressInConfigFile: Incident = {
  name: 'bind-address-in-config-file',
  source: sreGym('misconfig_app'),
  async stage(stage, isBroken) {
    const greeting = [
      mongod('info', 'Listening on', { address: '/tmp/mongodb-27017.sock' }),
      mongod('info', 'Listening on', { address: '$BIND_IP' }),
      mongod('info', 'Waiting for connections', { port: 27017, ssl: 'off' }),
    ];
    const database: Program = {
      format: mongod,
      setUp: "BIND_IP=$(sed -n 's/.*bindIp: //p' /cfg/mongod.conf)",
      greeting: greeting.join('\n'),
      listens: '$BIND_IP:27017',
      done: mongod('info', 'Connection accepted', { connectionCount: 3 }),
    };
    const stack =
      'MongoServerSelectionError: connect ECONNREFUSED $IP:27017\n    at Topology.selectServer (/app/node_modules/mongodb/lib/sdam/topology.js:321:38)';
    const comments: Program = {
      format: winston,
      work: 'call http://mongo-0.mongo:27017/',
      done: winston('info', 'comment stored', { error: null }),
      failed: { refused: winston('error', 'comment not stored: connect ECONNREFUSED $IP:27017', { stack }) },
      startsHealthy: !isBroken,
    };
    const config = `storage:\n  dbPath: /data/db\nnet:\n  port: 27017\n  bindIp: ${isBroken ? '127.0.0.1' : '0.0.0.0'}\n`;
    await stage.deploy(
      configMap('mongo', { 'mongod.conf': config }),
      service('mongo', 27017, 27017, { clusterIP: 'None' }),
      statefulApp('mongo', database, { port: 27017, mount: 'mongo', args: ['--config', '/cfg/mongod.conf'] }),
      app('comments', comments, { env: { MONGODB_URI: 'mongodb://mongo-0.mongo:27017/comments?retryWrites=true' } }),
    );
  },
  symptom: { app: 'comments', broken: /not stored/, healthy: /comment stored/ },
  answer: { objects: ['StatefulSet/mongo', 'Pod/mongo-0', 'ConfigMap/mongo'], words: [LOOPBACK] },
};

const runsAsDefaultAccount: Incident = {
  name: 'runs-as-the-default-account',
  source: cloudOpsBench('MissingServiceAccount, here left out of a pod that starts all the same'),
  async stage(stage, isBroken) {
    const { namespace } = stage;
    const trace = `io.fabric8.kubernetes.client.KubernetesClientException: Failure executing: POST at: https://10.96.0.1:443/apis/batch/v1/namespaces/${namespace}/jobs. Message: jobs.batch is forbidden: User "system:serviceaccount:${namespace}:default" cannot create resource "jobs" in API group "batch" in the namespace "${namespace}".
\tat io.fabric8.kubernetes.client.dsl.internal.OperationSupport.handleCreate(OperationSupport.java:340)
\tat com.example.shop.Exports.submit(Exports.java:61)`;
    const exporter: Program = {
      format: log4j,
      work: isBroken ? 'fail other' : 'true',
      done: log4j('info', 'Export $ID submitted'),
      failed: { other: `${log4j('error', 'Export $ID was not submitted')}\n${trace}` },
    };
    await stage.deploy(
      serviceAccount('batch-runner'),
      role('submit-jobs', 'batch', 'jobs', ['get', 'create']),
      roleBinding('submit-jobs', { name: 'batch-runner', namespace }),
      app('exports', exporter, { pod: isBroken ? {} : { serviceAccountName: 'batch-runner' } }),
    );
    await stage.logged('exports', isBroken ? /is forbidden/ : /\d submitted/);
  },
  answer: {
    objects: ['Deployment/exports', 'ServiceAccount/default', 'RoleBinding/submit-jobs'],
    words: [/\bdefault\b/, /batch-runner|submit-jobs/],
  },
};

export const MISMATCH_INCIDENTS = [
  portNameUnknown,
  strangerBehindTheService,
  bindAddressInConfigFile,
  runsAsDefaultAccount,
];
