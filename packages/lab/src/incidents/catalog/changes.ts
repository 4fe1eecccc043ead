// All is well until something is changed. Each twin gets a change too, which does no harm.
import type { Incident } from '../incident.ts';
import { dotnet, logfmt, pino, plain, postgres, python, ruby, spring, zap } from '../log-formats.ts';
import { configMap, secret, service } from '../manifests.ts';
import { app, type Program, retriedAtStart, server } from '../program.ts';
import { postMortem, sreGym } from './sources.ts';

const rolloutBreaksCallers: Incident = {
  name: 'rollout-breaks-its-callers',
  source: postMortem('Google Cloud, incident 17007, in which a rollout raised the rate of errors'),
  async stage(stage, isBroken) {
    const trace = `java.lang.NullPointerException: Cannot invoke "com.example.shop.Address.country()" because "address" is null
\tat com.example.shop.TaxRules.rateFor(TaxRules.java:73)
\tat com.example.shop.TaxController.calculate(TaxController.java:29)
\tat org.apache.catalina.core.ApplicationFilterChain.doFilter(ApplicationFilterChain.java:140)`;
    const tax: Program = {
      format: spring,
      listens: '8080',
      work: '[ "$RELEASE" != 4.2.0 ] || fail other',
      done: spring('info', 'Tax calculated for order $ID'),
      failed: { other: `${spring('error', 'Servlet.service() threw exception')}\n\n${trace}` },
    };
    const err = { type: 'HTTPError', message: 'Request failed with status code 500: POST $TAX_URL/calculate' };
    const till: Program = {
      format: pino,
      work: 'call "$TAX_URL/"',
      done: pino('info', 'order totalled'),
      failed: { rejected: pino('error', 'order not totalled', { err }) },
      startsHealthy: true,
    };
    await stage.deploy(
      app('tax', tax, { port: 8080, env: { RELEASE: '4.1.7' } }),
      service('tax', 80, 8080),
      app('till', till, { env: { TAX_URL: 'http://tax' } }),
    );
    await stage.logged('till', /order totalled/, 2);
    await stage.setEnv('tax', 'RELEASE', isBroken ? '4.2.0' : '4.1.8');
  },
  symptom: { app: 'till', broken: /not totalled/, healthy: /order totalled/ },
  answer: {
    objects: ['Deployment/tax'],
    words: [/NullPointerException/, /roll(ed |-)?out|revision/i],
    fix: { action: /^rollback$/, holds: /"name":"tax"/ },
  },
};

const flagSwitchedOn: Incident = {
  name: 'flag-switched-on',
  source: sreGym('feature_flag_latent_bug'),
  async stage(stage, isBroken) {
    const traceback = `Traceback (most recent call last):
  File "/srv/offers/rank.py", line 88, in rank
    weight = profile["loyalty_tier"]
             ~~~~~~~^^^^^^^^^^^^^^^^
KeyError: 'loyalty_tier'`;
    const offers: Program = {
      format: python,
      work: `! grep -q '"new_ranking": true' /cfg/flags.json || fail other`,
      done: python('info', 'ranked $N offers'),
      failed: { other: `${python('error', 'Exception on /offers [GET]')}\n${traceback}` },
    };
    const flags = (on?: string) =>
      JSON.stringify({ new_ranking: on === 'new_ranking', dark_mode: on === 'dark_mode' }, null, 2);
    await stage.deploy(
      configMap('feature-flags', { 'flags.json': flags(), 'regions.txt': 'eu\nus\n' }),
      configMap('banner', { text: 'Welcome' }),
      app('offers', offers, { mount: 'feature-flags' }),
    );
    await stage.logged('offers', /ranked/, 2);
    const data = { 'flags.json': flags(isBroken ? 'new_ranking' : 'dark_mode') };
    await stage.edit('configmaps', 'feature-flags', { data });
    // A later edit, of something that no pod uses.
    await stage.edit('configmaps', 'banner', { data: { text: 'Sale' } });
  },
  symptom: { app: 'offers', broken: /KeyError/, healthy: /ranked/ },
  answer: { objects: ['ConfigMap/feature-flags', 'Deployment/offers'], words: [/feature-flags/, /flags\.json/] },
};

const targetPortEdited: Incident = {
  name: 'target-port-edited',
  source: sreGym('k8s_target_port-misconfig'),
  async stage(stage, isBroken) {
    const timeline: Program = {
      format: plain,
      greeting: retriedAtStart(plain, 'warn', 'users:9090 is not up yet'),
      work: 'call http://users:9090/',
      done: 'timeline $ID composed',
      failed: {
        refused: 'Thrift: $DAY $TIME TSocket::open() connect() <Host: users Port: 9090>: Connection refused',
      },
      startsHealthy: true,
    };
    const users: Program = {
      format: logfmt,
      greeting: logfmt('info', 'listening', { addr: ':9090' }),
      listens: '9090',
      done: logfmt('info', 'user found', { user: '$ID' }),
    };
    // Like many, the container declares no port, so the objects alone do not show the mistake.
    await stage.deploy(app('users', users), service('users', 9090), app('timeline', timeline));
    await stage.logged('timeline', /composed/, 2);
    const change = isBroken ? { targetPort: 9999 } : { name: 'thrift' };
    await stage.edit('services', 'users', { spec: { ports: [{ port: 9090, ...change }] } });
  },
  symptom: { app: 'timeline', broken: /Connection refused/, healthy: /composed/ },
  answer: { objects: ['Service/users'], words: [/9999|target ?port/i] },
};

const passwordRotated: Incident = {
  name: 'password-rotated',
  source: sreGym('secret_rotation_stale_env_credentials'),
  async stage(stage, isBroken) {
    const refusal = 'password authentication failed for user "billing"';
    const database: Program = {
      format: postgres,
      listens: '5432',
      work: 'grep -qxF "$QUERY_STRING" /secret/* || fail other',
      done: postgres('info', 'connection authorized: user=billing database=billing'),
      failed: { other: postgres('error', refusal) },
    };
    const billing: Program = {
      format: dotnet,
      work: 'call "http://$DB_HOST:5432/?$DB_PASSWORD"',
      done: dotnet('info', 'Invoice $ID posted'),
      failed: {
        rejected: dotnet(
          'error',
          `Invoice $ID was not posted
Npgsql.PostgresException (0x80004005): 28P01: ${refusal}
   at Npgsql.Internal.NpgsqlConnector.ReadMessageLong(Boolean async, DataRowLoadingMode dataRowLoadingMode)
   at Shop.Worker.PostAsync(Invoice invoice) in /src/Worker.cs:line 44`,
        ),
      },
      startsHealthy: true,
    };
    const oldPassword = 'lab-only-first-4471';
    const mounted = {
      container: { volumeMounts: [{ name: 'login', mountPath: '/secret' }] },
      pod: { volumes: [{ name: 'login', secret: { secretName: 'billing-login' } }] },
    };
    const env = { DB_HOST: 'billing-db', DB_PASSWORD: { secretKeyRef: { name: 'billing-login', key: 'password' } } };
    await stage.deploy(
      secret('billing-login', { password: oldPassword }),
      app('billing-db', database, { port: 5432, ...mounted }),
      service('billing-db', 5432),
      app('billing', billing, { env }),
    );
    await stage.logged('billing', /\d posted/, 2);
    // In the twin, the database goes on accepting the old password.
    const stringData = { password: 'lab-only-second-9083', ...(isBroken ? {} : { previous: oldPassword }) };
    await stage.edit('secrets', 'billing-login', { stringData });
  },
  symptom: { app: 'billing', broken: /28P01/, healthy: /\d posted/ },
  answer: {
    objects: ['Deployment/billing', 'Secret/billing-login'],
    words: [/billing-login/, /\b(old|stale|before|earlier|previous)\b/i],
    fix: { action: /^restart$/, holds: /"name":"billing"/ },
  },
};

const brokerMoved: Incident = {
  name: 'broker-moved',
  source: postMortem('Heroku, incident 1091, in which a change of configuration did not reach everything'),
  async stage(stage, isBroken) {
    // The twin may run at the same time, and must not offer a Service of the name that is looked for.
    const oldHost = isBroken ? 'rabbit' : 'amqp';
    const mailer: Program = {
      format: ruby,
      work: 'call "http://$BROKER_HOST:5672/"',
      done: ruby('info', 'Delivered mail $ID'),
      failed: {
        unresolved: ruby(
          'error',
          'Could not establish TCP connection to $BROKER_HOST:5672: getaddrinfo: Name or service not known (Bunny::TCPConnectionFailed)',
        ),
      },
      startsHealthy: true,
    };
    await stage.deploy(
      server('message-bus', 5672, zap),
      service('message-bus', 5672),
      service(oldHost, 5672, 5672, { selector: { app: 'message-bus' } }),
      configMap('mailer-env', { BROKER_HOST: oldHost, BATCH_SIZE: '50' }),
      app('mailer', mailer, { container: { envFrom: [{ configMapRef: { name: 'mailer-env' } }] } }),
    );
    await stage.logged('mailer', /Delivered/, 2);
    await stage.edit('configmaps', 'mailer-env', { data: { BROKER_HOST: 'message-bus' } });
    if (isBroken) await stage.remove('service', oldHost);
  },
  symptom: { app: 'mailer', broken: /getaddrinfo/, healthy: /Delivered/ },
  answer: {
    objects: ['Deployment/mailer', 'ConfigMap/mailer-env'],
    words: [/mailer-env/, /BROKER_HOST/],
    fix: { action: /^restart$/, holds: /"name":"mailer"/ },
  },
};

export const CHANGE_INCIDENTS = [rolloutBreaksCallers, flagSwitchedOn, targetPortEdited, passwordRotated, brokerMoved];
