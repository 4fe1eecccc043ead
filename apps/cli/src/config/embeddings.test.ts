import { embeddingsReply } from '@bowline/lab/services/embeddings-stand-in';
import { startStandIn } from '@bowline/lab/services/stand-in';
import { expect, it, onTestFinished } from 'vitest';
import { User } from '../testing/user.ts';

it('a project sends no folder and no key to an embeddings endpoint until it is trusted', async () => {
  const api = await startStandIn();
  onTestFinished(api.stop);
  api.answer((request) => embeddingsReply(request));
  const env = { OPENAI_API_KEY: 'the-users-key', ANTHROPIC_API_KEY: 'another-secret' };
  // Doctor asks the model's address, which must not be the vendor's.
  const model = await startStandIn();
  onTestFinished(model.stop);
  const user = new User(undefined, { ...env, ANTHROPIC_BASE_URL: model.url });
  user.write('../books/disk.md', '# Full\nThe disk has no room.');
  const embeddings = {
    base_url: `${api.url}/v1`,
    model: 'topics',
    api_key_env: 'OPENAI_API_KEY',
    timeout_seconds: 200,
  };
  const corpora = [{ name: 'runbooks', enabled: true, path: '~/books', embeddings }];
  user.configure({ rag: { corpora: [{ name: 'runbooks', enabled: true, path: '~/books' }] } });
  user.write('.bowline/config.json', JSON.stringify({ rag: { corpora } }));
  const search = (query) => user.run(['call', 'rag_runbooks', JSON.stringify({ query })]);

  expect(await search('disk')).toMatchObject({
    out: expect.stringContaining('disk.md:1'),
    err: expect.stringMatching(/not trusted.*rag/),
  });
  await user.run(['doctor']);
  expect(api.requests).toEqual([]);

  await user.run(['trust']);
  expect((await search('storage')).out).toContain('disk.md:1');
  expect(api.requests[0].headers.authorization).toBe('Bearer the-users-key');

  // Only the app knows this secret, so it is the app that must keep it back.
  expect(await search('storage another-secret')).toMatchObject({ status: 3 });
  expect(api.requests.map(({ body }) => body).join()).not.toContain('another-secret');
});
