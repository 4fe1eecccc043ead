import { z } from 'zod';
import { optionalText, postJson, readJson, type Provider } from './provider.ts';

const replySchema = z.object({
  organic: z.array(z.object({ title: optionalText, link: z.string(), snippet: optionalText })),
});

export const serper: Provider = {
  origin: 'https://google.serper.dev',
  path: '/search',
  keyVariable: 'SERPER_API_KEY',
  // Users report that a free account is refused more than this, at least with an operator such as site:.
  freeCount: 10,
  request: ({ query, count, freshness }, key) =>
    postJson({ q: query, num: count, tbs: freshness && `qdr:${freshness[0]}` }, { 'x-api-key': key }),
  refusal(status, body) {
    if (status === 401 || status === 403) return 'bad key';
    if (status !== 400) return undefined;
    if (/not enough credits/i.test(body)) return 'spent quota';
    return /not allowed/i.test(body) ? 'free plan' : undefined;
  },
  read: (response) => ({
    results: readJson(response, replySchema).organic.map(({ title, link, snippet }) => ({ title, url: link, snippet })),
  }),
};
