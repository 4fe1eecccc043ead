import { expect, it } from 'vitest';
import { chooseModel, modelChoices } from './choose.ts';
import { resolveModel } from './settings.ts';

const LOCAL = 'http://127.0.0.1:11434/v1';
const GATEWAY = 'https://gateway.example.com/v1';
const local = { provider: 'openai-compatible', name: 'qwen3', base_url: LOCAL, api_key_env: 'MY_KEY' };
const env = { MY_KEY: 'my-key', ANTHROPIC_API_KEY: 'anthropic-key' };
const reach = (text, sections, variables = env) => {
  const { provider, name, url, apiKey } = resolveModel(chooseModel(text, sections, variables), variables);
  return [provider, name, url, apiKey];
};

it.each([
  ['llama3', [local], ['openai-compatible', 'llama3', LOCAL, 'my-key']],
  ['hf.co/a/b:Q4', [local], ['openai-compatible', 'hf.co/a/b:Q4', LOCAL, 'my-key']],
  ['openai-compatible/openai/gpt-oss', [local], ['openai-compatible', 'openai/gpt-oss', LOCAL, 'my-key']],
  ['anthropic/x', [{ ...local, name: 'anthropic/x' }], ['openai-compatible', 'anthropic/x', LOCAL, 'my-key']],
  ['anthropic/x', [local], ['anthropic', 'x', 'https://api.anthropic.com/v1', 'anthropic-key']],
  ['anthropic', [local], ['anthropic', 'claude-sonnet-5-5', 'https://api.anthropic.com/v1', 'anthropic-key']],
  ['x', [], ['anthropic', 'x', 'https://api.anthropic.com/v1', 'anthropic-key']],
  ['anthropic/x', [local, { provider: 'anthropic', base_url: GATEWAY }], ['anthropic', 'x', GATEWAY, 'anthropic-key']],
])('sends %s, with its own key, to its own address', (text, sections, expected) => {
  expect(reach(text, sections)).toEqual(expected);
});

it('does not give a vendor the gateway’s key that stands in its usual variable', () => {
  const gateway = { ...local, base_url: GATEWAY, api_key_env: 'OPENAI_API_KEY' };
  const refusal = 'is for https://gateway.example.com, so it is not sent to https://api.openai.com';
  expect(() => reach('openai/x', [gateway], { OPENAI_API_KEY: 'key' })).toThrow(refusal);
  expect(() => reach('openai/x', [{ ...local, base_url: GATEWAY }], { MY_KEY: 'k', OPENAI_API_KEY: 'k' })).toThrow(
    refusal,
  );
  expect(reach('openai/x', [gateway], { OPENAI_API_KEY: 'key', OPENAI_BASE_URL: GATEWAY })[2]).toBe(GATEWAY);
  expect(modelChoices([gateway], { OPENAI_API_KEY: 'key', GEMINI_API_KEY: 'other' })).toEqual([
    'openai-compatible/qwen3',
    'google/gemini-pro-latest',
  ]);
});

it('keeps a section’s sizes for the model that it names, and for no other', () => {
  const section = { ...local, context_tokens: 8000, max_output_tokens: 100, max_steps: 5 };
  expect(chooseModel('qwen3', [section], env)).toEqual(section);
  expect(chooseModel('other', [section], env)).toEqual({ ...local, name: 'other', max_steps: 5 });
});

it.each([
  ['openai/gpt-oss', [local], /set OPENAI_API_KEY.*write openai-compatible\/openai\/gpt-oss/],
  ['antropic/x', [], /PROVIDER\/NAME. Did you mean "anthropic"/],
  ['openai-compatible/x', [], /needs model.base_url/],
  ['', [local], /PROVIDER\/NAME or NAME/],
  ['openai/', [local], /PROVIDER\/NAME or NAME/],
])('refuses "%s"', (text, sections, message) => {
  expect(() => chooseModel(text, sections, { MY_KEY: 'my-key' })).toThrow(message);
});
