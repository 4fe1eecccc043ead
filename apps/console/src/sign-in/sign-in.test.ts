import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { promisify } from 'node:util';
import { accountName, schemaParts, teamSchema } from '@bowline/kit';
import { sendJson } from '@bowline/kit/serve';
import { Access } from '@bowline/kit/team';
import { startOidcProvider } from '@bowline/lab/services/oidc';
import fc from 'fast-check';
import { afterAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { ownPath } from './oidc-login.ts';
import { SignIn } from './sign-in.ts';

const provider = await startOidcProvider({
  accounts: { sre: { email: 'sre@example.com', groups: ['oncall'] }, guest: { groups: ['others'] } },
});
afterAll(provider.stop);

const env = {
  LEAD: 'the-token-of-the-lead',
  BOWLINE_HTTP_TOKEN: 'the-shared-token',
  SECRET: provider.clientSecret,
  WRONG: 'x',
};
const users = [{ name: 'lead', token_env: 'LEAD', role: 'approver' }];
const oidc = {
  issuer: provider.issuer,
  client_id: provider.clientId,
  client_secret_env: 'SECRET',
  roles: { approver: ['oncall'] },
};

/** A server with the sign-in's routes. Any other path says who asks, and `/stream` stays open. */
async function start(section, publicUrl) {
  const team = section && teamSchema(schemaParts('/', {})).parse(section);
  const links = [];
  const log = [];
  const access = new Access(team, env, publicUrl);
  const signIn = new SignIn({ access, team, onLink: (link) => links.push(link), log: (entry) => log.push(entry) });
  async function answer(exchange) {
    if (await signIn.endpoint(exchange)) return;
    const who = await signIn.identify(exchange);
    if (exchange.url.pathname === '/stream') exchange.response.write('open');
    else sendJson(exchange.response, 200, who);
  }
  const server = createServer((request, response) => {
    const exchange = { url: new URL(request.url, 'http://localhost'), request, response };
    answer(exchange).catch(({ status, message }) => sendJson(response, status ?? 500, { message }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  signIn.onListening(url);
  const newestLink = () => ({ link: links.at(-1).split('#sign-in=')[1] });
  return { url, signIn, links, log, newestLink };
}

/** As much of a browser as matters here. Like a real one, it shares its cookies between ports. */
function browser() {
  const cookies = new Map();
  async function send(url, { method = 'GET', body, headers } = {}) {
    const page = method === 'GET' ? {} : { origin: new URL(url).origin, 'content-type': 'application/json' };
    const all = Object.entries({ cookie: [...cookies.values()].join('; '), ...page, ...headers });
    const init = { method, body: JSON.stringify(body), redirect: 'manual' };
    const reply = await fetch(url, { ...init, headers: all.filter(([, value]) => value !== undefined) });
    // It keeps a cookie that the server has removed, as a thief would.
    const kept = reply.headers.getSetCookie().filter((cookie) => !cookie.includes('Max-Age=0'));
    for (const cookie of kept) cookies.set(cookie.split('=')[0], cookie.split(';')[0]);
    return reply;
  }
  const signIn = ({ url }, body, headers) => send(`${url}/api/session`, { method: 'POST', body, headers });
  const session = async ({ url }) => (await send(`${url}/api/session`)).json();
  const goTo = async (url) => (await send(url)).headers.get('location');
  return { send, signIn, session, goTo };
}

/** Makes one request under another account, and prints the answer. */
const AS_OTHER_ACCOUNT = `process.setuid(54321);
fetch(process.argv[1], JSON.parse(process.argv[2])).then((reply) => reply.text()).then(console.log);`;

describe('with no team', () => {
  it('a link signs in once, as this account, and a fresh one takes its place', async () => {
    const server = await start();
    const link = server.newestLink();
    const people = [browser(), browser()];
    expect(await people[0].session(server)).toEqual({ methods: ['link'] });
    const replies = await Promise.all(people.map((person) => person.signIn(server, link)));
    expect(replies.map(({ status }) => status).sort((a, b) => a - b)).toEqual([200, 401]);

    const late = people[replies.findIndex(({ ok }) => !ok)];
    await late.signIn(server, server.newestLink());
    for (const person of people)
      expect((await person.session(server)).person).toEqual({ name: accountName(), role: 'approver' });
    expect(JSON.stringify(server.log)).not.toContain(link.link);
  });

  it.runIf(process.geteuid?.() === 0)('another account is never taken for this one', async () => {
    const server = await start();
    async function asOther(init) {
      const args = ['-e', AS_OTHER_ACCOUNT, `${server.url}/api/session`, JSON.stringify(init)];
      return JSON.parse((await promisify(execFile)(process.execPath, args)).stdout).person;
    }
    const own = await browser().signIn(server, server.newestLink());
    expect(await asOther({ headers: { cookie: own.headers.get('set-cookie').split(';')[0] } })).toBeUndefined();
    const body = JSON.stringify(server.newestLink());
    expect(await asOther({ method: 'POST', headers: { 'content-type': 'application/json' }, body })).toEqual({
      role: 'approver',
    });
  });

  it('serves only loopback, and takes no token for a sign-in', async () => {
    const server = await start({ second_approver: ['*'] });
    expect(() => server.signIn.checkAddress('0.0.0.0')).toThrow('only loopback');
    expect((await browser().signIn(server, { token: env.BOWLINE_HTTP_TOKEN })).status).toBe(401);
  });

  it('two consoles on one host keep their sessions apart', async () => {
    const servers = [await start(), await start()];
    const person = browser();
    for (const server of servers) await person.signIn(server, server.newestLink());
    for (const server of servers) expect(await person.session(server)).toHaveProperty('person');
  });
});

describe('a session', () => {
  const token = { token: env.LEAD };

  it('has a cookie that scripts cannot read, and that needs https under an https URL', async () => {
    const cookieOf = async (server) => (await browser().signIn(server, token)).headers.get('set-cookie');
    expect(await cookieOf(await start({ users }))).toMatch(
      /^bowline-session-\d+=[\w-]{43}; Path=\/; Max-Age=86400; HttpOnly; SameSite=Lax$/,
    );
    expect(await cookieOf(await start({ users }, 'https://b.example.com/'))).toMatch(
      /^__Host-bowline-session=.*; Secure$/,
    );
  });

  it.each([
    [{}, 200],
    [{ origin: 'https://b.example.com' }, 200],
    [{ 'content-type': 'application/json; charset=utf-8' }, 200],
    [{ origin: undefined }, 403],
    [{ origin: 'null' }, 403],
    [{ origin: 'http://127.0.0.1:1' }, 403],
    [{ origin: 'http://b.example.com' }, 403],
    [{ origin: 'https://b.example.com:8443' }, 403],
    [{ 'content-type': 'text/plain;application/json' }, 415],
    [{ authorization: 'Bearer wrong' }, 401],
  ])('answers a change with the headers %j with %i', async (headers, status) => {
    const server = await start({ users }, 'https://b.example.com');
    const person = browser();
    await person.signIn(server, token);
    expect((await person.send(`${server.url}/change`, { method: 'POST', body: {}, headers })).status).toBe(status);
  });

  it('cannot be started or ended by another page', async () => {
    const server = await start({ users });
    const person = browser();
    const headers = { origin: 'http://127.0.0.1:1' };
    expect((await person.signIn(server, token, headers)).status).toBe(403);
    await person.signIn(server, token);
    expect((await person.send(`${server.url}/api/session`, { method: 'DELETE', headers })).status).toBe(403);
    expect(await (await person.send(`${server.url}/who`)).json()).toMatchObject({
      caller: { name: 'lead' },
      route: 'console',
    });
  });

  it('ends on sign-out, and so do its open streams', async () => {
    const server = await start({ users });
    const person = browser();
    await person.signIn(server, token);
    const stream = (await person.send(`${server.url}/stream`)).text().catch(() => 'cut off');
    await person.send(`${server.url}/api/session`, { method: 'DELETE' });
    expect(await stream).toBe('cut off');
    expect((await person.send(`${server.url}/who`)).status).toBe(401);
  });

  it('ends when its hours are over', async () => {
    const server = await start({ users, session_hours: 2 });
    const person = browser();
    onTestFinished(() => void vi.useRealTimers());
    vi.setSystemTime(Date.now());
    await person.signIn(server, token);
    vi.setSystemTime(Date.now() + 2 * 3_600_000 - 1);
    expect(await person.session(server)).toHaveProperty('person');
    vi.setSystemTime(Date.now() + 1);
    expect(await person.session(server)).toEqual({ methods: ['token'] });
  });

  it('gives way to a person’s twenty newer ones', async () => {
    const server = await start({ users });
    const people = Array.from({ length: 21 }, browser);
    for (const person of people) await person.signIn(server, token);
    expect(await people[0].session(server)).not.toHaveProperty('person');
    expect(await people[1].session(server)).toHaveProperty('person');
  });

  it('can still be started from an address whose failures are past the limit', async () => {
    const server = await start({ users });
    onTestFinished(() => void vi.useRealTimers());
    vi.setSystemTime(Date.now());
    const statuses = [];
    for (let tries = 0; tries < 12; tries++) statuses.push((await browser().signIn(server, { token: 'guess' })).status);
    expect(statuses).toEqual([...Array(10).fill(401), 429, 429]);
    expect(server.log).toHaveLength(10);
    expect((await browser().signIn(server, token)).status).toBe(200);
  });
});

describe('by OIDC', () => {
  it.each([{}, { client_auth: 'basic' }, { client_id: 'mcp-host', client_secret_env: undefined }])(
    'a person signs in under %j, and arrives at the view that they came for',
    async (more) => {
      const server = await start({ oidc: { ...oidc, ...more } });
      const person = browser();
      const atProvider = await person.goTo(`${server.url}/auth/login?next=${encodeURIComponent('/incidents/7?a=b')}`);
      expect([...new URL(atProvider).searchParams.keys()]).toEqual(
        expect.arrayContaining(['state', 'nonce', 'code_challenge']),
      );
      // A second tab must not spoil the first one's sign-in.
      await person.goTo(`${server.url}/auth/login`);
      const callback = await provider.logIn(atProvider, 'sre');
      expect(await browser().goTo(callback)).toBe('/#sign-in-failed=expired');
      expect(await person.goTo(callback)).toBe('/incidents/7?a=b');
      expect(await person.session(server)).toEqual({
        person: { name: 'sre@example.com', role: 'approver' },
        methods: ['oidc'],
      });
      expect(await person.goTo(callback)).toBe('/incidents/7?a=b#sign-in-failed=refused');
    },
  );

  const withNonce = (url) => url.replace(/nonce=[^&]+/, 'nonce=another');
  it.each([
    ['has no role', {}, (url) => provider.logIn(url, 'guest'), 'no-role', 'none of their groups'],
    ['cancels', {}, (url) => provider.cancelLogIn(url), 'refused', 'access_denied'],
    ['comes back with another nonce', {}, (url) => provider.logIn(withNonce(url), 'sre'), 'refused', 'nonce'],
    [
      'meets a wrong secret',
      { client_secret_env: 'WRONG' },
      (url) => provider.logIn(url, 'sre'),
      'refused',
      'invalid_client',
    ],
    [
      'meets an outage',
      {},
      (url) => provider.logIn(url, 'sre').finally(() => provider.setDown(true)),
      'unavailable',
      '/token failed',
    ],
  ])('a person who %s is told so, and the log has the cause', async (_, more, atProvider, failure, cause) => {
    onTestFinished(() => provider.setDown(false));
    const server = await start({ oidc: { ...oidc, ...more } });
    const person = browser();
    const callback = await atProvider(await person.goTo(`${server.url}/auth/login?next=/record`));
    expect(await person.goTo(callback)).toBe(`/record#sign-in-failed=${failure}`);
    expect(await person.session(server)).not.toHaveProperty('person');
    expect(server.log).toMatchObject([{ cause: expect.stringContaining(cause) }]);
  });

  it('starts at the host to which the provider will send the browser back', async () => {
    const server = await start({ oidc }, 'https://b.example.com');
    const moved = new URL(await browser().goTo(`${server.url}/auth/login?next=/record`));
    expect(moved.origin).toBe('https://b.example.com');
    const atProvider = new URL(await browser().goTo(server.url + moved.pathname + moved.search));
    expect(atProvider.searchParams.get('redirect_uri')).toBe('https://b.example.com/auth/callback');
  });

  it('never goes on to another site', () => {
    const piece = fc.constantFrom(
      '/',
      '/',
      '\\',
      '.',
      '..',
      '\t',
      '\n',
      '%2f',
      '@',
      ':',
      'https:',
      'other.example',
      '#',
      '?',
      'é',
    );
    const staysHere = (pieces) => {
      const path = ownPath(pieces.join(''));
      expect(path).toMatch(/^[ -~]+$/);
      expect(new URL(path, 'https://b.example').origin).toBe('https://b.example');
    };
    fc.assert(fc.property(fc.array(piece, { maxLength: 7 }), staysHere), { seed: 21, numRuns: 3000 });
  });
});
