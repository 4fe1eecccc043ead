import { startScriptedModel } from '@bowline/lab/services/scripted-model';
import { afterAll, afterEach, expect, it, vi } from 'vitest';
import { eventsOf, openAgent } from '../testing/agent.ts';
import { baseUrlOf } from './base-url.ts';

const gateway = await startScriptedModel();
const { origin } = new URL(gateway.settings().base_url);
afterAll(gateway.stop);
afterEach(() => void vi.unstubAllEnvs());

it.each([
  ['anthropic', {}, 'https://api.anthropic.com/v1'],
  ['anthropic', { ANTHROPIC_BASE_URL: ' ', OPENAI_BASE_URL: 'https://gw.test' }, 'https://api.anthropic.com/v1'],
  ['anthropic', { ANTHROPIC_BASE_URL: 'https://gw.test/anthropic/' }, 'https://gw.test/anthropic/v1'],
  ['anthropic', { ANTHROPIC_BASE_URL: 'https://gw.test/v1/team/anthropic' }, 'https://gw.test/v1/team/anthropic/v1'],
  ['anthropic', { ANTHROPIC_BASE_URL: 'https://gw.test/v1/\r' }, 'https://gw.test/v1'],
  ['openai', { OPENAI_BASE_URL: 'https://gw.test/openai' }, 'https://gw.test/openai'],
  ['openai', { OPENAI_API_BASE: 'https://old.test/v1' }, 'https://old.test/v1'],
  ['openai', { OPENAI_BASE_URL: 'https://gw.test/v1/', OPENAI_API_BASE: 'https://old.test' }, 'https://gw.test/v1'],
  ['google', { GOOGLE_GEMINI_BASE_URL: 'https://gw.test/v1beta' }, 'https://gw.test/v1beta'],
  ['azure', { AZURE_OPENAI_ENDPOINT: 'https://a.test/' }, 'https://a.test/openai/v1'],
  ['azure', { AZURE_OPENAI_ENDPOINT: 'https://a.test/openai/v1/' }, 'https://a.test/openai/v1'],
  [
    'azure',
    { AZURE_OPENAI_ENDPOINT: 'https://a.test/openai/deployments/d/chat/completions?api-version=2025-01-01-preview' },
    'https://a.test/openai/v1',
  ],
  ['bedrock', { AWS_DEFAULT_REGION: 'eu-west-1' }, 'https://bedrock-runtime.eu-west-1.amazonaws.com'],
  ['bedrock', { AWS_REGION: 'cn-north-1' }, 'https://bedrock-runtime.cn-north-1.amazonaws.com.cn'],
  ['bedrock', { AWS_ENDPOINT_URL_BEDROCK_RUNTIME: 'https://vpce.test' }, 'https://vpce.test'],
])('%s with %j goes to %s', (provider, env, url) => {
  expect(baseUrlOf({ provider }, env).url).toBe(url);
});

it.each([
  ['openai-compatible', { OPENAI_BASE_URL: 'https://gw.test' }, 'needs model.base_url.'],
  ['azure', {}, 'model.base_url or AZURE_OPENAI_ENDPOINT'],
  ['bedrock', {}, 'model.region or AWS_REGION'],
  ['bedrock', { AWS_REGION: 'other.test/' }, 'a name such as eu-west-1'],
])('%s with %j has nowhere to go', (provider, env, message) => {
  expect(() => baseUrlOf({ provider }, env)).toThrow(message);
});

it('prefers the config to the variable', () => {
  const settings = { provider: 'openai', base_url: 'https://own.test/v1' };
  expect(baseUrlOf(settings, { OPENAI_BASE_URL: 'junk' }).url).toBe('https://own.test/v1');
});

it.each([
  'gw.test/v1',
  'localhost:4000',
  '"https://gw.test"',
  'https://me:hunter2@gw.test',
  'https://gw.test?k=hunter2',
])('refuses %s, and does not fall back to the vendor', (value) => {
  const resolve = () => baseUrlOf({ provider: 'openai' }, { OPENAI_BASE_URL: value });
  expect(resolve).toThrow(/^OPENAI_BASE_URL must be (?!.*hunter2)/);
});

it.each([
  ['ANTHROPIC_API_KEY', 'ANTHROPIC_BASE_URL', '', '/v1/messages'],
  ['OPENAI_API_KEY', 'OPENAI_BASE_URL', '/v1', '/v1/responses'],
  ['GEMINI_API_KEY', 'GOOGLE_GEMINI_BASE_URL', '', '/v1beta/models/gemini-pro-latest:streamGenerateContent'],
])('sends %s to the gateway in %s, and says so', async (key, variable, path, expected) => {
  vi.stubEnv(key, 'the-gateways-key');
  vi.stubEnv(variable, origin + path);
  const { agent } = await openAgent({});
  // Before any request, so that a fault here sends nothing to a vendor.
  const [[, [check]]] = await agent.doctor();
  expect(check.text).toMatch(new RegExp(`at ${origin}/\\w+, from ${variable}$`));

  gateway.script({ text: 'Hello.' });
  expect((await eventsOf(agent.run('Go.'))).at(-1)).toMatchObject({ text: 'Hello.' });
  expect(gateway.requests.map(({ url }) => url.pathname)).toEqual([expected]);
  expect(JSON.stringify(gateway.requests[0].headers)).toContain('the-gateways-key');
  gateway.script({ fault: { status: 404 } });
  await expect(eventsOf(agent.run('Go.'))).rejects.toThrow(`Check model.name and ${variable}`);
});
