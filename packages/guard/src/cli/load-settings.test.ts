import { schemaParts } from '@bowline/kit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { guardSection } from '../config.ts';
import { DEFAULTS } from '../settings.ts';
import { isPlainlyValid } from './load-settings.ts';

test('the quick check accepts just what the schema does, with the same result', () => {
  const schema = guardSection.schema(schemaParts('/', {}));
  const key = fc.constantFrom(...Object.keys(schema.shape), 'other', 'constructor');
  const value = fc.oneof(fc.boolean(), fc.array(fc.string(), { maxLength: 2 }), fc.jsonValue({ maxDepth: 1 }));
  fc.assert(
    fc.property(fc.oneof(fc.dictionary(key, value, { maxKeys: 2 }), value), (section) => {
      expect(isPlainlyValid(section) ? Object.assign({}, DEFAULTS, section) : undefined).toEqual(
        schema.safeParse(section).data,
      );
    }),
    { seed: 7, numRuns: 1000 },
  );
});
