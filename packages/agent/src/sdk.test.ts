import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';

const read = (path) => readFileSync(new URL(`../${path}`, import.meta.url), 'utf8');

// The release tests run the README's copy, and the linter checks this one.
it('the README shows the example', () => {
  expect(read('README.md')).toContain(read('examples/sdk.ts'));
});
