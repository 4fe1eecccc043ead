import { defineServer } from '@bowline/kit/serve';
import manifest from '../package.json' with { type: 'json' };
import { searchSection } from './config.ts';
import { doctor } from './doctor.ts';
import { resolveHost } from './fetch/download.ts';
import { RecentPages } from './fetch/recent-pages.ts';
import { PROVIDER_NAMES } from './providers/index.ts';
import { chosenProviders } from './providers/settings.ts';
import { ProviderClient } from './query/provider-client.ts';
import { webFetch } from './tools/web-fetch.ts';
import { webSearch } from './tools/web-search.ts';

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
    const downloadOptions = {
      env: runtime.env,
      timeoutSeconds: config.timeout_seconds,
      allowPrivate: config.fetch.allow_private,
      trustProxy: config.fetch.trust_proxy,
      resolve: resolveHost,
    };
    return {
      tools: [webSearch(providers, config), ...(config.fetch.enabled ? [webFetch(downloadOptions)] : [])],
      instructions: 'A web_search query leaves this machine: put no secret or internal name in it.',
      connect: () => ({ recentPages: new RecentPages() }),
      doctor: (_, signal) => doctor(providers, config, signal),
      async close() {
        for (const client of providers) await client.close();
      },
    };
  },
});
