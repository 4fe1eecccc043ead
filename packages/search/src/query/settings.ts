import { PROVIDERS, type ProviderName } from '../providers/index.ts';

interface Keys {
  url?: string | undefined;
  api_key_env?: string | undefined;
  requests_per_second?: number | undefined;
}

interface Written extends Keys {
  provider: ProviderName | ProviderName[];
  provider_settings: Partial<Record<ProviderName, Keys>>;
  requests_per_second: number;
}

export interface ProviderSettings {
  name: ProviderName;
  /** Only where the config gives one. */
  url: string | undefined;
  keyVariable: string | undefined;
  requestsPerSecond: number;
}

const SHARED_KEYS = ['url', 'api_key_env'] as const;
const namesIn = ({ provider }: Written): ProviderName[] => [...new Set([provider].flat())];

/** In a list, a key is for the one provider that needs it. So no provider's credential goes to another. */
function ownerOf(key: (typeof SHARED_KEYS)[number], config: Written): ProviderName | undefined {
  const names = namesIn(config);
  const needs = (name: ProviderName) => (key === 'url' ? !PROVIDERS[name].origin : PROVIDERS[name].keyVariable);
  const candidates = names.length === 1 ? names : names.filter(needs);
  return candidates.length === 1 ? candidates[0] : undefined;
}

export function chosenProviders(config: Written): ProviderSettings[] {
  return namesIn(config).map((name) => {
    const own = config.provider_settings[name];
    const [url, variable] = SHARED_KEYS.map(
      (key) => own?.[key] ?? (ownerOf(key, config) === name ? config[key] : undefined),
    );
    return {
      name,
      url,
      keyVariable: variable ?? PROVIDERS[name].keyVariable,
      requestsPerSecond: own?.requests_per_second ?? config.requests_per_second,
    };
  });
}

export function settingFaults(config: Written): { key: string; message: string }[] {
  const faults = SHARED_KEYS.filter((key) => config[key] !== undefined && !ownerOf(key, config)).map((key) => ({
    key,
    message: `does not say which provider of the list it is for: write it as provider_settings.NAME.${key}`,
  }));
  for (const { name, url, keyVariable } of chosenProviders(config)) {
    if (!url && !PROVIDERS[name].origin) faults.push({ key: 'url', message: `is required for ${name}` });
    if (keyVariable && name === 'duckduckgo')
      faults.push({ key: 'api_key_env', message: 'is given, but duckduckgo takes no key: set provider' });
  }
  return faults;
}
