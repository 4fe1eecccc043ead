import fc from 'fast-check';
import MiniSearch from 'minisearch';
import { expect, it } from 'vitest';
import { Bm25Index } from './bm25.ts';

const word = fc.constantFrom('a', 'b', 'c', 'd', 'e', 'f', 'g', 'h');
// MiniSearch takes a field's length to be its number of different terms, so the two agree only where none repeats.
const field = fc.uniqueArray(word, { minLength: 1, maxLength: 5 });

it('scores as MiniSearch scores what is left, after any additions and removals', () => {
  const steps = fc.array(fc.oneof(fc.tuple(field, field), fc.nat()), { maxLength: 60, size: 'max' });
  const property = fc.property(steps, field, fc.integer({ min: 1, max: 20 }), (changes, query, most) => {
    const index = new Bm25Index([2, 1]);
    const left = [];
    changes.forEach((change, id) => {
      if (Array.isArray(change)) left.push({ id, topic: change[0], text: change[1], slot: index.add(id, change) });
      else if (left.length > 0) index.remove(left.splice(change % left.length, 1)[0].slot);
    });
    const reference = new MiniSearch({ fields: ['topic', 'text'] });
    reference.addAll(left);
    const expected = reference.search(query.join(' '), { boost: { topic: 2 } });

    const found = index.search(query, most);
    expect(index.size).toBe(left.length);
    expect(found.map(({ score }) => score)).toEqual(expected.slice(0, most).map(({ score }) => expect.closeTo(score)));
    for (const { item, score } of found) expect(score).toBeCloseTo(expected.find(({ id }) => id === item).score);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

it('ranks a repeated term higher, and credits no neighbour with it however often it comes', () => {
  const index = new Bm25Index([1]);
  for (const count of [1, 200, 0, 2])
    index.add(count, [Array.from({ length: 200 }, (_, n) => (n < count ? 'a' : 'b'))]);
  expect(index.search(['a'], 5).map(({ item }) => item)).toEqual([200, 2, 1]);
});

it('does not grow under endless edits', () => {
  const index = new Bm25Index([1]);
  for (let edit = 0; edit < 1000; edit++) index.remove(index.add('edited', [[`word${edit}`]]));
  expect([index.add('last', [['word']]), index.distinctTerms]).toEqual([0, 1]);
});
