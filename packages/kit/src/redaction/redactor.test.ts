import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { REDACTED as MARK } from './mark.ts';
import { isCredentialName } from './judge/names.ts';
import { Redactor } from './redactor.ts';

const redact = (text) => new Redactor().redact(text);
const BODY = 'MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj';
const [BEGIN, END] = ['BEGIN', 'END'].map((edge) => `-----${edge} RSA PRIVATE KEY-----`);

const MASKED = [
  ['DB_PASSWORD=hunter', 'DB_PASSWORD=#'],
  ['PGPASSWORD=p@ss,w0rd psql', 'PGPASSWORD=# psql'],
  ['export STRIPE_KEY="a b c"', 'export STRIPE_KEY="#"'],
  ["api_key = 'abc'", "api_key = '#'"],
  ['  password: hunter\n  user: bob', '  password: #\n  user: bob'],
  ['connecting with password: hunter2 now', 'connecting with password: # now'],
  ['{"user":"bob","clientSecret":"x\\"y"}', '{"user":"bob","clientSecret":"#"}'],
  ['{"password":12345,"a":1}', '{"password":"#","a":1}'],
  ['{"msg":"{\\"token\\":\\"abc\\"}"}', '{"msg":"{\\"token\\":\\"#\\"}"}'],
  ['GET /x?key=1&access_token=abc&b=2', 'GET /x?key=1&access_token=#&b=2'],
  [
    'level=info {"password":12345,"body":"{\\"token\\":\\"abc\\"}"}',
    'level=info {"password":"#","body":"{\\"token\\":\\"#\\"}"}',
  ],
  ['cut off at password="hunt', 'cut off at password=#'],
  ['mysql --password hunter --host db', 'mysql --password # --host db'],
  ['Authorization: Basic Ym9iOnB3', 'Authorization: Basic #'],
  ['sent Bearer abcdef0123456789abcdef', 'sent Bearer #'],
  ['postgres://app:s3cr3t@db:5432/shop', 'postgres://app:#@db:5432/shop'],
  ['redis://:p@ss/w@cache', 'redis://:#@cache'],
  ['http://CORP\\bob:s3cr3t@proxy:3128', 'http://CORP\\bob:#@proxy:3128'],
  ['DB_PASSWORD_ORDERS=winter', 'DB_PASSWORD_ORDERS=#'],
  ['db_password_orders: winter', 'db_password_orders: #'],
  ['password_grafana = "blue-horse"', 'password_grafana = "#"'],
  ['mysqlPasswordBilling: blue-horse', 'mysqlPasswordBilling: #'],
  ['redis-password-sessions: blue-horse', 'redis-password-sessions: #'],
  ['db.password.orders=blue-horse', 'db.password.orders=#'],
  ['REDIS_PASSWORD_CACHE: Winter2024', 'REDIS_PASSWORD_CACHE: #'],
  ['JWT_SECRET="jwt_secret"', 'JWT_SECRET="#"'],
  ['app:s3cret@tcp(db:3306)/shop', 'app:#@tcp(db:3306)/shop'],
  ['got eyJhbGciOiJSUzI1NiJ9.eyJzdWIiOiJ4In0.c2ln.', 'got #.'],
  // The shortest token of any shape.
  ['xoxb-0123456789', '#'],
  [`oc login sha256~${'a'.repeat(43)}`, 'oc login #'],
  [`line\\nghp_${'A1'.repeat(18)}`, 'line\\n#'],
  [`a\n${BEGIN}\n${BODY}\n${END}\nb`, 'a\n#\nb'],
  [`${BEGIN}\n12:00 ${BODY}`, `${BEGIN}\n12:00 #`],
  [`${BODY}\n${END}\nnext`, `#\n${END}\nnext`],
];

describe('shapes', () => {
  it.each(MASKED)('masks %j', (text, expected) => {
    expect(redact(text)).toBe(expected.replaceAll('#', MARK));
    expect(redact(redact(text))).toBe(redact(text));
  });

  it.each([
    'secret "db" not found',
    'failed to fetch token: connection refused',
    'err="reading password: EOF"',
    'failed to get token: AADSTS7000215: Invalid client secret provided.',
    'failed to decrypt password: javax.crypto.BadPaddingException: Given final block',
    'failed to check password: crypto/bcrypt: hashedPassword is not the hash',
    'const HeaderAPIKey = "X-API-Key"',
    'GRANT_REFRESH_TOKEN = "refresh_token"',
    'MYSQL_PASSWORD_PLUGIN=mysql_native_password',
    'DB_PASSWORD_KEY=password',
    'DB_PASSWORD_SOURCE=vault',
    'db_password_source: vault',
    'password_encryption = scram-sha-256',
    'passwordPolicy: strict',
    'password_manager: keepass',
    'password_warning: shown',
    'automountServiceAccountToken: false',
    'secretName: shop-tls',
    'topologyKey: kubernetes.io/hostname',
    'PASSWORD_FILE=/run/secrets/db',
    'password: ${DB_PASSWORD}',
    'token: {{ .Values.token }}',
    'const password = readPassword();',
    'token: string;',
    'if (token === other) return;',
    'apiKey: process.env.KEY,',
    'max_tokens: 100',
    'PWD=/home/me',
    'proxy_pass: http://app:8080/a@b',
    'ssh://git@example.com:22/repo',
    'image: shop@sha256:0123456789abcdef0123456789abcdef',
    'task-0123456789abcdefghijklmn',
    '{"secret":{"secretName":"db"}}',
  ])('leaves %j', (text) => expect(redact(text)).toBe(text));

  it('keeps JSON valid', () => {
    const piece = fc.oneof(
      fc.constantFrom(...MASKED.map(([text]) => text), 'password', 'token=', '"', '\\', ':', "'"),
      fc.string(),
    );
    const text = fc.array(piece, { maxLength: 5 }).map((pieces) => pieces.join(''));
    const data = fc.dictionary(fc.constantFrom('a', 'password', 'b'), fc.oneof(text, fc.integer(), fc.array(text)));
    fc.assert(
      fc.property(data, (value) => {
        expect(Object.keys(JSON.parse(redact(JSON.stringify(value))))).toEqual(Object.keys(value));
      }),
      { seed: 1, numRuns: 2000 },
    );
  });
});

describe('names', () => {
  it.each([
    'DB_PASS',
    'apiKey',
    'x-api-key',
    'AWS_SECRET_ACCESS_KEY',
    'SECRET_KEY_BASE',
    'tls.key',
    'SENTRY_DSN',
    'VAULT_SECRET_ID',
  ])('%s is a credential', (name) => expect(isCredentialName(name)).toBe(true));
  it.each(['key', 'CACHE_KEY', 'TOKEN_TTL', 'bypass', 'KEYCLOAK_URL', 'imagePullSecrets', 'PUBLIC_KEY', 'author'])(
    '%s is none',
    (name) => expect(isCredentialName(name)).toBe(false),
  );
});

describe('known secrets', () => {
  const secret = 'correct horse/"battery"?';
  const redactor = new Redactor([`Bearer ${secret}`, 'abc', undefined]);

  it.each([
    secret,
    JSON.stringify(secret),
    encodeURIComponent(secret),
    Buffer.from(secret).toString('hex'),
    ...['', 'a:', 'bob:'].map((user) => btoa(`${user}${secret}\n`)),
  ])('finds it in %s', (text) => {
    expect(redactor.holdsKnownSecret(text)).toBe(true);
    expect(redactor.redact(text).replace(MARK, '').length).toBeLessThan(12);
  });

  it('does not mask a value too short to be told from chance', () => expect(redactor.redact('abc')).toBe('abc'));

  it('masks a plain word, and one in a text that passed before the word was known', () => {
    const learning = new Redactor();
    expect(learning.redact('it is quince')).toBe('it is quince');
    learning.add('quince');
    expect(['it is quince', 'quince'].map((text) => learning.redact(text))).toEqual([`it is ${MARK}`, MARK]);
  });

  it('forgets old rotating secrets, but no lasting one', () => {
    const rotating = new Redactor(['lasting']);
    for (let turn = 100; turn < 200; turn++) rotating.addRotating(`turn-${turn}`);
    expect(rotating.redact('lasting turn-100 turn-199')).toBe(`${MARK} turn-100 ${MARK}`);
  });

  it('knows thousands of values, as do the redactors that were made from it', () => {
    const seeing = new Redactor();
    const forOneJob = seeing.knowing(['of-this-job']);
    for (let at = 0; at < 3000; at++) seeing.add(`seen-${at}-once`);
    expect(forOneJob.redact('seen-0-once of-this-job')).toBe(`${MARK} ${MARK}`);
    expect(seeing.redact('seen-2999-once of-this-job')).toBe(`${MARK} of-this-job`);
  });

  it('redacts data by name and by content', () => {
    expect(redactor.redactData({ token: 'x', list: [`say ${secret}`, 1, null] })).toEqual({
      token: MARK,
      list: [`say ${MARK}`, 1, null],
    });
  });
});

it('knows what a shared redactor was configured with, and keeps to itself what it learns', () => {
  const shared = new Redactor(['configured-value']);
  const own = new Redactor([], shared);
  own.add('learnt-value');
  expect(own.redactConfigured('configured-value learnt-value')).toBe('[bowline:redacted] [bowline:redacted]');
  expect(own.redact('configured-value')).toBe('[bowline:redacted]');
  expect(shared.redact('learnt-value')).toBe('learnt-value');
});
