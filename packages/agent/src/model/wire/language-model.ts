// Each provider's package is loaded only when it is used.
import type { LanguageModel, ProviderMetadata } from 'ai';
import type { ResolvedModel } from '../settings.ts';
import type { AwsCredentials } from './aws-credentials.ts';

/** Bedrock refuses a cache point for a model that has no cache. */
const CACHES_ON_BEDROCK = /anthropic\.claude-(?!3|v2|instant)/;

/** The `ai` package's model for these settings. */
export async function languageModel(
  { provider, name, url, apiKey, region }: ResolvedModel,
  send: typeof fetch,
  aws: AwsCredentials | undefined,
): Promise<LanguageModel> {
  const settings = { baseURL: url, apiKey, fetch: send };
  switch (provider) {
    case 'anthropic':
      return (await import('@ai-sdk/anthropic')).createAnthropic(settings)(name);
    case 'openai':
      return (await import('@ai-sdk/openai')).createOpenAI(settings)(name);
    case 'google':
      return (await import('@ai-sdk/google')).createGoogleGenerativeAI(settings)(name);
    case 'azure':
      return (await import('@ai-sdk/azure')).createAzure(settings)(name);
    case 'bedrock': {
      const { createAmazonBedrock } = await import('@ai-sdk/amazon-bedrock');
      return createAmazonBedrock({ ...settings, region, credentialProvider: aws && (() => aws.get()) })(name);
    }
    case 'openai-compatible': {
      const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
      return createOpenAICompatible({ ...settings, name: 'compatible', includeUsage: true })(name);
    }
  }
}

/** What marks a message as the end of a part to cache. The other providers cache without being asked. */
export function cachePointOf({ provider, name }: ResolvedModel): ProviderMetadata | undefined {
  if (provider === 'anthropic') return { anthropic: { cacheControl: { type: 'ephemeral' } } };
  if (provider === 'bedrock' && CACHES_ON_BEDROCK.test(name)) return { bedrock: { cachePoint: { type: 'default' } } };
  return undefined;
}
