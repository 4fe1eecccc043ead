import fc from 'fast-check';
import { dump } from 'js-yaml';
import { expect, it } from 'vitest';
import { Secrets } from './secrets.ts';

const secrets = new Secrets();
const secret = (stringData) => ({ apiVersion: 'v1', stringData, kind: 'Secret', metadata: { name: 'db' } });
const configMap = { kind: 'ConfigMap', data: { colour: 'visible' } };
const eachLine = (text, margin) => text.replace(/^/gm, margin);

const SPELLINGS = {
  yaml: (object) => dump(object),
  'narrow yaml': (object) => dump(object, { lineWidth: 20, indent: 4 }),
  'flow data': (object) => dump(object, { flowLevel: 1 }),
  flow: (object) => dump(object, { flowLevel: 0 }),
  'CRLF and a BOM': (object) => `\ufeff${dump(object).replaceAll('\n', '\r\n')}`,
  documents: (object) => `${dump(configMap)}--- # next\n${dump(object)}`,
  list: (object) => dump({ kind: 'List', items: [configMap, object] }),
  json: (object) => JSON.stringify(object),
  'json in prose': (object) => `Here:\n${JSON.stringify(object, null, 2)}\nApply it.`,
  'yaml in json': (object) => JSON.stringify({ manifest: dump(object) }),
  'json in a quoted string': (object) => `note: ${JSON.stringify(JSON.stringify(object))}`,
  diff: (object) => `--- a\n+++ b\n${eachLine(dump(object), '+')}`,
};

it.each(Object.entries(SPELLINGS))('no value of a Secret gets through as %s', (_, spell) => {
  const piece = fc.constantFrom('PLANTED', 'PLANTED', ' ', '\n', ': ', '#', '- ', '"', "'", '\\', '}', ',', '{ ', '",');
  const value = fc.array(piece, { maxLength: 8 }).map((pieces) => `${pieces.join('')}PLANTED`);
  const property = fc.property(value, value, (first, second) => {
    expect(secrets.redact(spell(secret({ first, 'second.conf': second })))).not.toContain('PLANTED');
  });
  fc.assert(property, { seed: 3, numRuns: 300 });
});

it.each([
  "printf 'kind: Secret\\ndata:\\n  url: PLANTED\\n' | kubectl apply -f -",
  `kubectl create secret generic db --from-literal=url=PLANTED --from-literal 'a=b PLANTED' --from-literal=c="d PLANTED"`,
  'Apply this: kind: Secret\ndata:\n  url: PLANTED',
  'env:\n- name: DB_PASSWORD\n  value: PLANTED',
  'kind: "Secret" # ours\ndata: # base64\n\n  url: PLANTED\n',
])('masks %j', (text) => {
  expect(secrets.redact(text)).not.toContain('PLANTED');
});

it.each([
  { kind: 'secrets', name: 'db', patch: '[{"op":"add","path":"/data/url","value":"PLANTED"}]' },
  { tool_name: 'k8s_apply', arguments: JSON.stringify({ kind: 'Secret', patch: 'data:\n  url: PLANTED' }) },
  { object: secret({ url: 'PLANTED' }) },
])('masks the arguments %j', (args) => {
  expect(JSON.stringify(secrets.redactArguments(args))).not.toContain('PLANTED');
});

it('keeps the keys, the other objects and the validity of JSON', () => {
  const masked = secret({ url: '[bowline:redacted]' });
  expect(JSON.parse(secrets.redact(JSON.stringify(secret({ url: 'x' }))))).toEqual(masked);
  for (const spell of [SPELLINGS.documents, SPELLINGS.list])
    expect(secrets.redact(spell(secret({ url: 'x1' })))).toBe(
      spell(secret({ url: 'x1' })).replace('x1', masked.stringData.url),
    );
});

it.each([
  'kind: Secret\ndata:\n  {{- if .Values.url }}\n  url: {{ .Values.url | b64enc }}\n  {{- end }}\n',
  "kind: Secret\ndata:\n  url: '[bowline:redacted] 12 bytes'\n",
  'kind: ConfigMap\ndata:\n  colour: blue\nmetadata:\n  ownerReferences:\n    - kind: Secret\n',
])('leaves %j as it is', (text) => {
  expect(secrets.redact(text)).toBe(text);
});
