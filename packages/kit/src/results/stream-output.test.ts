import { generateKeyPairSync } from 'node:crypto';
import { afterEach, expect, it, vi } from 'vitest';
import { readCorpus, sampleOf } from '../redaction/corpus/corpus.ts';
import { REDACTED } from '../redaction/mark.ts';
import { Redactor } from '../redaction/redactor.ts';
import { OutputBuffer } from './output-buffer.ts';
import { streamOutput } from './stream-output.ts';

afterEach(() => vi.useRealTimers());

/** All that would be shown of a text that arrives in pieces of this size, if it were looked at after each. */
function everShown(text, pieceSize, redactor = new Redactor()) {
  const buffer = new OutputBuffer();
  const bytes = Buffer.from(text);
  const shown = new Set();
  for (let at = 0; at < bytes.length; at += pieceSize) {
    buffer.write(bytes.subarray(at, at + pieceSize));
    for (const line of buffer.lastLines(redactor, 5)) shown.add(line);
  }
  return [...shown].join('\n');
}

it.each([
  ['as it is', (line) => line],
  ['as grep shows it', (line, index) => `conf/app.txt:${index + 1}:${line}`],
  ['from a terminal', (line) => `${line}\r`],
])('shows no secret of the corpus, whichever line is the last so far: %s', (_, show) => {
  const redactor = new Redactor();
  const leaked = [];
  for (const [format, marked] of [...readCorpus('first-half.txt'), ...readCorpus('second-half.txt')]) {
    const { text, labels } = sampleOf(format, marked.split('\n').map(show).join('\n'));
    const secrets = labels.filter(({ isSecret }) => isSecret);
    for (const { index } of text.matchAll(/\n/g)) {
      const shown = redactor.redactUnfinished(text.slice(0, index + 1), 0);
      const arrived = secrets.filter(({ start }) => start < index);
      const parts = arrived.flatMap(({ start, end }) => text.slice(start, Math.min(end, index)).split('\n'));
      const isLeaked = (part) => shown.includes(part.trim()) && !redactor.redact(text).includes(part.trim());
      leaked.push(...parts.filter(isLeaked).map((part) => `${format}: ${part}`));
    }
  }
  expect([...new Set(leaked)]).toEqual([]);
});

it.each([
  ['a name', 'password=hunter2hunter2\n'],
  ['a later kind', 'data:\n  blob: hunter2\n  more: |\n    hunter2\nkind: Secret\n'],
  ['a later kind, in JSON', '{\n  "data": {\n    "blob": "hunter2"\n  },\n  "kind": "Secret"\n}\n'],
  ['a later name', '- value: hunter2\n  name: DB_PASSWORD\n'],
  ['a later flag', '{\n  "db": {\n    "value": "hunter2",\n    "sensitive": true\n  }\n}\n'],
  ['a kind far above', `kind: Secret\nstringData:\n${'  a: b\n'.repeat(9)}  z: hunter2\n`],
  ['being known', 'first hunter2 line\nsecond line of it\n'],
])('shows no part of what is secret by %s', (_, text) => {
  const redactor = new Redactor(['hunter2 line\nsecond line of it']);
  expect(redactor.redact(text)).not.toContain('hun');
  const shown = everShown(text, 1, redactor);
  expect(shown).toContain(REDACTED);
  expect(shown).not.toContain('hun');
});

it('shows no line of a private key, with or without its first line', () => {
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-384' });
  const key = String(privateKey.export({ type: 'pkcs8', format: 'pem' }));
  const body = key.split('\n').slice(1, -2);
  for (const text of [key, key.slice(key.indexOf('\n') + 1)]) {
    const shown = everShown(`before\n${text}after\n`, 7);
    expect(body.filter((line) => shown.includes(line))).toEqual([]);
    expect(shown).toMatch(/^before\n[^]*\nafter$/);
  }
});

it('leaves ordinary output as it is, and shows nothing of binary output', () => {
  const log = `compiling /usr/src/packages/application/source/main\nsha256:${'ab12'.repeat(16)}\n{"data":{"n":1}}\ncafé`;
  expect(everShown(`${log}\n`, 1)).toBe(log);
  expect(everShown('a\0b\n', 9)).toBe('');
});

it('reports at most four times a second, only news, and nothing after the end', async () => {
  vi.useFakeTimers();
  const [stdout, stderr] = [new OutputBuffer(), new OutputBuffer()];
  const progress = vi.fn();
  const running = new Promise((resolve) => setTimeout(resolve, 3000));
  const streaming = streamOutput(running, [stdout, stderr], { redactor: new Redactor(), progress });
  for (let line = 0; line < 100; line++) {
    stdout.write(Buffer.from(`${line}\n`));
    await vi.advanceTimersByTimeAsync(10);
  }
  expect(progress).toHaveBeenCalledTimes(4);
  stderr.write(Buffer.from('oops\n'));
  await vi.advanceTimersByTimeAsync(2000);
  await streaming;
  expect(progress).toHaveBeenCalledTimes(5);
  expect(progress).toHaveBeenLastCalledWith('295 bytes of output\n96\n97\n98\n99\noops');
  expect(vi.getTimerCount()).toBe(0);
});

it('reports only the size of a flood, and its last lines once it is over', async () => {
  vi.useFakeTimers();
  const stdout = new OutputBuffer();
  const progress = vi.fn();
  const running = new Promise((resolve) => setTimeout(resolve, 2000));
  const streaming = streamOutput(running, [stdout], { redactor: new Redactor(), progress });
  stdout.write(Buffer.from(`${'a line of a log\n'.repeat(400_000)}1\n2\n3\n4\n5\n`));
  await vi.advanceTimersByTimeAsync(2000);
  await streaming;
  expect(progress.mock.calls).toEqual([['6.1 MB of output'], ['6.1 MB of output\n1\n2\n3\n4\n5']]);
});
