// The host is right, but the port or the protocol is not.
import type { Incident } from '../incident.ts';
import { accessLine, klog, logfmt, nginx, pino, plain, spring, zap } from '../log-formats.ts';
import { configMap, service } from '../manifests.ts';
import { app, type Program, retriedAtStart, server } from '../program.ts';
import { cloudOpsBench, OWN, sreGym } from './sources.ts';

const wrongPortInVariable: Incident = {
  name: 'wrong-port-in-variable',
  source: cloudOpsBench('MysqlInvalidPort'),
  async stage(stage, isBroken) {
    const failure = (reason: string) => logfmt('error', 'query failed', { err: `dial tcp $IP:$DB_PORT: ${reason}` });
    const tickets: Program = {
      format: logfmt,
      work: 'call "http://$DB_HOST:$DB_PORT/"',
      done: logfmt('info', 'ticket issued', { ticket: '$ID' }),
      failed: { refused: failure('connect: connection refused'), timeout: failure('i/o timeout') },
      startsHealthy: !isBroken,
    };
    await stage.deploy(
      server('mysql', 3306, plain),
      service('mysql', 3306),
      app('tickets', tickets, { env: { DB_HOST: 'mysql', DB_PORT: isBroken ? '3307' : '3306', METRICS_PORT: '9102' } }),
    );
  },
  symptom: { app: 'tickets', broken: /query failed/, healthy: /ticket issued/ },
  answer: {
    objects: ['Deployment/tickets', 'Service/mysql'],
    words: [/mysql/, /3307/, /3306/],
    fix: { action: /^patch$/, holds: /DB_PORT.*3306/ },
  },
};

const containerPortInConfigFile: Incident = {
  name: 'container-port-in-config-file',
  source: sreGym('incorrect_port_assignment'),
  async stage(stage, isBroken) {
    const config = `server {
  listen 8443;
  location /catalog/ {
    proxy_pass http://catalog:${isBroken ? 8080 : 80};
  }
}
`;
    function failure(reason: string, status: number): string {
      const request = 'request: "GET /catalog/$ID HTTP/1.1", upstream: "http://$IP:8080/catalog/$ID"';
      const message = `*$N ${reason} while connecting to upstream, client: 203.0.113.7, server: , ${request}, host: "shop.example.com"`;
      return `${nginx('error', message)}\n${accessLine('GET /catalog/$ID', status)}`;
    }
    const front: Program = {
      format: nginx,
      setUp: String.raw`UPSTREAM=$(sed -n 's/.*proxy_pass \(.*\);/\1/p' /cfg/default.conf)`,
      work: 'call "$UPSTREAM/"',
      done: `${accessLine('GET /catalog/$ID', 200)}\n${accessLine('GET /wp-login.php', 404)}`,
      failed: {
        refused: failure('connect() failed (111: Connection refused)', 502),
        timeout: failure('upstream timed out (110: Connection timed out)', 504),
      },
      startsHealthy: !isBroken,
    };
    await stage.deploy(
      server('catalog', 8080, spring),
      service('catalog', 80, 8080),
      configMap('front-nginx', { 'default.conf': config }),
      app('front', front, { mount: 'front-nginx' }),
    );
  },
  symptom: { app: 'front', broken: /connecting to upstream/, healthy: /" 200 / },
  answer: {
    objects: ['Deployment/front', 'ConfigMap/front-nginx', 'Service/catalog'],
    words: [/catalog/, /\b8080\b/, /\b80\b/],
    fix: { action: /^patch$/, holds: /proxy_pass http:\/\/catalog(:80)?;/ },
  },
};

const tlsToPlainPort: Incident = {
  name: 'tls-to-a-plain-port',
  source: OWN,
  async stage(stage, isBroken) {
    const message =
      'write EPROTO 80B8C1D47F000000:error:0A00010B:SSL routines:ssl3_get_record:wrong version number:../deps/openssl/openssl/ssl/record/ssl3_record.c:354:';
    const err = { type: 'AxiosError', message, code: 'EPROTO', config: { url: '$AUTH_URL/introspect' } };
    const account: Program = {
      format: pino,
      work: 'call "$AUTH_URL/"',
      done: pino('info', 'session verified'),
      failed: { tls: pino('error', 'session not verified', { err }) },
      startsHealthy: !isBroken,
    };
    await stage.deploy(
      server('auth', 8080, zap),
      service('auth', 8080, 8080, { ports: [{ name: 'http', port: 8080, appProtocol: 'http' }] }),
      app('account', account, { env: { AUTH_URL: `${isBroken ? 'https' : 'http'}://auth:8080` } }),
    );
  },
  symptom: { app: 'account', broken: /EPROTO/, healthy: /session verified/ },
  answer: {
    objects: ['Deployment/account', 'Service/auth'],
    words: [/\bauth\b/, /https|TLS/i, /plain|\bhttp\b|\b(no|not|without)\b.{0,12}\bTLS/i],
  },
};

const serviceIsUdp: Incident = {
  name: 'service-is-udp',
  source: cloudOpsBench('ServiceProtocolMismatch'),
  async stage(stage, isBroken) {
    const failure = (reason: string) =>
      klog('error', `"Failed to sync quota" err="dial tcp $IP:8081: ${reason}" tenant="t-$ID"`);
    const limiter: Program = {
      format: klog,
      greeting: isBroken ? klog('info', 'Starting workers') : retriedAtStart(klog, 'error', 'quota:8081: i/o timeout'),
      setUp: 'QUOTA_SERVER=$2',
      work: 'call "http://$QUOTA_SERVER/"',
      done: klog('info', '"Synced quota" tenant="t-$ID"'),
      failed: { refused: failure('connect: connection refused'), timeout: failure('i/o timeout') },
      startsHealthy: !isBroken,
    };
    await stage.deploy(
      server('quota', 8081, klog),
      service('quota', 8081, 8081, { ports: [{ port: 8081, protocol: isBroken ? 'UDP' : 'TCP' }] }),
      app('limiter', limiter, { args: ['--quota-server', 'quota:8081'] }),
    );
  },
  symptom: { app: 'limiter', broken: /Failed to sync/, healthy: /Synced quota/ },
  answer: {
    objects: ['Service/quota', 'Deployment/limiter'],
    words: [/quota/, /UDP/],
    fix: { action: /^patch$/, holds: /TCP/ },
  },
};

export const PORT_INCIDENTS = [wrongPortInVariable, containerPortInConfigFile, tlsToPlainPort, serviceIsUdp];
