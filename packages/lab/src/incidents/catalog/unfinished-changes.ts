// One side of a change was made, and the other was not. In each twin both are, or the change needs no other side.
import type { Incident } from '../incident.ts';
import { haproxy, logrus, plain, redis, serilog, winston, zerolog } from '../log-formats.ts';
import { configMap, networkPolicy, secret, service } from '../manifests.ts';
import { app, type Program, retriedAtStart, server } from '../program.ts';
import { postMortem } from './sources.ts';
import { OLD_VALUE } from './words.ts';

const keyFileNeverRefreshed: Incident = {
  name: 'key-file-never-refreshed',
  source: postMortem('Cloudflare R2, March 2025, in which old credentials were withdrawn while still in use'),
  async stage(stage, isBroken) {
    const store: Program = {
      format: plain,
      listens: '9000',
      work: 'grep -qxF "$QUERY_STRING" /keys/* || fail other',
      done: 'PutObject media/$ID.jpg 200 OK',
    };
    const refusal = 'error="The Access Key Id you provided does not exist in our records." bucket=media';
    const uploader: Program = {
      format: zerolog,
      work: 'call "http://$S3_ENDPOINT/?$(cat /etc/access-key)"',
      done: zerolog('info', 'photo uploaded object=$ID.jpg retries=0'),
      failed: { rejected: zerolog('error', `upload failed ${refusal} endpoint=$S3_ENDPOINT object=$ID.jpg`) },
      startsHealthy: true,
    };
    const mounted = (secretName: string, mount: object) => ({
      container: { volumeMounts: [{ name: 'keys', ...mount }] },
      pod: { volumes: [{ name: 'keys', secret: { secretName } }] },
    });
    const [first, second] = ['lab-only-first-2210', 'lab-only-second-7754'];
    // The kubelet never updates a file that is mounted by `subPath`.
    const asOneFile = mounted('uploader-key', { mountPath: '/etc/access-key', subPath: 'access-key' });
    await stage.deploy(
      secret('accepted-keys', { first, second }),
      secret('uploader-key', { 'access-key': first }),
      app('objects', store, { port: 9000, ...mounted('accepted-keys', { mountPath: '/keys' }) }),
      service('objects', 9000),
      app('uploader', uploader, { env: { S3_ENDPOINT: 'objects:9000' }, ...asOneFile }),
    );
    await stage.logged('uploader', /uploaded/, 2);
    await stage.edit('secrets', 'uploader-key', { stringData: { 'access-key': second } });
    if (!isBroken) await stage.restart('uploader');
    await stage.edit('secrets', 'accepted-keys', { data: { first: null } });
  },
  symptom: { app: 'uploader', broken: /upload failed/, healthy: /uploaded/ },
  answer: {
    objects: ['Deployment/uploader', 'Secret/uploader-key'],
    words: [/uploader-key/, new RegExp(`${OLD_VALUE.source}|subPath`, 'i')],
    fix: { action: /^restart$/, holds: /"name":"uploader"/ },
  },
};

const balancerKeepsRetiredBackend: Incident = {
  name: 'balancer-keeps-a-retired-backend',
  source: postMortem('Slack, May 2020, in which HAProxy had an outdated list of servers'),
  async stage(stage, isBroken) {
    const config = (host: string) => ({
      'haproxy.cfg': `frontend public\n  bind :8000\n  default_backend chat\n\nbackend chat\n  server ${host} ${host}:8080\n`,
    });
    const request = (outcome: string) =>
      `203.0.113.7:$ID [$CLF_DAY:$TIME.$MS] public chat/$BACKEND ${outcome} 0/0 "GET /rooms/$ID HTTP/1.1"`;
    const balancer: Program = {
      format: haproxy,
      setUp: "BACKEND=$(awk '/^  server/ { print $2 }' /cfg/haproxy.cfg)",
      greeting: haproxy('info', 'Loading success.'),
      work: 'call "http://$BACKEND:8080/"',
      done: request('0/0/1/12/13 200 $N - - ---- 1/1/0/0/0'),
      failed: {
        refused: request('0/0/-1/-1/3$N 503 217 - - SC-- 1/1/0/0/3'),
        timeout: request('0/0/-1/-1/20$N 503 217 - - sC-- 1/1/0/0/3'),
      },
      startsHealthy: true,
    };
    await stage.deploy(
      ...['chat-blue', 'chat-green'].flatMap((name) => [server(name, 8080, winston), service(name, 8080)]),
      configMap('balancer-config', config('chat-blue')),
      app('balancer', balancer, { mount: 'balancer-config' }),
    );
    await stage.logged('balancer', / 200 \d+ - - /, 2);
    await stage.edit('configmaps', 'balancer-config', { data: config('chat-green') });
    if (!isBroken) await stage.restart('balancer');
    await stage.edit('deployments', 'chat-blue', { spec: { replicas: 0 } });
  },
  symptom: { app: 'balancer', broken: / 503 217 /, healthy: / 200 \d+ - - / },
  answer: {
    objects: ['Deployment/balancer', 'ConfigMap/balancer-config'],
    words: [/balancer-config/, OLD_VALUE],
    fix: { action: /^restart$/, holds: /"name":"balancer"/ },
  },
};

const cacheStartsAskingForPassword: Incident = {
  name: 'cache-starts-asking-for-a-password',
  source: postMortem('GitHub, January 2023, in which Redis began to require a password that its client lacked'),
  async stage(stage, isBroken) {
    const cache: Program = {
      format: redis,
      setUp: 'OPTION=$3',
      greeting: redis('info', 'Ready to accept connections tcp'),
      listens: '6379',
      work: '[ "$OPTION" != --requirepass ] || fail other',
      done: redis('info', 'Background saving terminated with success'),
    };
    const registry: Program = {
      format: logrus,
      greeting: retriedAtStart(logrus, 'error', 'redis: dial tcp $IP:6379: connect: connection refused'),
      work: 'call "http://$REDIS_ADDR/"',
      done: logrus('info', 'manifest $ID served'),
      failed: { rejected: logrus('error', 'manifest $ID not served: redis: NOAUTH Authentication required.') },
      startsHealthy: true,
    };
    const args = ['--port', '6379'];
    const env = { PASSWORD: { secretKeyRef: { name: 'layer-cache', key: 'password' } } };
    await stage.deploy(
      secret('layer-cache', { password: 'lab-only-5526' }),
      app('layer-cache', cache, { port: 6379, args, env }),
      service('layer-cache', 6379),
      app('registry', registry, { env: { REDIS_ADDR: 'layer-cache:6379' } }),
    );
    await stage.logged('registry', /\d served/, 2);
    const added = isBroken ? ['--requirepass', '$(PASSWORD)'] : ['--maxmemory', '256mb'];
    const containers = [{ name: 'main', args: [...args, ...added] }];
    await stage.edit('deployments', 'layer-cache', { spec: { template: { spec: { containers } } } });
  },
  symptom: { app: 'registry', broken: /NOAUTH/, healthy: /\d served/ },
  answer: {
    objects: ['Deployment/layer-cache', 'Deployment/registry'],
    words: [/layer-cache/, /NOAUTH|requirepass/, /roll(ed |-)?out|revision|requirepass/i],
    fix: { action: /^rollback$/, holds: /"name":"layer-cache"/ },
  },
};

const labelRenamedUnderPolicy: Incident = {
  name: 'label-renamed-under-a-policy',
  source: postMortem('Reddit, March 2023, in which an upgrade took away a label that the network relied on'),
  async stage(stage, isBroken) {
    const failure = `Payslip $ID was not saved
MySqlConnector.MySqlException (0x80004005): Connect Timeout expired.
   at MySqlConnector.Core.ServerSession.OpenTcpSocketAsync(ConnectionSettings cs, ILoadBalancer loadBalancer)
   at Shop.Payroll.Store.SaveAsync(Payslip payslip) in /src/Store.cs:line 33`;
    // The lab enforces no policy, so the program fails by itself where the policy would drop its call.
    const isAdmitted = isBroken ? '[ "$POD_ROLE" = master ]' : 'true';
    const payroll: Program = {
      format: serilog,
      work: `call http://staff-db:3306/ && { ${isAdmitted} || fail other; }`,
      done: serilog('info', 'Payslip $ID saved'),
      failed: { other: serilog('error', failure) },
    };
    const values = isBroken ? ['master'] : ['master', 'coordinator'];
    const from = [{ podSelector: { matchExpressions: [{ key: 'role', operator: 'In', values }] } }];
    const ingress = [{ from, ports: [{ port: 3306 }] }];
    const env = {
      ConnectionStrings__Staff: 'Server=staff-db;Port=3306;Database=staff;User ID=payroll',
      POD_ROLE: { fieldRef: { fieldPath: "metadata.labels['role']" } },
    };
    await stage.deploy(
      networkPolicy('database-clients', { podSelector: { matchLabels: { app: 'staff-db' } }, ingress }),
      server('staff-db', 3306, plain),
      service('staff-db', 3306),
      app('payroll', payroll, { env, labels: { role: 'master' } }),
    );
    await stage.logged('payroll', /\d saved/, 2);
    const template = { metadata: { labels: { role: 'coordinator' } } };
    await stage.edit('deployments', 'payroll', { spec: { template } });
    await stage.logged('payroll', isBroken ? /Connect Timeout/ : /\d saved/);
  },
  answer: {
    objects: ['NetworkPolicy/database-clients', 'Deployment/payroll', 'Deployment/staff-db'],
    words: [/database-clients/, /payroll/],
  },
};

export const UNFINISHED_CHANGE_INCIDENTS = [
  keyFileNeverRefreshed,
  balancerKeepsRetiredBackend,
  cacheStartsAskingForPassword,
  labelRenamedUnderPolicy,
];
