// Every credential against every route and action of a shared Bowline, through the built program.
import { createHmac, randomUUID } from 'node:crypto';
import { connectHttp } from '@bowline/kit/testing';
import { startOidcProvider } from '@bowline/lab/services/oidc';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { oidcSection, sharedBowline } from '../testing/shared-bowline.ts';

const accounts = {
  sre: { email: 'sre@example.com', groups: ['staff', 'oncall'] },
  dev: { email: 'dev@example.com', groups: ['staff', 'devs'] },
  ext: { email: 'ext@example.com', groups: ['staff'] },
  guest: { email: 'guest@example.com', groups: ['guests'] },
};
const [provider, otherProvider] = await Promise.all([startOidcProvider({ accounts }), startOidcProvider({ accounts })]);
afterAll(() => Promise.all([provider.stop(), otherProvider.stop()]));

const TOKENS = {
  APPROVER: 'the-token-of-the-approver',
  CALLER: 'the-token-of-the-caller',
  VIEWER: 'the-token-of-the-viewer',
  OWNER: 'the-token-of-the-other-caller',
  ALERTS: 'the-token-of-alertmanager',
  BOWLINE_HTTP_TOKEN: 'the-token-that-has-no-name',
};
const users = [
  { name: 'approver', token_env: 'APPROVER', role: 'approver' },
  { name: 'caller', token_env: 'CALLER', role: 'caller' },
  { name: 'viewer', token_env: 'VIEWER', role: 'viewer' },
  // Whose sessions and questions the others try to use.
  { name: 'owner', token_env: 'OWNER', role: 'caller' },
];
const config = { team: { users, oidc: oidcSection(provider) }, console: { alerts_token_env: 'ALERTS' } };
const env = { ...TOKENS, OIDC_SECRET: provider.clientSecret };

const sre = { sub: 'sre', ...accounts.sre };
const inSeconds = (seconds) => Math.floor(Date.now() / 1000) + seconds;

/** An approver's real token, under another header and signature. */
async function withHeader(header, sign) {
  const [, payload] = (await provider.idToken('sre')).split('.');
  const signed = `${Buffer.from(JSON.stringify(header)).toString('base64url')}.${payload}`;
  return `${signed}.${sign(signed)}`;
}
const withClientSecret = (text) => createHmac('sha256', provider.clientSecret).update(text).digest('base64url');

/** What each token is, how to get it for a server's URL, and what it must count as: a role, or a refusal's status. */
const BEARERS = [
  ['no token', () => undefined, 401],
  ['an unknown token', () => 'not-a-token-of-anyone', 401],
  ['the alerts’ token', () => TOKENS.ALERTS, 401],
  ['an expired token', () => provider.sign({ ...sre, exp: inSeconds(-1) }), 401],
  ['a token that never expires', () => provider.sign({ ...sre, exp: undefined }), 401],
  ['a token that is not valid yet', () => provider.sign({ ...sre, nbf: inSeconds(1800) }), 401],
  ['another audience’s token', () => provider.hostToken('sre', 'https://other.example.com/mcp'), 401],
  ['another issuer’s token', () => otherProvider.idToken('sre'), 401],
  ['a token signed by another key', () => provider.sign(sre, { isForged: true }), 401],
  ['a token with alg: none', () => withHeader({ alg: 'none' }, () => ''), 401],
  ['a token signed with the client’s secret', () => withHeader({ alg: 'HS256' }, withClientSecret), 401],
  ['an OIDC token with no role', () => provider.idToken('guest'), 403],
  ['an OIDC token with the console’s name', () => provider.sign({ ...sre, email: 'bowline:console' }), 403],
  ['a viewer’s token', () => TOKENS.VIEWER, 'viewer'],
  ['a viewer’s OIDC token', () => provider.idToken('ext'), 'viewer'],
  ['the OIDC token of a viewer’s host', (url) => provider.hostToken('ext', `${url}/mcp`), 'viewer'],
  ['a caller’s token', () => TOKENS.CALLER, 'caller'],
  ['a caller’s OIDC token', () => provider.idToken('dev'), 'caller'],
  ['the OIDC token of an approver’s host', (url) => provider.hostToken('sre', `${url}/mcp`), 'caller'],
  ['BOWLINE_HTTP_TOKEN', () => TOKENS.BOWLINE_HTTP_TOKEN, 'unnamed'],
  ['an approver’s token', () => TOKENS.APPROVER, 'approver'],
  ['an approver’s OIDC token', () => provider.idToken('sre'), 'approver'],
  ['an approver’s token, made as the wrong ones are', () => provider.sign(sre), 'approver'],
];
const ADMITTED = BEARERS.filter(([, , counts]) => typeof counts === 'string');

/** What each role gets from a tool that needs a yes: with a client that says yes, and one that cannot ask. */
const CHANGE = {
  viewer: { isListed: false, withYes: 'refused', withNoAsking: 'refused', leftToHost: 'refused' },
  caller: { isListed: true, withYes: 'waits', withNoAsking: 'waits', leftToHost: 'waits' },
  unnamed: { isListed: true, withYes: 'asked, ran', withNoAsking: 'waits', leftToHost: 'ran' },
  approver: { isListed: true, withYes: 'asked, ran', withNoAsking: 'waits', leftToHost: 'ran' },
};

/** What each role gets from /api/questions for another's question: the status, and the question's state afterwards. */
const READS = { list: '200 waiting', read: '200 waiting' };
const ONLY_READS = { ...READS, yes: '403 waiting', no: '403 waiting', withdraw: '403 waiting' };
const QUESTIONS = {
  viewer: ONLY_READS,
  caller: ONLY_READS,
  unnamed: ONLY_READS,
  approver: { ...READS, yes: '200 done, ran', no: '200 refused', withdraw: '200 withdrawn' },
};

/** There is no cluster here, so a request that is let in and needs one fails for that reason. */
const LET_IN = expect.toBeOneOf([400, 409, 500, 502]);

/** The console's other routes, with the status for a viewer, a caller and an approver. The IDs are the owner's. */
const CONSOLE_ROUTES = {
  'GET /api/status': [200, 200, 200],
  'GET /api/events': [200, 200, 200],
  'GET /api/incidents': [200, 200, 200],
  'POST /api/incidents {"title": "UNIQUE"}': [403, 201, 201],
  'GET /api/incidents/INCIDENT': [200, 200, 200],
  'GET /api/incidents/INCIDENT/report': [200, 200, 200],
  'POST /api/incidents/INCIDENT/diagnose {}': [403, 202, 202],
  'POST /api/incidents/INCIDENT/fix {"finding": "f", "fix": "x"}': [403, LET_IN, LET_IN],
  'POST /api/incidents/INCIDENT/undo {"change": "c"}': [403, LET_IN, LET_IN],
  'POST /api/incidents/INCIDENT/close {}': [403, 403, 200],
  'GET /api/findings': [LET_IN, LET_IN, LET_IN],
  'GET /api/changes': [LET_IN, LET_IN, LET_IN],
  'POST /api/changes/undo {"change": "c"}': [403, LET_IN, LET_IN],
  'POST /api/changes/put-back {"entry": "e"}': [403, LET_IN, LET_IN],
  'GET /api/record': [200, 200, 200],
  // It is another person's.
  'GET /api/record/RECORD': [404, 404, 200],
};
const COLUMN = { viewer: 0, caller: 1, unnamed: 1, approver: 2 };

const bearer = (token) => (token === undefined ? {} : { authorization: `Bearer ${token}` });
const each = (keys, value) => Object.fromEntries(Object.keys(keys).map((key) => [key, value]));

async function inTurn(steps, run) {
  const results = {};
  for (const [name, step] of Object.entries(steps)) results[name] = await run(step);
  return results;
}

/** A running Bowline, and the ways to try it. */
async function start(command, ...flags) {
  const bowline = sharedBowline(config, env);
  const server = await bowline.start(command, ...flags);
  const { url } = server;
  const owner = await connectHttp(`${url}/mcp`, { token: TOKENS.OWNER });

  function send(headers, method, path, body) {
    const usual = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
    return fetch(url + path, { method, headers: { ...usual, ...headers }, body: JSON.stringify(body) });
  }
  async function statusOf(...request) {
    const reply = await send(...request);
    await reply.body?.cancel();
    return reply.status;
  }
  const asApprover = async (...request) => (await send(bearer(TOKENS.APPROVER), ...request)).json();

  /** Does some work, and says what came of it and whether the tool ran. */
  async function observe(work) {
    const before = bowline.runs();
    const seen = await work();
    return [seen, bowline.runs() > before && 'ran'].filter(Boolean).join(', ');
  }

  /** Withdraws every question that waits, and gives how many did. */
  async function withdrawAll() {
    const waiting = await asApprover('GET', '/api/questions');
    for (const { id } of waiting) await asApprover('DELETE', `/api/questions/${id}`);
    return waiting.length;
  }

  async function connect(path, token, approve) {
    const client = await connectHttp(url + path, { token, approve });
    onTestFinished(() => client.close());
    return client;
  }

  async function change(path, token, { canAsk }) {
    let wasAsked = false;
    const client = await connect(path, token, canAsk ? () => (wasAsked = true) : undefined);
    return observe(async () => {
      const { isError } = await client.call('ext_send');
      if ((await withdrawAll()) > 0) return wasAsked ? 'asked, waits' : 'waits';
      if (wasAsked) return 'asked';
      return isError && 'refused';
    });
  }

  /** Makes each request about a waiting question of this client's. One question serves until a request ends it. */
  async function tryQuestions(headers, client = owner) {
    const requests = {
      list: ['GET', ''],
      read: ['GET', '/ID'],
      yes: ['POST', '/ID', { approve: true }],
      no: ['POST', '/ID', { approve: false }],
      withdraw: ['DELETE', '/ID'],
    };
    let question;
    async function attempt([method, path, body]) {
      if (question?.state !== 'waiting') {
        await client.error('ext_send');
        [question] = await asApprover('GET', '/api/questions');
      }
      const status = await statusOf(headers, method, `/api/questions${path.replace('ID', question.id)}`, body);
      question = await asApprover('GET', `/api/questions/${question.id}`);
      return `${status} ${question.state}`;
    }
    return inTurn(requests, (request) => observe(() => attempt(request))).finally(withdrawAll);
  }

  /** Opens sessions, and tries to use the owner's. */
  async function trySessions(headers) {
    const stream = (await send(bearer(TOKENS.OWNER), 'GET', '/sse')).body.getReader();
    onTestFinished(() => stream.cancel());
    const [messages] = /\/messages\S+/.exec(Buffer.from((await stream.read()).value).toString());
    const inSession = { ...headers, 'mcp-session-id': owner.mcp.transport.sessionId };
    const params = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'test', version: '0' } };
    const ping = { jsonrpc: '2.0', id: 'ping', method: 'ping' };
    const requests = {
      initialize: [headers, 'POST', '/mcp', { jsonrpc: '2.0', id: 1, method: 'initialize', params }],
      sse: [headers, 'GET', '/sse'],
      postToOthers: [inSession, 'POST', '/mcp', ping],
      listenToOthers: [inSession, 'GET', '/mcp'],
      endOthers: [inSession, 'DELETE', '/mcp'],
      messageToOthers: [headers, 'POST', messages, ping],
    };
    const statuses = await inTurn(requests, (request) => statusOf(...request));
    expect(await statusOf(bearer(TOKENS.OWNER), 'POST', messages, ping)).toBe(202);
    return statuses;
  }

  const stop = () => owner.close().then(() => server.stop());
  return { url, send, statusOf, connect, change, tryQuestions, trySessions, stop };
}

const SESSIONS = {
  initialize: 200,
  sse: 200,
  postToOthers: 404,
  listenToOthers: 404,
  endOthers: 404,
  messageToOthers: 404,
};
const sessionsFor = (counts) => (typeof counts === 'number' ? each(SESSIONS, counts) : SESSIONS);
const questionsFor = (counts) => QUESTIONS[counts] ?? each(ONLY_READS, `${counts} waiting`);

const servers = await Promise.all([start('serve'), start('serve', '--confirm', 'host'), start('console')]);
const [serve, confirmingHost, webConsole] = servers;
afterAll(() => Promise.all(servers.map((server) => server.stop())));

describe.each([
  ['serve', serve],
  ['console', webConsole],
])('bowline %s', (_, server) => {
  it.each(BEARERS)('with %s', async (_what, tokenFor, counts) => {
    const headers = bearer(await tokenFor(server.url));
    expect(await server.trySessions(headers)).toEqual(sessionsFor(counts));
    expect(await server.tryQuestions(headers)).toEqual(questionsFor(counts));
    if (typeof counts === 'string') return;
    const refusal = await server.send(headers, 'POST', '/mcp', {});
    expect(refusal.headers.get('www-authenticate')).toContain(
      `resource_metadata="${server.url}/.well-known/oauth-protected-resource/mcp"`,
    );
  });

  it.each(ADMITTED)('the tools, with %s', async (_what, tokenFor, role) => {
    const token = await tokenFor(server.url);
    const { isListed, withYes, withNoAsking } = CHANGE[role];
    for (const path of ['/mcp', '/sse']) {
      const client = await server.connect(path, token);
      expect((await client.tools()).some(({ name }) => name === 'ext_send')).toBe(isListed);
      expect(await client.text('ext_look', { text: 'it' })).toBe('ran it');
      expect(await server.change(path, token, { canAsk: true })).toBe(withYes);
      expect(await server.change(path, token, { canAsk: false })).toBe(withNoAsking);
    }
    if (role === 'viewer') return;
    const client = await server.connect('/mcp', token);
    const aboutOwn = await server.tryQuestions(bearer(token), client);
    expect(aboutOwn).toEqual({ ...QUESTIONS[role], withdraw: '200 withdrawn' });
  });
});

it.each(ADMITTED)('bowline serve --confirm host, with %s', async (_what, tokenFor, role) => {
  const token = await tokenFor(confirmingHost.url);
  expect(await confirmingHost.change('/mcp', token, { canAsk: true })).toBe(CHANGE[role].leftToHost);
});

describe('the console’s own routes', () => {
  const { url, send, statusOf } = webConsole;
  const asOwner = async (...request) => (await send(bearer(TOKENS.OWNER), ...request)).json();
  const cookiesOf = (reply) =>
    reply.headers
      .getSetCookie()
      .map((cookie) => cookie.split(';')[0])
      .join('; ');

  async function byToken(token) {
    return { origin: url, cookie: cookiesOf(await send({}, 'POST', '/api/session', { token })) };
  }
  async function byOidc(account) {
    const begun = await fetch(`${url}/auth/login`, { redirect: 'manual' });
    const callback = await provider.logIn(begun.headers.get('location'), account);
    const ended = await fetch(callback, { headers: { cookie: cookiesOf(begun) }, redirect: 'manual' });
    return { origin: url, cookie: cookiesOf(ended) };
  }
  async function signedOut() {
    const headers = await byToken(TOKENS.APPROVER);
    await statusOf(headers, 'DELETE', '/api/session');
    return headers;
  }

  const COOKIES = [
    ['a viewer’s', () => byToken(TOKENS.VIEWER), 'viewer'],
    ['a caller’s', () => byToken(TOKENS.CALLER), 'caller'],
    ['an approver’s', () => byToken(TOKENS.APPROVER), 'approver'],
    ['an OIDC viewer’s', () => byOidc('ext'), 'viewer'],
    ['an OIDC caller’s', () => byOidc('dev'), 'caller'],
    ['an OIDC approver’s', () => byOidc('sre'), 'approver'],
    ['no role’s', () => byOidc('guest'), 401],
    ['a signed-out', signedOut, 401],
    ['the alerts’ token’s', () => byToken(TOKENS.ALERTS), 401],
    ['BOWLINE_HTTP_TOKEN’s', () => byToken(TOKENS.BOWLINE_HTTP_TOKEN), 401],
    ['a host’s OIDC token’s', async () => byToken(await provider.hostToken('sre', `${url}/mcp`)), 401],
  ];

  let record;
  beforeAll(async () => {
    await webConsole.tryQuestions({});
    const { conversations } = await asOwner('GET', '/api/record?person=owner');
    record = conversations[0].id;
  });

  async function expectRoutes(headers, counts, exceptions = {}) {
    const incident = await asOwner('POST', '/api/incidents', {});
    const names = { INCIDENT: incident.id, RECORD: record, UNIQUE: randomUUID() };
    const statuses = {};
    const expected = {};
    for (const [route, byRole] of Object.entries(CONSOLE_ROUTES)) {
      const [method, path, ...body] = route.replace(/INCIDENT|RECORD|UNIQUE/, (name) => names[name]).split(' ');
      statuses[route] = await statusOf(headers, method, path, body.length > 0 ? JSON.parse(body.join(' ')) : undefined);
      expected[route] = byRole[COLUMN[counts]] ?? counts;
    }
    expect(statuses).toEqual({ ...expected, ...exceptions });
    const isAlertmanager = headers.authorization === `Bearer ${TOKENS.ALERTS}`;
    expect(await statusOf(headers, 'POST', '/alerts', { alerts: [] })).toBe(isAlertmanager ? 200 : 401);
  }

  async function roleOf(headers) {
    const { person } = await (await send(headers, 'GET', '/api/session')).json();
    return person && (person.name === undefined ? 'unnamed' : person.role);
  }

  it.each(BEARERS)('with %s', async (_what, tokenFor, counts) => {
    const headers = bearer(await tokenFor(url));
    await expectRoutes(headers, counts);
    expect(await roleOf(headers)).toBe(typeof counts === 'string' ? counts : undefined);
  });

  it.each(COOKIES)('with %s cookie', async (_what, signIn, counts) => {
    const headers = await signIn();
    await expectRoutes(headers, counts);
    expect(await webConsole.tryQuestions(headers)).toEqual(questionsFor(counts));
    expect(await webConsole.trySessions(headers)).toEqual(sessionsFor(401));
  });

  it('with an approver’s cookie, another port’s page changes nothing', async () => {
    const headers = { ...(await byToken(TOKENS.APPROVER)), origin: 'http://127.0.0.1:1' };
    await expectRoutes(headers, 'viewer', { 'GET /api/record/RECORD': 200 });
    expect(await webConsole.tryQuestions(headers)).toEqual(ONLY_READS);
  });

  it.each([
    ['/', {}, 200],
    ['/healthz', {}, 200],
    ['/api/incidents', {}, 401],
    ['/', { origin: 'https://other.example.com' }, 403],
  ])('%s with %j forbids framing and inline scripts', async (path, headers, status) => {
    const reply = await send(headers, 'GET', path);
    await reply.text();
    expect(reply.status).toBe(status);
    expect(reply.headers.get('content-security-policy')).toMatch(/script-src 'self';.*frame-ancestors 'none'/);
    expect(reply.headers.get('cache-control') === 'no-store').toBe(path.startsWith('/api/'));
  });
});
