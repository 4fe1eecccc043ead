// Every credential against every route and action of a shared Bowline, through the built program.
import { createHmac } from 'node:crypto';
import { connectHttp } from '@bowline/kit/testing';
import { startOidcProvider } from '@bowline/lab/services/oidc';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { oidcSection, sharedBowline } from '../testing/shared-bowline.ts';

const accounts = {
  ana: { email: 'ana@example.com', groups: ['staff', 'oncall'] },
  dev: { email: 'dev@example.com', groups: ['staff', 'devs'] },
  eve: { email: 'eve@example.com', groups: ['staff'] },
  guest: { email: 'guest@example.com', groups: ['guests'] },
};
const [provider, otherProvider] = await Promise.all([startOidcProvider({ accounts }), startOidcProvider({ accounts })]);
afterAll(() => Promise.all([provider.stop(), otherProvider.stop()]));

const TOKENS = {
  APPROVER: 'the-token-of-the-approver',
  CALLER: 'the-token-of-the-caller',
  VIEWER: 'the-token-of-the-viewer',
  OWNER: 'the-token-of-the-other-caller',
  BOWLINE_HTTP_TOKEN: 'the-token-that-has-no-name',
};
const users = [
  { name: 'approver', token_env: 'APPROVER', role: 'approver' },
  { name: 'caller', token_env: 'CALLER', role: 'caller' },
  { name: 'viewer', token_env: 'VIEWER', role: 'viewer' },
  // Whose sessions and questions the others try to use.
  { name: 'owner', token_env: 'OWNER', role: 'caller' },
];
const config = { team: { users, oidc: oidcSection(provider) } };
const env = { ...TOKENS, OIDC_SECRET: provider.clientSecret };

const ana = { sub: 'ana', ...accounts.ana };
const inSeconds = (seconds) => Math.floor(Date.now() / 1000) + seconds;

/** An approver's real token, under another header and signature. */
async function withHeader(header, sign) {
  const [, payload] = (await provider.idToken('ana')).split('.');
  const signed = `${Buffer.from(JSON.stringify(header)).toString('base64url')}.${payload}`;
  return `${signed}.${sign(signed)}`;
}
const withClientSecret = (text) => createHmac('sha256', provider.clientSecret).update(text).digest('base64url');

/** What each token is, how to get it for a server's URL, and what it must count as: a role, or a refusal's status. */
const BEARERS = [
  ['no token', () => undefined, 401],
  ['an unknown token', () => 'not-a-token-of-anyone', 401],
  ['an expired token', () => provider.sign({ ...ana, exp: inSeconds(-1) }), 401],
  ['a token that never expires', () => provider.sign({ ...ana, exp: undefined }), 401],
  ['a token that is not valid yet', () => provider.sign({ ...ana, nbf: inSeconds(1800) }), 401],
  ['another audience’s token', () => provider.hostToken('ana', 'https://other.example.com/mcp'), 401],
  ['another issuer’s token', () => otherProvider.idToken('ana'), 401],
  ['a token signed by another key', () => provider.sign(ana, { isForged: true }), 401],
  ['a token with alg: none', () => withHeader({ alg: 'none' }, () => ''), 401],
  ['a token signed with the client’s secret', () => withHeader({ alg: 'HS256' }, withClientSecret), 401],
  ['an OIDC token with no role', () => provider.idToken('guest'), 403],
  ['an OIDC token with the console’s name', () => provider.sign({ ...ana, email: 'bowline:console' }), 403],
  ['a viewer’s token', () => TOKENS.VIEWER, 'viewer'],
  ['a viewer’s OIDC token', () => provider.idToken('eve'), 'viewer'],
  ['the OIDC token of a viewer’s host', (url) => provider.hostToken('eve', `${url}/mcp`), 'viewer'],
  ['a caller’s token', () => TOKENS.CALLER, 'caller'],
  ['a caller’s OIDC token', () => provider.idToken('dev'), 'caller'],
  ['the OIDC token of an approver’s host', (url) => provider.hostToken('ana', `${url}/mcp`), 'caller'],
  ['BOWLINE_HTTP_TOKEN', () => TOKENS.BOWLINE_HTTP_TOKEN, 'unnamed'],
  ['an approver’s token', () => TOKENS.APPROVER, 'approver'],
  ['an approver’s OIDC token', () => provider.idToken('ana'), 'approver'],
  ['an approver’s token, made as the wrong ones are', () => provider.sign(ana), 'approver'],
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

  /** Does some work, and says what came of it and whether the tool ran. No question is left waiting. */
  async function observe(work) {
    const before = bowline.runs();
    const seen = await work();
    for (const { id } of await asApprover('GET', '/api/questions')) await asApprover('DELETE', `/api/questions/${id}`);
    return [seen, bowline.runs() > before && 'ran'].filter(Boolean).join(', ');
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
      if (wasAsked) return 'asked';
      if ((await asApprover('GET', '/api/questions')).length > 0) return 'waits';
      return isError && 'refused';
    });
  }

  /** Makes a request about a new question of this client's. */
  const aboutQuestion = (headers, [method, path, body], client = owner) =>
    observe(async () => {
      await client.error('ext_send');
      const [{ id }] = await asApprover('GET', '/api/questions');
      const status = await statusOf(headers, method, `/api/questions${path.replace('ID', id)}`, body);
      const { state } = await asApprover('GET', `/api/questions/${id}`);
      return `${status} ${state}`;
    });

  async function tryQuestions(headers) {
    const requests = {
      list: ['GET', ''],
      read: ['GET', '/ID'],
      yes: ['POST', '/ID', { approve: true }],
      no: ['POST', '/ID', { approve: false }],
      withdraw: ['DELETE', '/ID'],
    };
    return inTurn(requests, (request) => aboutQuestion(headers, request));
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
  return { url, send, statusOf, connect, change, aboutQuestion, tryQuestions, trySessions, stop };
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

const [serve, confirmingHost] = await Promise.all([start('serve'), start('serve', '--confirm', 'host')]);
afterAll(() => Promise.all([serve.stop(), confirmingHost.stop()]));

describe.each([['serve', serve]])('bowline %s', (_, server) => {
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
    const aboutOwn = (...request) => server.aboutQuestion(bearer(token), request, client);
    expect(await aboutOwn('POST', '/ID', { approve: true })).toBe(QUESTIONS[role].yes);
    expect(await aboutOwn('DELETE', '/ID')).toBe('200 withdrawn');
  });
});

it.each(ADMITTED)('bowline serve --confirm host, with %s', async (_what, tokenFor, role) => {
  const token = await tokenFor(confirmingHost.url);
  expect(await confirmingHost.change('/mcp', token, { canAsk: true })).toBe(CHANGE[role].leftToHost);
});
