import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Spellings } from './spellings.ts';

it('narrows many spellings to a few, longest first, and misses none', () => {
  const all = Array.from({ length: 1000 }, (_, at) => `${'shared-'.repeat(1 + (at % 3))}${at}`);
  const spellings = new Spellings(all);
  const parts = fc.array(fc.oneof(fc.constantFrom(...all), fc.string()), { maxLength: 5 });
  const check = (words) => {
    const text = words.join('');
    const found = spellings.candidatesIn(text);
    expect(found).toEqual(expect.arrayContaining(all.filter((spelling) => text.includes(spelling))));
    expect(found).toEqual(found.toSorted((a, b) => b.length - a.length));
    expect(found.length).toBeLessThan(100);
  };
  fc.assert(fc.property(parts, check), { seed: 1 });
});
