import { join } from 'node:path';
import { stateDirectory, writeStateFile } from '@bowline/kit';
import { expect, it } from 'vitest';
import { loadHistory, saveLine } from './input-history.ts';

it('adds to a history of version 1', async () => {
  await writeStateFile(join(stateDirectory(process.env), 'input-history.json'), '{"v":1,"lines":["second","first"]}');
  await saveLine('third');
  expect(await loadHistory()).toEqual(['third', 'second', 'first']);
});
