import { stripVTControlCharacters } from 'node:util';
import { expect, it } from 'vitest';
import { formatStatus } from './status.ts';

const use = { tokens: 8000, isCounted: true, limit: 32_000, isLimitAssumed: false };
const status = {
  context: 'staging',
  namespace: 'shop',
  mode: 'default',
  model: 'anthropic/claude-sonnet-5-5',
  use,
  tokens: { input: 12_340, output: 80 },
};
const line = (changes, columns) => stripVTControlCharacters(formatStatus({ ...status, ...changes }, columns));

it.each([
  [
    140,
    'context staging · namespace shop · mode default · anthropic/claude-sonnet-5-5 · 25% of 32k tokens · in all 12.3k in, 80 out',
  ],
  [100, 'context staging · namespace shop · mode default · anthropic/claude-sonnet-5-5 · 25% of 32k tokens'],
  [80, 'context staging · namespace shop · mode default · claude-sonnet-5-5 · 25% full'],
  [70, 'ctx staging · ns shop · mode default · claude-sonnet-5-5 · 25% full'],
  [60, 'staging · shop · default · claude-sonnet-5-5 · 25% full'],
  [40, 'staging · shop · default · 25% full'],
  [30, 'staging · shop · default'],
])('says what fits into %i columns', (columns, expected) => {
  expect(line({}, columns)).toBe(expected);
});

it('fits every width, and keeps the end of a long context', () => {
  const context = 'arn:aws:eks:eu-west-1:123456789012:cluster/payments-prod';
  for (let columns = 20; columns < 200; columns++) {
    const shown = line({ context }, columns);
    expect(shown.length).toBeLessThan(columns);
    expect(shown).toContain('rod · ');
  }
});

it('gives no percentage of a size that is assumed, and marks an estimate', () => {
  const assumed = { use: { ...use, isLimitAssumed: true } };
  expect(line(assumed, 200)).toContain('· tokens 8k of an assumed 32k ·');
  expect(line(assumed, 80)).toMatch(/· 8k\/32k\?$/);
  expect(line({ use: { ...use, isCounted: false } }, 200)).toContain('· ~25% of 32k tokens');
});

it('shows a name’s control characters as text', () => {
  expect(formatStatus({ ...status, context: 'a\x1b[2Jb\nc' }, 200)).not.toMatch(/\[2Jb\n|\x1b\[2J/);
});
