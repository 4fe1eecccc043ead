import { ConfigError, messageOf, requireVariable, type Check, type Environment } from '@bowline/kit';
import { baseUrlOf, regionOf, type BaseUrl } from './base-url.ts';
import { PROVIDER_DEFAULTS, PROVIDERS, type ModelSettings, type Provider } from './providers.ts';

const DEFAULT_MAX_STEPS = 50;
const NO_MODEL =
  'There is no model. Set ANTHROPIC_API_KEY, OPENAI_API_KEY or GEMINI_API_KEY, or add a "model" section to the config.';

export interface ModelLimits {
  /** From the config. */
  contextTokens: number | undefined;
  /** Stands until the config or the server says otherwise. */
  defaultContextTokens: number;
  maxOutputTokens: number | undefined;
  maxSteps: number;
}

export interface ResolvedModel extends BaseUrl, ModelLimits {
  provider: Provider;
  name: string;
  apiKey: string | undefined;
  region: string | undefined;
}

/** Picks the first provider whose usual key is set. */
export function detectModel(env: Environment): ModelSettings | undefined {
  const provider = PROVIDERS.find((candidate) => {
    const { name, keys } = PROVIDER_DEFAULTS[candidate];
    return name !== undefined && keys.some((key) => env[key]);
  });
  return provider && { provider };
}

/** The model as `provider/name`. */
export function modelLabel({ provider, name }: Pick<ModelSettings, 'provider' | 'name'>): string {
  return `${provider}/${name ?? PROVIDER_DEFAULTS[provider].name}`;
}

function apiKeyOf({ provider, api_key_env: variable }: ModelSettings, env: Environment): string | undefined {
  if (variable) return requireVariable(env, variable, 'model.api_key_env').trim();
  const { keys } = PROVIDER_DEFAULTS[provider];
  if (keys.length === 0) return undefined;
  const apiKey = keys.map((key) => env[key]).find(Boolean);
  if (apiKey) return apiKey.trim();
  // Without a key, requests to Bedrock are signed with the usual AWS credentials.
  if (provider === 'bedrock') return undefined;
  throw new ConfigError(`The provider ${provider} needs a key: set ${keys[0]}, or name another in model.api_key_env.`);
}

export function limitsOf(settings: ModelSettings): ModelLimits {
  return {
    contextTokens: settings.context_tokens,
    defaultContextTokens: PROVIDER_DEFAULTS[settings.provider].contextTokens,
    maxOutputTokens: settings.max_output_tokens,
    maxSteps: settings.max_steps ?? DEFAULT_MAX_STEPS,
  };
}

/** Fills in the defaults and reads the key. It throws a `ConfigError` that says what is missing. */
export function resolveModel(settings: ModelSettings | undefined, env: Environment): ResolvedModel {
  if (!settings) throw new ConfigError(NO_MODEL);
  const { provider } = settings;
  const defaults = PROVIDER_DEFAULTS[provider];
  const name = settings.name ?? defaults.name;
  const baseUrl = baseUrlOf(settings, env);
  if (!name) throw new ConfigError(`The provider ${provider} needs model.name.`);
  return {
    provider,
    name,
    ...baseUrl,
    apiKey: apiKeyOf(settings, env),
    region: provider === 'bedrock' ? regionOf(settings, env) : undefined,
    ...limitsOf(settings),
  };
}

/** The model's line of `doctor`. It sends no request. Having no model at all is only a warning. */
export function checkModel(settings: ModelSettings | undefined, env: Environment): Check {
  try {
    const model = resolveModel(settings, env);
    const source = model.urlSource ? `, from ${model.urlSource}` : '';
    return { status: 'ok', text: `${modelLabel(model)} at ${model.url}${source}` };
  } catch (error) {
    return { status: settings ? 'fail' : 'warn', text: messageOf(error) };
  }
}
