import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { z } from 'zod';
import { connectInProcess } from '../testing/index.ts';
import { notesServer } from '../testing/notes-server.ts';
import { inputSchemaOf } from './listing.ts';
import { documentText, normalizeArguments, normalizeTypes } from './normalize.ts';

const SEEDED = { seed: 20_260_728, numRuns: 500 };

const input = {
  content: z.string(),
  name: z.string().optional(),
  view: z.enum(['table', 'yaml']).optional(),
  replicas: z.int().min(0).optional(),
  limit: z.int().min(1).optional(),
  ratio: z.number().positive().optional(),
  wait: z.boolean().default(true),
  fields: z.array(z.string()).optional(),
  verbs: z.array(z.string()).default(['get']),
  values: z.looseObject({}).optional(),
  patch: documentText.optional(),
  owner: z.string().nullable().optional(),
};
const schema = inputSchemaOf(input);
const normalize = (args) => normalizeArguments(schema, args);

it.each([
  [{ name: null, view: '', replicas: '', limit: 0, ratio: 0, wait: null, fields: [], values: {}, patch: {} }, {}],
  [{ name: false, view: 0, replicas: 'null', limit: '0', fields: '[]', patch: [] }, {}],
  [
    { replicas: '5', ratio: '0.5', wait: 'False', fields: '["a"]', values: '{"a": null}' },
    { replicas: 5, ratio: 0.5, wait: false, fields: ['a'], values: { a: null } },
  ],
  [{ patch: { spec: { paused: null } } }, { patch: '{"spec":{"paused":null}}' }],
  [{ patch: [{ op: 'remove', path: '/a' }] }, { patch: '[{"op":"remove","path":"/a"}]' }],
])('reads %j', (given, meant) => {
  expect(normalize(given)).toEqual(meant);
});

it.each([
  ['what is empty and means something', { content: '', replicas: 0, wait: false, verbs: [], owner: null }],
  ['what is inside an argument', { values: { a: '', b: null, c: '5' }, fields: [''] }],
  ['a text that looks like something else', { content: '5', name: 'null', patch: '{}' }],
  ['what has no one reading', { content: null, name: { a: 1 }, replicas: '5 pods', limit: '1.5', wait: 0 }],
  ['more of that', { content: 1, replicas: '0x10', ratio: '1e999', wait: 'no', fields: 'ls -l', values: '[1]' }],
  ['an integer that JSON may have rounded', { patch: { spec: { size: 2 ** 60 } }, limit: '9007199254740993' }],
  ['JSON that nests too deeply', { fields: '['.repeat(50_000) + ']'.repeat(50_000) }],
  ['unknown arguments', JSON.parse('{"dry_run": null, "constructor": "", "__proto__": null}')],
])('leaves alone %s', (_, given) => {
  expect(Object.entries(normalize(given))).toEqual(Object.entries(given));
});

it('mends only wrong types for somebody else’s tool', () => {
  const empty = { name: '', limit: 0, fields: [], values: {}, owner: null };
  const given = { ...empty, view: null, ratio: '', replicas: '3', wait: 'true' };
  expect(normalizeTypes(schema, given)).toEqual({ ...empty, replicas: 3, wait: true });
});

describe('for any call', () => {
  const word = fc.string({ minLength: 1 });
  const document = fc.dictionary(fc.constantFrom('a', 'b'), fc.constantFrom(null, '', 0, '5', false), {
    minKeys: 1,
    noNullPrototype: true,
  });
  const leftOut = (...fillers) => fc.constantFrom(undefined, null, '', ...fillers).map((sent) => ({ sent }));
  const plain = (values) => values.map((meant) => ({ meant, sent: meant }));
  const quoted = (values) => values.map((meant) => ({ meant, sent: JSON.stringify(meant) }));
  const anyhow = (values, ...fillers) => fc.oneof(plain(values), quoted(values), leftOut(...fillers));
  const asObject = document.map((sent) => ({ sent, meant: JSON.stringify(sent) }));
  const spellings = fc.record({
    content: plain(fc.string()),
    name: fc.oneof(plain(word), leftOut(0, false)),
    view: fc.oneof(plain(fc.constantFrom('table', 'yaml')), leftOut()),
    replicas: anyhow(fc.nat(3)),
    limit: anyhow(fc.integer({ min: 1 }), 0, '0'),
    wait: anyhow(fc.boolean()),
    fields: anyhow(fc.array(fc.string(), { minLength: 1 }), []),
    values: anyhow(document, {}),
    patch: fc.oneof(plain(word), asObject, leftOut({}, [])),
  });
  const side = (call, which) => {
    const entries = Object.entries(call).map(([name, spelling]) => [name, spelling[which]]);
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  };

  it('finds what was meant, however it was spelt', () => {
    const property = fc.property(spellings, (call) => {
      expect(normalize(side(call, 'sent'))).toEqual(side(call, 'meant'));
    });
    fc.assert(property, SEEDED);
  });

  it('changes nothing the second time, adds nothing, and drops nothing that is required or unknown', () => {
    const names = fc.constantFrom(...Object.keys(input), 'dry_run');
    const values = fc.oneof(fc.jsonValue(), fc.json(), fc.constantFrom('', '""', '0', 'null', '[]', '{}', 0, false));
    const property = fc.property(fc.dictionary(names, values), (given) => {
      const before = JSON.stringify(given);
      const once = normalize(given);
      expect(normalize(once)).toEqual(once);
      expect(Object.keys(given)).toEqual(expect.arrayContaining(Object.keys(once)));
      expect([once.content, once.dry_run]).toEqual([given.content, given.dry_run]);
      expect(JSON.stringify(given)).toBe(before);
    });
    fc.assert(property, SEEDED);
  });
});

it('serves a tool that does nothing about it, and still refuses what is wrong', async () => {
  const run = (args) => JSON.stringify(args);
  const save = { name: 'save', effect: 'write', description: 'For these tests.', input, run };
  const client = await connectInProcess(notesServer({ tools: [save] }), {});
  onTestFinished(() => client.close());

  const ran = await client.text('save', { content: '', name: null, replicas: '0', limit: 0, wait: 'false' });
  expect(JSON.parse(ran)).toEqual({ content: '', replicas: 0, wait: false, verbs: ['get'] });
  expect(await client.error('save', { content: '', dry_run: null })).toContain('unknown argument "dry_run"');
  expect(await client.error('save', { content: null })).toContain('content: ');
  const escapedMark = String.raw`{"a": "\u005bbowline:redacted]"}`;
  expect(await client.error('save', { content: '', values: escapedMark })).toContain('stands for a hidden value');
});
