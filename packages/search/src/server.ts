import { messageOf, type Check } from '@bowline/kit';
import { endpointOf } from '@bowline/kit/http';
import { defineServer } from '@bowline/kit/serve';
import manifest from '../package.json' with { type: 'json' };
import { searchSection, type SearchConfig } from './config.ts';
import { resolveHost } from './fetch/download.ts';
import { RecentPages } from './fetch/recent-pages.ts';
import { PROVIDER_NAMES } from './providers/index.ts';
import { ProviderClient } from './query/provider-client.ts';
import { chosenProviders } from './query/settings.ts';
import { webFetch } from './tools/web-fetch.ts';
import { webSearch } from './tools/web-search.ts';

/** A public provider is not called: that would spend quota, or bring its bot challenge nearer. */
async function checkProvider(client: ProviderClient, signal: AbortSignal): Promise<Check> {
  const { name, url } = client.settings;
  const line = `${name} → ${endpointOf(client.endpoint)}`;
  try {
    if (!url) return { status: 'ok', text: `${line} (${client.key() && 'key is set; '}not called)` };
    const { note } = await client.search({ query: 'test', count: 1 }, signal);
    return note ? { status: 'warn', text: `${line}\n${note}` } : { status: 'ok', text: `${line} (answers)` };
  } catch (error) {
    return { status: 'fail', text: `${line}\n${messageOf(error)}` };
  }
}

function checkFetch({ enabled, allow_private, trust_proxy }: SearchConfig['fetch']): Check {
  const reach = ['public addresses', ...allow_private, ...(trust_proxy ? ['any name that the proxy allows'] : [])];
  return { status: 'ok', text: enabled ? `web_fetch reaches ${reach.join(', ')}` : 'web_fetch is off' };
}

export const server = defineServer({
  name: 'bowline-search',
  version: manifest.version,
  summary: 'An MCP server that searches the web, and reads pages without reaching private addresses.',
  section: searchSection,
  flags: {
    provider: { value: 'NAME', help: `One of ${PROVIDER_NAMES.join(', ')}. Default: duckduckgo.` },
    url: { value: 'URL', help: 'The provider’s endpoint. searxng needs it.' },
    'api-key-env': { value: 'VARIABLE', help: 'Where the key is, if not in the provider’s usual variable.' },
  },
  open(config, runtime) {
    const providers = chosenProviders(config).map((settings) => new ProviderClient(settings, config, runtime));
    const route = {
      env: runtime.env,
      timeoutSeconds: config.timeout_seconds,
      allowPrivate: config.fetch.allow_private,
      trustProxy: config.fetch.trust_proxy,
      resolve: resolveHost,
    };
    return {
      tools: [webSearch(providers, config), ...(config.fetch.enabled ? [webFetch(route)] : [])],
      connect: () => ({ recentPages: new RecentPages() }),
      doctor: (_, signal) =>
        Promise.all(providers.map((client) => checkProvider(client, signal))).then((checks) => [
          ...checks,
          checkFetch(config.fetch),
        ]),
      async close() {
        for (const client of providers) await client.close();
      },
    };
  },
});
