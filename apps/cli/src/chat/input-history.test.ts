import { join } from 'node:path';
import { stateDirectory, writeStateFile } from '@bowline/kit';
import { expect, it } from 'vitest';
import { loadHistory, saveLine } from './input-history.ts';

it('adds to a history of version 1', async () => {
  await writeStateFile(join(stateDirectory(process.env), 'input-history.json'), '{"v":1,"lines":["second","first"]}');
  await saveLine('third');
  expect(await loadHistory()).toEqual(['third', 'second', 'first']);
});

it.each(['/call edit path=.env old=Hq7zA1 new=Hq7zB2', '/call write {"path": ".pgpass", "content": "Hq7zA1"}'])(
  'does not store %s',
  async (line) => {
    await saveLine(line);
    expect(await loadHistory()).not.toContain(line);
  },
);
