import { once } from 'node:events';
import { request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { z } from 'zod';
import { parseConfig } from '../config/file.ts';
import { defineSection, variableName } from '../config/section.ts';
import { REDACTED } from '../redaction/mark.ts';
import { catalogueFaults, connectHttp, connectInProcess } from '../testing/index.ts';
import { toolsWith } from '../tools/define-tool.ts';
import { META } from '../tools/protocol.ts';
import { defineServer } from './definition.ts';
import { listenHttp } from './http/server.ts';
import { openServer } from './open-server.ts';
import { transportSettings } from './transport.ts';

const defineTool = toolsWith();
const description = 'A tool that exists only for these tests.';
const disconnect = vi.fn();
const slowStarted = vi.fn();
const notes = defineServer({
  name: 'bowline-notes',
  version: '1.0.0',
  summary: 'Notes.',
  section: defineSection({
    key: 'notes',
    schema: () => z.strictObject({ key_env: variableName.default('NOTES_KEY') }),
    secretVariables: (config) => [config.key_env],
    credentialPaths: () => [],
  }),
  open: () => ({
    connect: () => ({ saved: [] }),
    disconnect,
    doctor: () => [{ status: 'ok', text: 'fine' }],
    routes: { '/notes': 'list' },
    tools: [
      defineTool({
        name: 'list',
        effect: 'read',
        description,
        input: {},
        run: (_, { saved }) => JSON.stringify(saved),
      }),
      defineTool({ name: 'echo', effect: 'read', description, input: { text: z.string() }, run: ({ text }) => text }),
      defineTool({
        name: 'slow',
        effect: 'read',
        description,
        input: { ms: z.int() },
        deadlineSeconds: () => 0.5,
        run: ({ ms }, { signal, progress }) => (slowStarted(), progress('started'), sleep(ms, 'done', { signal })),
      }),
      defineTool({
        name: 'hang',
        effect: 'read',
        description,
        input: {},
        run: (_, { signal }) => once(signal, 'abort').then(String),
      }),
      defineTool({
        name: 'save',
        effect: 'always-ask',
        description,
        input: { note: z.string() },
        preview: ({ note }) => ({ text: `Save ${note}`, id: 'shown' }),
        run: ({ note }, { saved, previewId }) => (saved.push(note), `saved as ${previewId}`),
      }),
    ],
  }),
});

describe('a call', () => {
  it('is listed within the rules', async () => {
    expect(catalogueFaults(await (await connectInProcess(notes, {})).tools())).toEqual([]);
  });

  it('is on no later page', async () => {
    const { mcp } = await connectInProcess(notes, {});
    await expect(mcp.listTools({ cursor: '2' })).rejects.toMatchObject({ code: -32602 });
  });

  it('refuses arguments that are no object, or nest too deep', async () => {
    const client = await connectInProcess(notes, {}, { confirm: 'host' });
    await expect(client.call('echo', 'text')).rejects.toMatchObject({ code: -32602 });
    const note = JSON.parse('['.repeat(50_000) + ']'.repeat(50_000));
    expect(await client.error('save', { note })).toContain('nest more than 100 deep');
  });

  it('refuses unknown arguments and the redaction mark', async () => {
    const client = await connectInProcess(notes, {}, { confirm: 'host' });
    expect(await client.call('save', { note: 'a', dryRun: true })).toMatchObject({
      failure: 'usage',
      text: expect.stringContaining('unknown argument "dryRun"'),
    });
    expect(await client.call('save', { note: `pw ${REDACTED}` })).toMatchObject({ failure: 'refused' });
    expect(await client.text('list')).toBe('[]');
  });

  it('is redacted and bounded, unless the caller has room', async () => {
    const client = await connectInProcess(notes, {}, { env: { NOTES_KEY: 'open-sesame' } });
    expect(await client.text('echo', { text: 'say open-sesame' })).toBe(`say ${REDACTED}`);
    const text = 'x'.repeat(20_000);
    expect((await client.text('echo', { text })).length).toBeLessThanOrEqual(8000);
    expect(await client.text('echo', { text }, { meta: { [META.maxBytes]: 30_000 } })).toBe(text);
  });

  it('reports progress, and ends at its deadline', async () => {
    const onProgress = vi.fn();
    expect(await (await connectInProcess(notes, {})).error('slow', { ms: 9000 }, { onProgress })).toBe(
      'No answer within 0.5 seconds.',
    );
    expect(onProgress).toHaveBeenCalledWith('started');
  });

  it('explains a broken config, after a handshake that works', async () => {
    const client = await connectInProcess(notes, { keyenv: 'A' });
    expect(await client.error('save', { note: 'a' })).toMatch(/unknown key "notes.keyenv". Did you mean "key_env"/);
    expect(await client.doctor()).toMatchObject([{ status: 'fail' }]);
  });
});

describe('--confirm', () => {
  it.each([true, false])('ask shows the preview and obeys the answer %s', async (answer) => {
    const approve = vi.fn(() => answer);
    const client = await connectInProcess(notes, {}, { approve });
    const result = await client.call('save', { note: 'a\x1b' }, { meta: { [META.previewId]: 'forged' } });
    expect(approve).toHaveBeenCalledExactlyOnceWith('Save a\\x1b');
    expect(result.text).toMatch(answer ? 'saved as shown' : 'did not approve');
    expect(JSON.parse(await client.text('list'))).toHaveLength(answer ? 1 : 0);
  });

  it('ask takes a host’s error for a no', async () => {
    const client = await connectInProcess(notes, {}, { approve: () => Promise.reject(new Error('No window.')) });
    expect(await client.call('save', { note: 'a' })).toMatchObject({
      failure: 'refused',
      text: expect.stringMatching(/save was not run.*No window/),
    });
  });

  it('ask takes no ID for a yes where the host cannot ask', async () => {
    const client = await connectInProcess(notes, {});
    expect(await client.error('save', { note: 'a' }, { meta: { [META.previewId]: 'shown' } })).toContain(
      '--confirm host',
    );
  });

  it('host serves the preview and takes its ID back', async () => {
    const client = await connectInProcess(notes, {}, { confirm: 'host' });
    const { id } = await client.preview('save', { note: 'a' });
    expect(await client.text('save', { note: 'a' }, { meta: { [META.previewId]: id } })).toBe('saved as shown');
  });
});

describe('HTTP', () => {
  const token = 'let-me-in';
  async function listen(options = {}) {
    const service = await openServer(notes, {
      loadConfig: () => parseConfig('', 'config.json'),
      overrides: {},
      env: {},
      confirm: 'ask',
    });
    const log = vi.fn();
    const limits = { lastCallMs: 0, ...options.limits };
    const server = await listenHttp(service, {
      host: '127.0.0.1',
      port: 0,
      token,
      stateless: false,
      allowedHosts: [],
      log,
      ...options,
      limits,
    });
    onTestFinished(() => server.drain());
    const connect = async (path) => {
      const client = await connectHttp(server.url + path, { token, approve: () => true });
      onTestFinished(() => client.close());
      return client;
    };
    const post = (path, headers, body = '{}') =>
      new Promise((resolve, reject) => {
        const all = {
          authorization: `Bearer ${token}`,
          'content-type': 'application/json',
          accept: 'application/json, text/event-stream',
          ...headers,
        };
        request(server.url + path, { method: 'POST', headers: all }, (response) => resolve(response.resume()))
          .on('error', reject)
          .end(body);
      });
    return { ...server, log, connect, post };
  }
  const INITIALIZE = JSON.stringify({
    jsonrpc: '2.0',
    id: 1,
    method: 'initialize',
    params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'raw', version: '0' } },
  });

  it.each(['/mcp', '/sse'])('%s asks, keeps each client’s state apart, and logs no values', async (path) => {
    const { connect, log } = await listen();
    const [one, other] = [await connect(path), await connect(path)];
    await one.text('save', { note: 'mine' });
    expect([await one.text('list'), await other.text('list')]).toEqual(['["mine"]', '[]']);
    expect(log.mock.calls[0]).toEqual([
      { event: 'call', tool: 'save', arguments: ['note'], outcome: 'ok', ms: expect.any(Number) },
    ]);
  });

  it.each([{ token: undefined }, { stateless: true }])('offers only reads with %o', async (options) => {
    const client = await (await listen(options)).connect('/mcp');
    expect((await client.tools()).map((tool) => tool.name)).toEqual(['list', 'echo', 'slow', 'hang']);
    expect(await client.error('save', { note: 'a' })).toContain('no tool "save"');
  });

  it('serves no network without a token', () =>
    expect(listen({ token: undefined, host: '0.0.0.0' })).rejects.toThrow(/only loopback/));

  it.each([
    [200, {}],
    [200, { host: 'tools.example.com', origin: 'https://tools.example.com' }],
    [401, { authorization: 'Bearer wrong' }],
    [403, { host: 'rebound.example.org' }],
    [403, { origin: 'https://page.example.org' }],
    [403, { origin: 'null' }],
  ])('answers %i to %o', async (status, headers) => {
    const { post } = await listen({ allowedHosts: ['*.example.com'] });
    expect((await post('/notes', headers)).statusCode).toBe(status);
  });

  it.each([{}, { 'transfer-encoding': 'chunked' }])('caps the body, sent with %o', async (headers) => {
    const { post } = await listen({ limits: { maxBodyBytes: 100 } });
    expect((await post('/mcp', headers, ' '.repeat(200))).statusCode).toBe(413);
  });

  it('caps its clients, and expires the idle ones', async () => {
    const { post } = await listen({ limits: { maxSessions: 1, idleSessionMs: 700 } });
    const id = (await post('/mcp', {}, INITIALIZE)).headers['mcp-session-id'];
    disconnect.mockClear();
    expect((await post('/mcp', {}, INITIALIZE)).statusCode).toBe(503);
    await vi.waitFor(() => expect(disconnect).toHaveBeenCalled(), 5000);
    expect((await post('/mcp', { 'mcp-session-id': id })).statusCode).toBe(404);
    expect((await post('/mcp', {}, INITIALIZE)).statusCode).toBe(200);
  });

  it('ends the stream of a cancelled call, with no response', async () => {
    const { post } = await listen();
    const session = { 'mcp-session-id': (await post('/mcp', {}, INITIALIZE)).headers['mcp-session-id'] };
    const send = (message) => post('/mcp', session, JSON.stringify({ jsonrpc: '2.0', ...message }));
    const call = await send({ id: 2, method: 'tools/call', params: { name: 'hang' } });
    let received = '';
    const ended = once(
      call.on('data', (chunk) => (received += chunk)),
      'end',
    );
    await send({ method: 'notifications/cancelled', params: { requestId: 2 } });
    await ended;
    expect(received).not.toContain('data:');
  });

  it('keeps a silent legacy stream alive', async () => {
    const { url } = await listen({ token: undefined, limits: { heartbeatMs: 10 } });
    let received = '';
    for await (const chunk of (await fetch(`${url}/sse`)).body) {
      received += Buffer.from(chunk).toString();
      if (received.includes('keepalive')) break;
    }
    expect(received).toMatch(/^event: endpoint\n.*\n\n: keepalive\n\n/);
  });

  it('answers a body that is not JSON with JSON-RPC’s code for that', async () => {
    const reply = await fetch(`${(await listen({ token: undefined })).url}/mcp`, { method: 'POST', body: '{' });
    expect([reply.status, (await reply.json()).error.code]).toEqual([400, -32700]);
  });

  it.each(['/mcp', '/sse'])('lets a call on %s finish as it drains', async (path) => {
    const { connect, drain } = await listen();
    const client = await connect(path);
    slowStarted.mockClear();
    const answer = client.text('slow', { ms: 300 });
    await vi.waitFor(() => expect(slowStarted).toHaveBeenCalled(), { interval: 5, timeout: 5000 });
    await drain();
    expect(await answer).toBe('done');
  });

  it('answers as it drains for as long as requests keep coming', async () => {
    const { post, drain } = await listen({ limits: { lastCallMs: 1000 } });
    const drained = drain();
    for (const end = Date.now() + 1300; Date.now() < end;)
      expect(await post('/notes')).toMatchObject({ statusCode: 200, headers: { connection: 'close' } });
    await drained;
  });

  it.each([
    ['8080', '127.0.0.1'],
    ['0.0.0.0:8080', '0.0.0.0'],
    ['[::1]:8080', '::1'],
  ])('reads --http %s', (http, host) => expect(transportSettings({ http }).http).toMatchObject({ host, port: 8080 }));
});

it('tells a server which file its config came from', async () => {
  const open = vi.fn((config, runtime) => notes.open(config, runtime));
  const file = parseConfig('{ "other": {} }', '/etc/notes.json');
  await openServer({ ...notes, open }, { loadConfig: () => file, overrides: {}, env: {}, confirm: 'ask' });
  expect(open.mock.calls[0][1].configFile).toBe(file);
});
