import { expect, it } from 'vitest';
import { openAgent, spy } from '../testing/agent.ts';
import { portableName, portableSchema } from './portable.ts';

it('gives names that providers accept, and keeps long ones apart', () => {
  const names = ['wiki.page/get', '1st', `${'x'.repeat(80)}a`, `${'x'.repeat(80)}b`].map(portableName);
  for (const name of names) expect(name).toMatch(/^[A-Za-z_][\w-]{0,63}$/);
  expect(new Set(names).size).toBe(4);
});

it('resolves references, cycles, nullable types and a union at the top', () => {
  const node = { type: 'object', properties: { next: { $ref: '#/$defs/node' } } };
  const schema = {
    $defs: { node },
    anyOf: [
      { type: 'object', properties: { root: { $ref: '#/$defs/node' } }, required: ['root'] },
      { type: 'object', properties: { size: { type: ['integer', 'null'], exclusiveMinimum: 0 } } },
    ],
  };
  expect(portableSchema(schema)).toMatchObject({
    type: 'object',
    properties: { root: { properties: { next: { type: 'object' } } }, size: { type: 'integer' } },
  });
  expect(JSON.stringify(portableSchema(schema))).not.toMatch(/\$|anyOf|exclusive|null|required/);
});

it('leaves out the one tool that cannot be adapted, and binds an adapted one by its own name too', async () => {
  const odd = { ...spy('odd', 'read'), input: { 'a b': spy('', 'read').input.text } };
  const { agent, warnings } = await openAgent({ tools: [odd, spy('a.b', 'read')], permissions: { deny: ['a.b'] } });
  expect((await agent.tools()).map(({ name }) => name)).toEqual(['a_b', 'todo']);
  expect(warnings).toEqual([expect.stringContaining('"odd" is left out')]);
  expect((await agent.call('a_b')).failure).toBe('refused');
});
