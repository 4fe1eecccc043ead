import { UsageError } from '@bowline/kit';
import { z } from 'zod';
import { parseHtml } from '../html.ts';
import { optionalText, readJson, type Provider } from './provider.ts';

const MOST_WORDS = 50;

const reply = z.object({
  // `web` is left out when nothing is found, so this alone tells an empty answer from somebody else's JSON.
  type: z.literal('search'),
  web: z
    .object({ results: z.array(z.object({ title: optionalText, url: z.string(), description: optionalText })) })
    .nullish(),
});

/** Even without decorations, its text has HTML's entities. */
const decode = async (text: string): Promise<string> =>
  text.includes('&') ? ((await parseHtml(text.replaceAll('<', '&lt;'))).body.textContent ?? '') : text;

export const brave: Provider = {
  origin: 'https://api.search.brave.com',
  path: '/res/v1/web/search',
  keyVariable: 'BRAVE_API_KEY',
  request({ query, count, freshness }, key) {
    if (query.split(/\s+/).length > MOST_WORDS)
      throw new UsageError(`It takes ${MOST_WORDS} words: shorten the query.`);
    return {
      params: { q: query, count: String(count), text_decorations: 'false', freshness: freshness && `p${freshness[0]}` },
      headers: { 'x-subscription-token': key },
    };
  },
  refusal(status, body) {
    if (status === 401 || (status === 422 && body.includes('SUBSCRIPTION_TOKEN_INVALID'))) return 'bad key';
    return status === 402 || (status === 429 && body.includes('QUOTA_LIMITED')) ? 'spent quota' : undefined;
  },
  async read(response) {
    const results = (readJson(response, reply).web?.results ?? []).map(async ({ title, url, description }) => ({
      title: await decode(title),
      url,
      snippet: await decode(description),
    }));
    return { results: await Promise.all(results) };
  },
};
