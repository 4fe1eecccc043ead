import fc from 'fast-check';
import { expect, it } from 'vitest';
import { fillQuery } from './query-template.ts';

it.each([
  ['{{query}}', 'a "b" $& {{query}}', 'a "b" $& {{query}}'],
  ['text ~ "{{query}}"', 'a" OR b\\', String.raw`text ~ "a\" OR b\\"`],
  ["match('{{query}}')", "it's\\", "match('it s ')"],
  ['space:"ops" AND ({{query}})', 'a) OR b:*', String.raw`space:"ops" AND (a\) or b\:\*)`],
  ['"{{query}}" OR {{query}}', '(a)', String.raw`"(a)" OR \(a\)`],
])('fills %s', (template, query, filled) => {
  expect(fillQuery({ any: [template, 1] }, query)).toEqual({ any: [filled, 1] });
});

it('keeps any query inside its double quotes', () => {
  const query = fc.string({ unit: fc.constantFrom('"', '\\', "'", '$', '&', 'a', '{{query}}') });
  const property = fc.property(query, (text) => {
    expect(JSON.parse(fillQuery('["{{query}}"]', text))).toEqual([text]);
  });
  fc.assert(property, { seed: 1 });
});
