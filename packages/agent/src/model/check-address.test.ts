import { freePort } from '@bowline/lab';
import { startForwardProxy } from '@bowline/lab/services/forward-proxy';
import { startStandIn } from '@bowline/lab/services/stand-in';
import { afterAll, afterEach, expect, it, onTestFinished, vi } from 'vitest';
import { eventsOf, openAgent } from '../testing/agent.ts';
import { checkModelAndAddress } from './check-address.ts';

const KEY = 'the-key-of-the-model';
const PATIENT_MS = 60_000;
const server = await startStandIn();
afterAll(server.stop);
afterEach(() => void vi.unstubAllEnvs());

const settingsFor = (provider, more = {}) => ({
  provider,
  name: 'qwen3',
  base_url: `${server.url}/v1`,
  api_key_env: 'MODEL_KEY',
  region: 'eu-west-1',
  ...more,
});

async function check(provider, more = {}, env = {}) {
  const [, { status, text }] = await checkModelAndAddress(
    settingsFor(provider, more),
    { MODEL_KEY: KEY, ...env },
    PATIENT_MS,
  );
  return `${status}: ${text}`;
}

const listOf = (...ids) => ({ body: { object: 'list', data: ids.map((id) => ({ id })) } });
const failure = (status, message) => ({ status, body: { error: { message } } });

it.each([
  ['anthropic', '/v1/models?limit=1000'],
  ['openai', '/v1/models'],
  ['google', '/v1/models?pageSize=1000'],
  ['azure', '/v1/models'],
  ['openai-compatible', '/v1/models'],
])('asks %s for %s, with the key as a real call sends it', async (provider, path) => {
  vi.stubEnv('MODEL_KEY', KEY);
  server.answer(failure(401, 'No.'));
  const { agent } = await openAgent({ model: settingsFor(provider) });
  await agent.doctor({ model: false });
  expect(server.requests).toEqual([]);
  const [[, checks]] = await agent.doctor();
  await expect(eventsOf(agent.run('Go.'))).rejects.toThrow('401');

  expect(checks.map(({ status }) => status)).toEqual(['ok', 'fail']);
  const [ofDoctor, ofCall] = server.requests;
  expect([ofDoctor.method, ofDoctor.url.pathname + ofDoctor.url.search]).toEqual(['GET', path]);
  const isForSignIn = ([name, value]) => value.includes(KEY) || name === 'anthropic-version';
  const signIn = ({ headers }) => Object.fromEntries(Object.entries(headers).filter(isForSignIn));
  expect(signIn(ofDoctor)).toEqual(signIn(ofCall));
  expect(signIn(ofDoctor)).not.toEqual({});
});

it.each([
  ['openai', [listOf('other', 'qwen3')], /^ok: it answers, and lists qwen3$/],
  ['openai-compatible', [listOf('qwen3:latest')], /^ok: .*lists qwen3$/],
  ['google', [{ body: { models: [{ name: 'models/qwen3' }] } }], /^ok: .*lists qwen3$/],
  ['anthropic', [listOf('qwen3-0101'), { body: { id: 'qwen3-0101' } }], /^ok: .*knows qwen3$/],
  ['azure', [listOf('gpt')], /^ok: .*the name was not checked/],
  ['openai', [listOf('gpt', 'llama')], /^warn: .*does not list qwen3. It lists: gpt, llama.$/],
  ['openai', [listOf('qwen2'), { status: 404 }], /^warn: .*does not list qwen3. Did you mean "qwen2"/],
  ['openai-compatible', [{ body: { object: 'list', data: null } }], /^warn: .*It lists: none.$/],
  ['openai', [failure(401, 'Incorrect API key')], /^fail: .*refuses the key \(HTTP 401: Incorrect API key\)$/],
  ['google', [failure(400, 'API key not valid.')], /^fail: .*refuses the key/],
  ['openai', [failure(403, 'Missing scopes: api.model.read.')], /^warn: .*may not list models/],
  ['openai', [{ status: 404 }], /^warn: .*no list of models \(HTTP 404\), so neither the key nor/],
  ['openai', [{ body: '<html>' }], /^warn: .*no list of models \(HTTP 200\)/],
  ['openai', [failure(503, 'Loading model')], /^fail: .*HTTP 503: Loading model/],
  ['bedrock', [{ status: 404 }], /^ok: .*neither the key nor the model’s name was checked/],
])('%s that answers %j', async (provider, replies, expected) => {
  server.answer(...replies);
  expect(await check(provider)).toMatch(expected);
});

it('says that a server wants a key, or that its URL lacks /v1', async () => {
  server.answer({ status: 401 }, { status: 404 });
  expect(await check('openai-compatible', { api_key_env: undefined })).toMatch(/^fail: .*wants a key/);
  expect(await check('openai-compatible', { base_url: server.url })).toMatch(/^warn: .*need \/v1 at the end/);
});

it('shows no part of a key that the server quotes', async () => {
  server.answer(failure(401, `${'.'.repeat(285)}${KEY}`));
  expect(await check('openai')).not.toContain('the-key');
});

it('follows no redirect, and sends Bedrock no key', async () => {
  server.answer({ status: 307, headers: { location: '/elsewhere' } });
  expect(await check('openai')).toMatch(/^fail: .*redirect/);
  expect(server.requests).toHaveLength(1);
  await check('bedrock');
  expect(JSON.stringify(server.requests[1].headers)).not.toContain(KEY);
});

it('tells a closed port and a silent server', async () => {
  const closed = `http://127.0.0.1:${await freePort()}`;
  expect(await check('openai', { base_url: closed })).toMatch(/^fail: Cannot reach .*ECONNREFUSED/);
  server.answer({ body: '{', breaksOff: 'stalls' });
  const [, silent] = await checkModelAndAddress(settingsFor('openai'), { MODEL_KEY: KEY }, 50);
  expect(silent).toEqual({ status: 'fail', text: `${server.url} gave no answer within 0.05 s.` });
});

it('goes through the proxy', async () => {
  const proxy = await startForwardProxy();
  onTestFinished(proxy.stop);
  server.answer(listOf('qwen3'));
  const base_url = `${server.url.replace('127.0.0.1', 'model.lab.test')}/v1`;
  expect(await check('openai', { base_url }, { HTTP_PROXY: proxy.url })).toMatch(/^ok/);
});

it('sends nothing while the key is missing', async () => {
  server.answer(listOf('qwen3'));
  expect(await checkModelAndAddress(settingsFor('openai'), {})).toMatchObject([{ status: 'fail' }]);
  expect(server.requests).toEqual([]);
});
