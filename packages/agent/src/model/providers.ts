import { MODEL_KEYS } from '@bowline/kit';

export const PROVIDERS = ['anthropic', 'openai', 'google', 'azure', 'bedrock', 'openai-compatible'] as const;
export type Provider = (typeof PROVIDERS)[number];

/** The `model` section of the config. */
export interface ModelSettings {
  provider: Provider;
  name?: string | undefined;
  base_url?: string | undefined;
  api_key_env?: string | undefined;
  /** The AWS region, for Bedrock. */
  region?: string | undefined;
  /** The size of the model's context, within which the conversation is kept. */
  context_tokens?: number | undefined;
  max_output_tokens?: number | undefined;
  /** How often one turn may ask the model. */
  max_steps?: number | undefined;
}

interface ProviderDefaults {
  /** The variables that usually hold its API key. */
  keys: string[];
  /** The model's name. A provider without one must be named in the config: its key alone does not choose it. */
  name?: string;
  contextTokens: number;
}

export const PROVIDER_DEFAULTS: Record<Provider, ProviderDefaults> = {
  anthropic: { keys: MODEL_KEYS.anthropic, name: 'claude-sonnet-5-5', contextTokens: 200_000 },
  openai: { keys: MODEL_KEYS.openai, name: 'gpt-5.5', contextTokens: 128_000 },
  google: { keys: MODEL_KEYS.google, name: 'gemini-pro-latest', contextTokens: 200_000 },
  azure: { keys: ['AZURE_OPENAI_API_KEY', 'AZURE_API_KEY'], contextTokens: 128_000 },
  bedrock: { keys: ['AWS_BEARER_TOKEN_BEDROCK'], contextTokens: 200_000 },
  'openai-compatible': { keys: [], contextTokens: 32_000 },
};

/** Every variable that usually holds a model's API key. */
export const MODEL_KEY_VARIABLES: readonly string[] = PROVIDERS.flatMap((provider) => PROVIDER_DEFAULTS[provider].keys);

/** These are masked like a model's key, but still reach the servers, since a cluster's login may need them too. */
export const AWS_SECRET_VARIABLES = ['AWS_SECRET_ACCESS_KEY', 'AWS_SESSION_TOKEN'];
