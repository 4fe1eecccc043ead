import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startScriptedModel } from '@bowline/lab/services/scripted-model';
import { afterAll, afterEach, beforeEach, expect, it, vi } from 'vitest';
import { eventsOf, newFolder, openAgent, spy } from '../../testing/agent.ts';

const model = await startScriptedModel();
afterAll(model.stop);
afterEach(() => void vi.unstubAllEnvs());

let programs;
beforeEach(() => {
  programs = newFolder();
  // So that a real AWS CLI is never found.
  vi.stubEnv('PATH', programs);
  for (const name of ['AWS_BEARER_TOKEN_BEDROCK', 'AWS_ACCESS_KEY_ID', 'AWS_SESSION_TOKEN']) vi.stubEnv(name, '');
  model.script({ text: 'Hello.' });
});

const writeAws = (script) => writeFileSync(join(programs, 'aws'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });

async function run(name = 'eu.anthropic.claude-sonnet-5-5', prompt = 'Go.') {
  const settings = { ...model.settings('bedrock'), name, api_key_env: undefined };
  const { agent } = await openAgent({ model: settings, tools: [spy('look', 'read')] });
  return (await eventsOf(agent.run(prompt))).at(-1);
}

it('sends a Bedrock API key as a bearer token, and asks for caching only where there is a cache', async () => {
  vi.stubEnv('AWS_BEARER_TOKEN_BEDROCK', 'the-bedrock-key');
  await run();
  await run('meta.llama4');
  expect(model.requests[0].headers.authorization).toBe('Bearer the-bedrock-key');
  expect(model.requests.map(({ body }) => body.includes('cachePoint'))).toEqual([true, false]);
});

it('signs with the keys in the environment', async () => {
  vi.stubEnv('AWS_ACCESS_KEY_ID', 'FROMENV');
  vi.stubEnv('AWS_SECRET_ACCESS_KEY', 'the-secret-half');
  expect((await run('claude', './upload.sh the-secret-half')).text).toBe('Hello.');
  expect(model.requests[0].body).not.toContain('the-secret-half');
  expect(model.requests[0].headers.authorization).toMatch(/Credential=FROMENV\/\d{8}\/eu-west-1\/bedrock\//);
});

it('asks the AWS CLI once, and masks what it gives', async () => {
  const keys = { Version: 1, AccessKeyId: 'FROMCLI', SecretAccessKey: 'plainwords', SessionToken: 'morewords' };
  writeAws(
    `echo "$@" >> '${programs}/ran'; echo '${JSON.stringify({ ...keys, Expiration: '2999-01-01T00:00:00+00:00' })}'`,
  );
  model.script({ calls: [['look', {}]] }, { text: 'It is plainwords.' });
  expect((await run('claude', 'Is it plainwords?')).text).toBe('It is [bowline:redacted].');
  expect(model.requests[0].body).not.toContain('plainwords');
  expect(model.requests[1].headers).toMatchObject({ 'x-amz-security-token': 'morewords' });
  expect(readFileSync(join(programs, 'ran'), 'utf8')).toBe('configure export-credentials --format process\n');
});

it('says why there are no credentials, and sends nothing', async () => {
  await expect(run()).rejects.toThrow('set AWS_BEARER_TOKEN_BEDROCK');
  writeAws('echo "Token has expired and refresh failed" >&2; exit 255');
  await expect(run()).rejects.toThrow('Token has expired');
  expect(model.requests).toEqual([]);
});
