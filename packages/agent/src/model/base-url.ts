// Where a provider's requests go. A user who has set a vendor's base-URL variable has a key for that gateway,
// which must not be sent to the vendor.
import { ConfigError, type Environment } from '@bowline/kit';
import type { ModelSettings, Provider } from './providers.ts';

interface Vendor {
  /** Its own URL, if all its customers have the same. */
  url?: string;
  /** The variables that its own SDKs read, the current name first. */
  variables: string[];
  /** What its SDK adds to the variable's URL. */
  versionPath: string;
}

const VENDORS: Partial<Record<Provider, Vendor>> = {
  anthropic: { url: 'https://api.anthropic.com/v1', variables: ['ANTHROPIC_BASE_URL'], versionPath: '/v1' },
  openai: { url: 'https://api.openai.com/v1', variables: ['OPENAI_BASE_URL', 'OPENAI_API_BASE'], versionPath: '' },
  google: {
    url: 'https://generativelanguage.googleapis.com/v1beta',
    variables: ['GOOGLE_GEMINI_BASE_URL'],
    versionPath: '/v1beta',
  },
  azure: { variables: ['AZURE_OPENAI_ENDPOINT'], versionPath: '' },
  bedrock: { variables: ['AWS_ENDPOINT_URL_BEDROCK_RUNTIME', 'AWS_ENDPOINT_URL'], versionPath: '' },
};

/** By the start of a region's name, where the domain is not the usual one. */
const AWS_DOMAINS: Record<string, string> = { cn: 'amazonaws.com.cn', eusc: 'amazonaws.eu' };
const ENDS_WITH_VERSION = /\/v1(?:alpha|beta)?$/;

export interface BaseUrl {
  url: string;
  /** The config key or the variable that gave it. Undefined for the vendor's own. */
  urlSource: string | undefined;
}

/** The message does not quote the value, which may hold a password. */
function urlFromVariable(variable: string, value: string, { versionPath }: Vendor): string {
  const url = URL.parse(value);
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    throw new ConfigError(`${variable} must be an http:// or https:// URL. Mend it, or set model.base_url.`);
  }
  if (url.username || url.password || url.search || url.hash) {
    throw new ConfigError(`${variable} must be a URL with no user, password, "?" or "#".`);
  }
  const path = url.pathname.replace(/\/+$/, '');
  // Some libraries expect the version in this variable and some add it, so users write it both ways.
  return url.origin + path + (ENDS_WITH_VERSION.test(path) ? '' : versionPath);
}

/** The AWS region in which Bedrock is called. */
export function regionOf({ region }: ModelSettings, env: Environment): string {
  const found = (region ?? (env.AWS_REGION || env.AWS_DEFAULT_REGION))?.trim();
  if (!found) throw new ConfigError('The provider bedrock needs a region: set model.region or AWS_REGION.');
  if (!/^[a-z]+(?:-[a-z]+)+-\d+$/.test(found))
    throw new ConfigError('The AWS region must be a name such as eu-west-1.');
  return found;
}

function bedrockUrl(region: string): string {
  const domain = AWS_DOMAINS[region.split('-')[0] ?? ''] ?? 'amazonaws.com';
  return `https://bedrock-runtime.${region}.${domain}`;
}

/** Azure's portal shows the resource's URL, and a deployment's with a path and a version. Both lead to the v1 API. */
function azureUrl(given: string): string {
  const { origin, pathname } = new URL(given);
  if (/\/v1\/?$/.test(pathname)) return origin + pathname.replace(/\/$/, '');
  return `${origin}${pathname.replace(/\/openai(?:\/.*)?$|\/+$/, '')}/openai/v1`;
}

function givenUrl({ provider, base_url }: ModelSettings, env: Environment): BaseUrl | undefined {
  if (base_url) return { url: base_url, urlSource: 'model.base_url' };
  const vendor = VENDORS[provider];
  if (!vendor) return undefined;
  for (const variable of vendor.variables) {
    const value = env[variable]?.trim();
    if (!value) continue;
    const withoutVersion = provider === 'azure' ? value.replace(/\?api-version=[\w-]+$/, '') : value;
    return { url: urlFromVariable(variable, withoutVersion, vendor), urlSource: variable };
  }
  return undefined;
}

/** The config's URL, else that of the vendor's variable, else the vendor's own. It throws if there is none. */
export function baseUrlOf(settings: ModelSettings, env: Environment): BaseUrl {
  const { provider } = settings;
  const given = givenUrl(settings, env);
  if (given) return provider === 'azure' ? { ...given, url: azureUrl(given.url) } : given;
  const url = provider === 'bedrock' ? bedrockUrl(regionOf(settings, env)) : VENDORS[provider]?.url;
  if (url) return { url, urlSource: undefined };
  const sources = ['model.base_url', ...(VENDORS[provider]?.variables ?? [])];
  throw new ConfigError(`The provider ${provider} needs ${sources.join(' or ')}.`);
}
