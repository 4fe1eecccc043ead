import { request } from 'node:http';
import { once } from 'node:events';
import { connectHttp, connectWithOAuth } from '@bowline/kit/testing';
import { startOidcProvider } from '@bowline/lab/services/oidc';
import { selfSignedCertificate } from '@bowline/lab/services/stand-in';
import { afterAll, expect, it, onTestFinished } from 'vitest';
import { oidcSection, sharedBowline } from '../testing/shared-bowline.ts';
import { User } from '../testing/user.ts';

const LEAD = 'the-token-of-the-team-lead';
const users = [{ name: 'lead', token_env: 'LEAD', role: 'approver' }];
const accounts = {
  sre: { email: 'sre@example.com', groups: ['oncall'] },
  dev: { email: 'dev@example.com', groups: ['devs'] },
};

const provider = await startOidcProvider({ accounts });
const env = { LEAD, OIDC_SECRET: provider.clientSecret };
const bowline = sharedBowline({ team: { users, oidc: oidcSection(provider), second_approver: ['*'] } }, env);
const server = await bowline.start();
afterAll(() => Promise.all([server.stop(), provider.stop()]));

const api = ({ url }, token, path = '', init = {}) =>
  fetch(`${url}/api/questions${path}`, { headers: { authorization: `Bearer ${token}` }, ...init });
const approve = (to, token, id) => api(to, token, `/${id}`, { method: 'POST', body: '{"approve": true}' });

/** Unlike `fetch`, this can set the Host. */
async function get(url, headers) {
  const [reply] = await once(request(url, { headers }).end(), 'response');
  return reply.resume();
}

/** Asks for a change, and gives its question. */
async function ask(to, token) {
  const client = await connectHttp(`${to.url}/mcp`, { token });
  await client.error('ext_send');
  await client.close();
  return (await (await api(to, LEAD)).json()).at(-1);
}

async function ownProvider(options = {}) {
  const own = await startOidcProvider({ accounts, ...options });
  onTestFinished(own.stop);
  return own;
}

async function start(shared) {
  const started = await shared.start();
  onTestFinished(() => void started.child.kill('SIGKILL'));
  return started;
}

it.each(['/mcp', '/sse'])(
  'the SDK’s client finds the issuer from the 401 at %s, and is only a caller',
  async (path) => {
    const client = await connectWithOAuth(server.url + path, (url) => provider.logIn(url, 'sre'), {
      approve: () => true,
    });
    onTestFinished(() => client.close());
    expect(await client.text('ext_look', { text: 'it' })).toBe('ran it');
    expect(await client.error('ext_send')).toMatch(/^Waiting/);
    expect((await (await api(server, LEAD)).json()).at(-1).caller).toMatchObject({
      name: 'sre@example.com',
      role: 'caller',
    });
  },
);

it('the metadata names the resource that it was asked for, whatever the Host says', async () => {
  const metadata = `${server.url}/.well-known/oauth-protected-resource`;
  for (const path of ['', '/mcp']) {
    expect(await (await fetch(metadata + path)).json()).toMatchObject({
      resource: server.url + path,
      authorization_servers: [provider.issuer],
      scopes_supported: ['openid', 'email', 'profile', 'groups'],
    });
  }
  const authorization = `Bearer ${await provider.hostToken('sre', 'http://localhost:9/mcp')}`;
  const reply = await get(`${server.url}/mcp`, { host: 'localhost:9', authorization });
  expect(reply.statusCode).toBe(401);
  expect(reply.headers['www-authenticate']).toBe(`Bearer error="invalid_token", resource_metadata="${metadata}/mcp"`);
});

it('under a public URL, that is the audience, and its name is an allowed Host and Origin', async () => {
  const publicUrl = 'https://bowline.example.com';
  const config = { team: { oidc: oidcSection(provider) }, console: { public_url: `${publicUrl}/` } };
  const started = await start(sharedBowline(config, env));
  async function statusOf(resource, host) {
    const headers = {
      host,
      origin: `https://${host}`,
      authorization: `Bearer ${await provider.hostToken('sre', resource)}`,
    };
    return (await get(`${started.url}/api/questions`, headers)).statusCode;
  }
  expect(await statusOf(`${publicUrl}/mcp`, 'bowline.example.com')).toBe(200);
  expect(await statusOf(`${started.url}/mcp`, 'bowline.example.com')).toBe(401);
  expect(await statusOf(`${publicUrl}/mcp`, 'other.example.com')).toBe(403);
});

it('a person is no second approver for their own host, though its token has no address', async () => {
  const hostToken = await provider.sign({ sub: 'sre', groups: ['oncall'], aud: `${server.url}/mcp` });
  const ownToken = await provider.idToken('sre');
  const { id, caller } = await ask(server, hostToken);
  expect(caller.name).toBe('sre');
  const refused = await approve(server, ownToken, id);
  expect([refused.status, await refused.text()]).toEqual([403, expect.stringContaining('second person')]);
  expect(await (await approve(server, LEAD, id)).json()).toMatchObject({ state: 'done' });

  const written = bowline.user.stateText() + server.log.join('\n');
  for (const secret of [hostToken, ownToken, LEAD, provider.clientSecret]) expect(written).not.toContain(secret);
});

it('starts while the issuer is down, and then follows its keys without a restart', async () => {
  const own = await ownProvider();
  const old = await own.idToken('sre');
  own.setDown(true);
  const started = await start(sharedBowline({ team: { users, oidc: oidcSection(own) } }, env));
  const statusOf = async (token) => (await api(started, token)).status;
  expect([await statusOf(old), await statusOf(LEAD), await statusOf(await provider.idToken('sre'))]).toEqual([
    503, 200, 401,
  ]);

  own.setDown(false);
  expect(await statusOf(old)).toBe(200);
  await own.rotateKey({ withdrawsOld: true });
  const fresh = await own.idToken('sre');
  expect(await statusOf(fresh)).toBe(200);

  // However many tokens name an unknown key at once, they share a request, and none of them gets in.
  own.requests.length = 0;
  expect(new Set(await Promise.all(Array.from({ length: 20 }, () => statusOf(old))))).toEqual(new Set([401]));
  expect(own.requests.length).toBeLessThan(15);
  own.setDown(true);
  expect(await statusOf(fresh)).toBe(200);
});

it('after a restart, a question runs only if its caller’s groups may still ask', async () => {
  const oidc = oidcSection(provider);
  const shared = sharedBowline({ team: { users, oidc } }, env);
  const first = await start(shared);
  const ofAna = await ask(first, await provider.hostToken('sre', `${first.url}/mcp`));
  const ofDev = await ask(first, await provider.idToken('dev'));
  await first.stop();

  shared.configure({ team: { users, oidc: { ...oidc, roles: { approver: ['oncall'], viewer: ['devs'] } } } });
  const second = await start(shared);
  await approve(second, LEAD, ofDev.id);
  expect(shared.runs()).toBe(0);
  await approve(second, LEAD, ofAna.id);
  expect(shared.runs()).toBe(1);
});

it('doctor reaches an issuer through its CA, and says what is wrong with one', async () => {
  const { caFile, ...tls } = await selfSignedCertificate(bowline.user.home);
  const oidc = oidcSection(await ownProvider({ tls }));
  const doctor = (more) => new User({ team: { oidc: { ...oidc, ...more } } }, env).run(['doctor']);
  const results = await Promise.all([
    doctor({ ca_file: caFile }),
    doctor({}),
    doctor({ ca_file: caFile, issuer: oidc.issuer.replace('127.0.0.1', 'localhost') }),
    doctor({ issuer: `${provider.issuer}/realms/none` }),
  ]);
  expect(results).toMatchObject([
    { status: 0, out: expect.stringContaining(`${oidc.issuer} answers; keys: 1`) },
    { status: 1, out: expect.stringContaining('ca_file') },
    { status: 1, out: expect.stringContaining(`It calls itself "${oidc.issuer}"`) },
    { status: 1, out: expect.stringContaining('status 404') },
  ]);
});

it.concurrent.for([
  ['an unset variable', { users }, {}, 'LEAD, named by team.users[0].token_env, is not set'],
  ['the shared token', { users }, { LEAD, BOWLINE_HTTP_TOKEN: LEAD }, 'the same token as BOWLINE_HTTP_TOKEN'],
  ['one entry twice', { users: [...users, ...users] }, { LEAD }, 'has the role approver twice'],
  ['a misspelt key', { user: users }, { LEAD }, 'users'],
])('serve --http stops for %s in the team', async ([, team, variables, cause]) => {
  const started = sharedBowline({ team }, variables).start();
  await expect(started).rejects.toThrow(/exited with 2/);
  await expect(started).rejects.toThrow(cause);
});

it('the console stops if the alerts’ token is also a person’s', async () => {
  const started = sharedBowline({ team: { users }, console: { alerts_token_env: 'ALERTS' } }, { LEAD, ALERTS: LEAD });
  await expect(started.start('console')).rejects.toThrow(/exited with 2.*ALERTS .* the same token as LEAD/s);
});

it('with only second_approver, serve --http offers reads to its own account', async () => {
  const started = await start(sharedBowline({ team: { second_approver: ['*'] } }, {}));
  const client = await connectHttp(`${started.url}/mcp`);
  onTestFinished(() => client.close());
  expect((await client.tools()).map(({ name }) => name)).toEqual(['ext_look']);
});
