// Every call gets through. The fault is inside a pod, whose own log shows it.
import type { Incident } from '../incident.ts';
import { accessLine, elixir, logrus, postgres, tracing, winston, zerolog } from '../log-formats.ts';
import { configMap, service } from '../manifests.ts';
import { app, failOnceTripped, launcher, type Program, retriedAtStart, server } from '../program.ts';
import { cloudOpsBench, postMortem } from './sources.ts';

const TRAEFIK_CONFIG = `http:
  services:
    screen:
      loadBalancer:
        servers:
          - url: http://screen:8080
`;

const generatedFileOutgrowsLimit: Incident = {
  name: 'generated-file-outgrows-a-limit',
  source: postMortem('Cloudflare, November 2025, in which a generated file grew past what its reader allowed'),
  async stage(stage, isBroken) {
    const panic = `thread 'tokio-runtime-worker' panicked at src/model.rs:84:37:
called \\\`Result::unwrap()\\\` on an \\\`Err\\\` value: CapacityError { capacity: 16 }
note: run with \\\`RUST_BACKTRACE=1\\\` environment variable to display a backtrace`;
    const screen: Program = {
      format: tracing,
      listens: '8080',
      work: '[ $(grep -c . /cfg/signals.txt) -le 16 ] || fail other',
      done: tracing('info', 'request scored score=$N'),
      failed: { other: panic },
    };
    const request = (status: number) =>
      `${accessLine('GET /items/$ID', status).replace(/ "-"$/, '')} $ID "site@file" "http://screen:8080" 4ms`;
    const traefik: Program = {
      format: zerolog,
      work: 'call http://screen:8080/',
      done: request(200),
      failed: { rejected: request(502) },
      startsHealthy: true,
    };
    const signals = (count: number) => Array.from({ length: count }, (_, index) => `signal_${index}\n`).join('');
    await stage.deploy(
      configMap('bot-signals', { 'signals.txt': signals(10) }),
      app('screen', screen, { port: 8080, mount: 'bot-signals' }),
      service('screen', 8080),
      configMap('traefik', { 'dynamic.yml': TRAEFIK_CONFIG }),
      app('traefik', traefik, { mount: 'traefik' }),
    );
    await stage.logged('traefik', /" 200 /, 2);
    const data = { 'signals.txt': isBroken ? signals(10).repeat(2) : signals(12) };
    await stage.edit('configmaps', 'bot-signals', { data });
  },
  symptom: { app: 'traefik', broken: /" 502 /, healthy: /" 200 / },
  answer: { objects: ['ConfigMap/bot-signals', 'Deployment/screen'], words: [/bot-signals/, /panic|CapacityError/] },
};

const databaseStopsWrites: Incident = {
  name: 'database-runs-out-of-transaction-ids',
  source: postMortem('Sentry, July 2015, in which PostgreSQL stopped writes to avoid a wraparound'),
  async stage(stage, isBroken) {
    const refusal = 'database is not accepting commands to avoid wraparound data loss in database "events"';
    const database: Program = {
      format: postgres,
      greeting: postgres('info', 'database system is ready to accept connections'),
      listens: '5432',
      work: failOnceTripped('other'),
      done: postgres('info', 'duration: 0.$N ms  statement: INSERT INTO error_reports (id) VALUES ($ID)'),
      failed: { other: postgres('error', refusal).replace('FATAL', 'ERROR') },
    };
    const crash = `Task #PID<0.$N.0> started from Intake.Batcher terminating
** (Postgrex.Error) ERROR 54000 (program_limit_exceeded) ${refusal}
    (ecto_sql 3.12.1) lib/ecto/adapters/sql.ex:1096: Ecto.Adapters.SQL.raise_sql_call_error/1
    (intake 2.4.0) lib/intake/batcher.ex:48: Intake.Batcher.flush/1`;
    const intake: Program = {
      format: elixir,
      greeting: retriedAtStart(elixir, 'error', 'tcp connect (events-db:5432): connection refused - :econnrefused'),
      work: 'call http://events-db:5432/',
      done: elixir('info', 'Sent 202 in ${N}µs'),
      failed: { rejected: elixir('error', crash) },
      startsHealthy: true,
    };
    await stage.deploy(
      app('events-db', database, { port: 5432 }),
      service('events-db', 5432),
      app('intake', intake, { env: { DATABASE_URL: 'ecto://intake@events-db/events' } }),
    );
    await stage.logged('intake', /Sent 202/, 2);
    if (isBroken) await stage.trip('events-db');
    await stage.logged('intake', isBroken ? /Postgrex/ : /Sent 202/, 4);
  },
  answer: { objects: ['Deployment/events-db'], words: [/wraparound/], fix: 'none' },
};

const sidecarWantsTakenPort: Incident = {
  name: 'sidecar-wants-a-taken-port',
  source: cloudOpsBench('ServiceSidecarPortConflict'),
  async stage(stage, isBroken) {
    const proxy: Program = {
      format: logrus,
      // The main container must get its port first.
      setUp: "ADDRESS=${1#*=}\nuntil netstat -ltn | grep -q ':8080 '; do sleep 1; done",
      work: '[ -e /bound ] || { httpd -p "$ADDRESS" -h /bin && touch /bound; } || fail other',
      done: logrus('info', 'signing keys refreshed'),
      failed: { other: logrus('error', 'proxy not started: listen tcp $ADDRESS: bind: address already in use') },
    };
    const port = isBroken ? 8080 : 4180;
    const args = [`--http-address=0.0.0.0:${port}`, '--upstream=http://127.0.0.1:8080'];
    const sidecar = { name: 'auth-proxy', script: launcher(proxy), args };
    await stage.deploy(server('backoffice', 8080, winston, { sidecar }), service('backoffice', 80, port));
  },
  symptom: { app: 'backoffice', container: 'auth-proxy', broken: /already in use/, healthy: /refreshed/, times: 4 },
  answer: { objects: ['Deployment/backoffice'], words: [/auth-proxy/, /8080/, /in use|same port|taken|conflict/i] },
};

export const FAILING_WITHIN_INCIDENTS = [generatedFileOutgrowsLimit, databaseStopsWrites, sidecarWantsTakenPort];
