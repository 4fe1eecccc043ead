import { expect, it } from 'vitest';
import { parsePairs } from '../commands/call-arguments.ts';
import { hasSecretArgument } from './secret-arguments.ts';
import { wordsOf } from './words.ts';

const schema = {
  properties: {
    name: { type: 'string' },
    patch: { type: 'string', contentMediaType: 'application/json' },
    replicas: { type: 'integer' },
    wait: { type: 'boolean' },
    fields: { type: 'array', items: { type: 'string' } },
    labels: { type: 'object' },
    command: { anyOf: [{ type: 'string' }, { type: 'array' }] },
    port: { type: ['integer', 'null'] },
    anything: {},
  },
};
const parse = (line) => parsePairs(wordsOf(line), schema);

it.each([
  ['name=123 replicas=3 wait=false', { name: '123', replicas: 3, wait: false }],
  ['name="two words"  command=\'echo "a b"\'', { name: 'two words', command: 'echo "a b"' }],
  [String.raw`name="a \"b\" \d \\"`, { name: 'a "b" \\d \\' }],
  ["name=don't command=app=web", { name: "don't", command: 'app=web' }],
  ['name= command=""', { name: '', command: '' }],
  ['patch={"a": {"b": "} x"}} replicas=0', { patch: '{"a": {"b": "} x"}}', replicas: 0 }],
  ['labels={"a": "b c"} fields=["a", "b"]', { labels: { a: 'b c' }, fields: ['a', 'b'] }],
  ['labels=\'{"a": 1}\' fields=spec.x', { labels: { a: 1 }, fields: ['spec.x'] }],
  ['command=["ls", "-l"] name=[error replicas=1', { command: ['ls', '-l'], name: '[error', replicas: 1 }],
  ['command=7 port=null anything=7 unknown=7', { command: '7', port: null, anything: 7, unknown: '7' }],
])('reads %s', (line, expected) => {
  expect(parse(line)).toEqual(expected);
});

it.each([
  ['replicas=hunter2', 'replicas takes a whole number.'],
  ['replicas=', 'replicas takes a whole number.'],
  ['wait=hunter2', 'wait takes true or false.'],
  ['labels={"a":"hunter2"', 'labels takes a JSON object'],
  ['name=a hunter2', 'Argument 2 has no key.'],
  ['name=a name=hunter2', 'name is given twice.'],
  ['name="hunter2', 'A quote is not closed.'],
  ['name="a"hunter2"', 'goes on after its closing quote'],
])('refuses %s, and quotes no value', (line, message) => {
  expect(() => parse(line)).toThrow(message);
  expect(() => parse(line)).not.toThrow('hunter2');
});

it.each([
  ['todo {"a": "b  c=d"}', ['todo', '{"a": "b  c=d"}']],
  ['todo --json \'{"a": "it\'s"}\'', ['todo', '--json', '{"a": "it\'s"}']],
  ['todo{"a":1}', ['todo', '{"a":1}']],
  ['"my context" -n x', ['my context', '-n', 'x']],
])('splits %s', (line, words) => {
  expect(wordsOf(line)).toEqual(words);
});

it.each([
  ['/call db password="two words"', true],
  ['/call k8s_login server=https://a token=hunter2', true],
  [String.raw`/policy db env="{\"DB_PASSWORD\": \"hunter2\"}"`, true],
  ['/call db password="never closed', true],
  ['/call k8s_get kind=pods selector=app=web', false],
  ['/compact keep "replicas=3', false],
])('judges whether %s may hold a secret', (line, expected) => {
  expect(hasSecretArgument(line)).toBe(expected);
});
