import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { Redactor } from '../redaction/redactor.ts';
import { formatOutput, OutputBuffer } from './output-buffer.ts';

const secret = { apiVersion: 'v1', data: { url: 'PLANTED' }, kind: 'Secret' };
const applied = { ...secret, metadata: { annotations: { 'last-applied-configuration': JSON.stringify(secret) } } };

it.each([
  ['YAML', 'apiVersion: v1\ndata:\n  url: PLANTED\nkind: Secret\n'],
  ['YAML whose kind is cut out', `data:\n  url: PLANTED\n${'a: b\n'.repeat(999)}kind: Secret\n${'c: d\n'.repeat(999)}`],
  ['JSON', JSON.stringify(applied, null, 4)],
  ['YAML in JSON', JSON.stringify({ url: 'a', manifest: 'kind: Secret\ndata:\n  url: PLANTED' })],
  [
    'a variable in JSON',
    JSON.stringify({
      env: [
        { name: 'url', value: 'a' },
        { name: 'DB_PASSWORD', value: 'PLANTED' },
      ],
    }),
  ],
  ['a block', 'url: a\npassword: |\n  PLANTED\n'],
])('a command’s output is masked by place: %s', (_, printed) => {
  const stdout = new OutputBuffer();
  stdout.write(Buffer.from(printed));
  const text = formatOutput('Exit status 0.', { stdout }, new Redactor(), 2000);
  expect(text).not.toContain('PLANTED');
  expect(text).toContain('url');
});

function shown(...chunks: Buffer[]): string {
  const output = new OutputBuffer();
  for (const chunk of chunks) output.write(chunk);
  return output.text(new Redactor(), 2000);
}

it.each([
  ['compressed data', gzipSync(Array.from({ length: 3000 }, (_, index) => index * index).join())],
  ['zeros', Buffer.alloc(5_000_000)],
  ['UTF-16, in which no secret would be found', Buffer.from('DB_PASSWORD=Zx9-made-up', 'utf16le')],
])('describes %s', (_, bytes) => {
  expect(shown(bytes)).toMatch(/^\[[\w. ]+ of binary data, not shown[^\n]*\]$/);
});

it('says that text in another encoding is not UTF-8, and shows the rest of it', () => {
  expect(shown(Buffer.from('déjà vu\n', 'latin1'))).toMatch(/^\[This is not UTF-8.*\]\nd\uFFFDj\uFFFD vu\n$/);
});

it('takes names between NULs, colours, and characters that a chunk or the cut has split for text', () => {
  expect(shown(Buffer.from('nginx\0-c\0/etc/nginx.conf\0'))).toMatch(/NUL.*\nnginx\n-c\n\/etc\/nginx.conf\n$/);
  expect(shown(Buffer.from('\x1b[1ma\x1b[m\r\n'))).toBe('\x1b[1ma\x1b[m\r\n');
  expect(shown(Buffer.from([0xc3]), Buffer.from([0xa9]))).toBe('é');
  expect(shown(Buffer.from('€€€ €€\n'.repeat(300_001)))).toMatch(/^€€€ €€\n/);
});

it.each([
  'server\0--password\0Zx9madeupPw41\0--verbose\0',
  'mysql\0--user=root\0-pZx9madeupPw41\0--verbose\0',
  'HOME=/root\0DB_PASSWORD=Zx9madeupPw41\0LEVEL=verbose\0',
  `${'a line\n'.repeat(30)}${Buffer.from('password=Zx9madeupPw41', 'utf16le').toString()} verbose`,
])('masks a secret among NULs, and nothing after it: %j', (output) => {
  const text = shown(Buffer.from(output));
  expect(text.replaceAll(/\s/g, '')).not.toContain('madeup');
  expect(text).toContain('verbose');
});
