import { expect, it, onTestFinished } from 'vitest';
import { describeWith } from '../testing/describe.ts';
import { fetchEmbeddingModel, startEmbeddingModel } from './llama.ts';

const dot = (a, b) => a.reduce((sum, value, index) => sum + value * b[index], 0);

describeWith(fetchEmbeddingModel, 'the converted embedding model', () => {
  it('gives the similarities that its publisher documents', async () => {
    const server = await startEmbeddingModel();
    onTestFinished(server.stop);
    const input = ['The weather is lovely today.', "It's so sunny outside!", 'He drove to the stadium.'];
    const body = JSON.stringify({ model: server.model, input });
    const reply = await fetch(`${server.baseUrl}/embeddings`, { method: 'POST', body });
    const [weather, sun, stadium] = (await reply.json()).data.map(({ embedding }) => embedding);

    // From the quick start of Sentence Transformers.
    expect(weather).toHaveLength(384);
    expect(dot(weather, sun)).toBeCloseTo(0.666, 2);
    expect(dot(weather, stadium)).toBeCloseTo(0.1046, 2);
    expect(dot(sun, stadium)).toBeCloseTo(0.1411, 2);
  });
});
