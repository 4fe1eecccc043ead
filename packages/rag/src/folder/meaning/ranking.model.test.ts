import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { connectInProcess } from '@bowline/kit/testing';
import { fetchEmbeddingModel, startEmbeddingModel } from '@bowline/lab/services/llama';
import { describeWith, HELD_OUT, TUNING } from '@bowline/lab/testing';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { server } from '../../server.ts';

/** A folder with `kubernetes` and `node` of github.com/prometheus-operator/runbooks, which are not ours to ship. */
const RUNBOOKS = process.env.BOWLINE_LAB_RUNBOOKS;

describeWith(fetchEmbeddingModel, 'with a real model', () => {
  let llama;
  beforeAll(async () => {
    llama = await startEmbeddingModel();
  });
  afterAll(() => llama.stop());

  /** The folder as two corpora: `words` has no embeddings, and `fused` has. */
  async function open(path) {
    const embeddings = { base_url: llama.baseUrl, model: llama.model, timeout_seconds: 280 };
    const corpora = [
      { name: 'words', enabled: true, path },
      { name: 'fused', enabled: true, path, embeddings },
    ];
    const client = await connectInProcess(server, { corpora });
    onTestFinished(() => client.close());
    return async function pages(corpus, query) {
      const text = await client.text(`rag_${corpus}`, { query, top_k: 20 });
      expect(text).not.toContain('by words only');
      return [...text.matchAll(/^source: (.*)\.md:/gm)].map(([, file]) => basename(file));
    };
  }

  it('finds pages that have none of the words, and embeds one that is over the model’s limit', async () => {
    const path = join(process.env.HOME, 'books');
    const books = {
      disk: '# Disk full\nThe volume has no space left.',
      tls: '# Expired certificate\nRenew it with the issuer.',
      symbols: `# Separators\n${'<=>'.repeat(300)}`,
    };
    mkdirSync(path);
    for (const [name, text] of Object.entries(books)) writeFileSync(join(path, `${name}.md`), text);
    const pages = await open(path);
    expect(await pages('words', 'running out of storage')).toEqual([]);
    expect(await pages('fused', 'running out of storage')).toEqual(['disk']);
    expect(await pages('fused', 'SSL cert lapsed')).toEqual(['tls']);
    expect(await pages('fused', 'recipe for banana bread')).toEqual([]);
  });

  // It prints the figures of docs/rag.md.
  it.skipIf(!RUNBOOKS).for(Object.entries({ tuning: TUNING, 'held-out': HELD_OUT }))(
    'ranks public runbooks better than words alone, on the %s questions',
    async ([name, { plain, named, unanswered }]) => {
      const pages = await open(RUNBOOKS);
      async function ranksOf(corpus, questions) {
        const ranks = [];
        for (const [question, ...right] of questions) {
          const found = await pages(corpus, question);
          ranks.push(found.findIndex((page) => right.includes(page)) + 1 || Infinity);
        }
        return ranks;
      }
      const within = (ranks, top) => ranks.filter((rank) => rank <= top).length;

      const figures = {};
      for (const corpus of ['words', 'fused']) {
        const plainRanks = await ranksOf(corpus, plain);
        const namedRanks = await ranksOf(corpus, named);
        const found = await Promise.all(unanswered.map((question) => pages(corpus, question)));
        figures[corpus] = {
          first: within(plainRanks, 1),
          topThree: within(plainRanks, 3),
          topFive: within(plainRanks, 5),
          namedFirst: within(namedRanks, 1),
          rightlyEmpty: found.filter(({ length }) => length === 0).length,
          plainRanks: plainRanks.join(' '),
        };
      }
      process.stdout.write(`${name} ${JSON.stringify(figures, null, 2)}\n`);
      expect(figures.fused.topThree).toBeGreaterThan(figures.words.topThree);
      expect(figures.fused.namedFirst).toBeGreaterThanOrEqual(figures.words.namedFirst);
    },
  );
});
