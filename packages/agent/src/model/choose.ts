// Reads a model's name as the user types it for one run. A key goes only to the address that it was set up for.
import { ConfigError, didYouMean, messageOf, UsageError, type Environment } from '@bowline/kit';
import { PROVIDER_DEFAULTS, PROVIDERS, type ModelSettings, type Provider } from './providers.ts';
import { detectModel, modelLabel, resolveModel } from './settings.ts';
import { baseUrlOf } from './base-url.ts';

interface NamedModel {
  provider: Provider;
  /** Undefined for the provider's usual model. */
  name: string | undefined;
}

/** Only a provider's name counts as a prefix, since a model's own name may hold slashes. */
function parseName(text: string, usual: ModelSettings | undefined): NamedModel {
  if (!/^\S+$/.test(text) || text.endsWith('/')) {
    throw new UsageError('A model is named as PROVIDER/NAME or NAME, with no spaces.');
  }
  if (text === usual?.name) return { provider: usual.provider, name: text };
  const [first = '', ...rest] = text.split('/');
  const provider = PROVIDERS.find((candidate) => candidate === first.toLowerCase());
  if (provider) return { provider, name: rest.join('/') || undefined };
  if (usual) return { provider: usual.provider, name: text };
  const advice = didYouMean(first, PROVIDERS) || ` The providers are: ${PROVIDERS.join(', ')}.`;
  throw new ConfigError(`No provider is configured and no key is set, so write it as PROVIDER/NAME.${advice}`);
}

function settingsFor({ provider, name }: NamedModel, sections: readonly ModelSettings[]): ModelSettings {
  const section = sections.find((candidate) => candidate.provider === provider);
  if (!section) return { provider, name, max_steps: sections[0]?.max_steps };
  if (name === undefined || modelLabel(section) === modelLabel({ provider, name })) return section;
  // These two were written for the model that the section names.
  return { ...section, name, context_tokens: undefined, max_output_tokens: undefined };
}

/** A gateway's key often stands in a vendor's usual variable, such as OPENAI_API_KEY. The vendor must not get it. */
function refuseBorrowedKey(chosen: ModelSettings, sections: readonly ModelSettings[], env: Environment): void {
  const { apiKey, url } = resolveModel(chosen, env);
  if (!apiKey || sections.some(({ provider }) => provider === chosen.provider)) return;
  for (const section of sections) {
    const variables = section.api_key_env ? [section.api_key_env] : PROVIDER_DEFAULTS[section.provider].keys;
    const variable = variables.find((name) => env[name]?.trim() === apiKey);
    if (variable === undefined) continue;
    const own = new URL(baseUrlOf(section, env).url).origin;
    const other = new URL(url).origin;
    if (own !== other) throw new ConfigError(`The key in ${variable} is for ${own}, so it is not sent to ${other}.`);
  }
}

/**
 * The settings for `provider/name`, or for a bare name of the usual provider. `sections` are the config's `model`
 * sections, the one in force first. Another provider gets neither their address nor their key. It throws a
 * `ConfigError` if the model could not be asked.
 */
export function chooseModel(text: string, sections: readonly ModelSettings[], env: Environment): ModelSettings {
  const usual = sections[0] ?? detectModel(env);
  const chosen = settingsFor(parseName(text, usual), sections);
  try {
    refuseBorrowedKey(chosen, sections, env);
  } catch (error) {
    const mayBeOwnName = usual?.provider === 'openai-compatible' && chosen.provider !== usual.provider;
    if (!mayBeOwnName) throw error;
    const advice = `If your own server has a model of that name, write ${usual.provider}/${text}.`;
    throw new ConfigError(`${messageOf(error)} ${advice}`);
  }
  return chosen;
}

/** The models that are ready to use, as `provider/name`: the configured ones, and the usual one for each key that is set. */
export function modelChoices(sections: readonly ModelSettings[], env: Environment): string[] {
  const ready = [...sections.map(modelLabel), ...PROVIDERS].flatMap((text) => {
    try {
      return modelLabel(chooseModel(text, sections, env));
    } catch {
      return [];
    }
  });
  return [...new Set(ready)];
}
