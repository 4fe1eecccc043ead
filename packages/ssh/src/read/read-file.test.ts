import { generateKeyPairSync } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { MAX_RESULT_BYTES, REDACTED, Redactor } from '@bowline/kit';
import { expect, test, vi } from 'vitest';
import { CHUNK_BYTES } from '../sftp/remote-file.ts';
import { readFile } from './read-file.ts';
import { OutOfTime } from './time-limit.ts';

const MEGABYTE = 1024 * 1024;
const LINE = `${'all is well '.repeat(8)}now\n`;
const filler = (megabytes) => LINE.repeat(Math.floor((megabytes * MEGABYTE) / LINE.length));
const linesIn = (text) => text.split('\n').length - 1;

/** Reads bytes in memory as a remote file. The time is up after `budget` bytes. */
function read(
  content,
  { path = '/var/log/app.log', budget = Infinity, signal = new AbortController().signal, ...selection } = {},
) {
  const bytes = Buffer.from(content);
  const file = {
    stats: { size: bytes.length, mtime: 0 },
    readAt: async (position, length) => bytes.subarray(position, position + length),
    async *chunksFrom(start) {
      for (let position = start; position < bytes.length; position += CHUNK_BYTES) {
        budget -= CHUNK_BYTES;
        if (budget < 0) throw new OutOfTime('Time is up.');
        yield bytes.subarray(position, position + CHUNK_BYTES);
      }
    },
  };
  const whole = { offset: 1, room: 7200, ...selection };
  return readFile({ file, name: 'file', paths: [path], selection: whole, redactor: new Redactor(), signal });
}

test('a page, an end or a filter that starts inside a key or a large Secret does not show it', async () => {
  const key = generateKeyPairSync('ec', { namedCurve: 'P-521' }).privateKey.export({ type: 'pkcs8', format: 'pem' });
  const entries = Array.from({ length: 20_000 }, (_, index) => `  entry${index}: /9j/hiddenvalue${index}/////\n`).join(
    '',
  );
  const secrets = [
    { text: key, part: key.split('\n')[2].slice(0, 20) },
    { text: `apiVersion: v1\ndata:\n${entries}kind: Secret\n`, part: 'hiddenvalue19' },
    { text: `kind: Secret\ndata:\n${entries}`, part: 'hiddenvalue19' },
  ];
  for (const { text, part } of secrets) {
    // The second size puts the start of the first window inside the Secret.
    for (const [before, after] of [
      ['', ''],
      [filler(3), filler(0.7)],
    ]) {
      const content = before + text + after;
      const inside = Math.floor(linesIn(text) * 0.96) - 2;
      const page = await read(content, { offset: linesIn(before) + inside, limit: 3 });
      const end = await read(content, { offset: inside - linesIn(text + after), limit: 3 });
      for (const answer of [page, end]) {
        expect(answer).toContain(REDACTED);
        expect(answer).not.toContain(part);
      }
      expect(await read(content, { filter: part })).toMatch(/^\[0 lines match in all/);
    }
  }
});

test('a right guess at a secret gets the same answer as a wrong one', async () => {
  for (const before of ['', filler(2.5)]) {
    const content = `${before}login with password=Xk29vLqp77 failed\n`;
    for (const offset of [1, -5]) {
      for (const more of ['', '|redacted']) {
        const wrong = await read(content, { offset, filter: `password=Zz${more}` });
        expect(await read(content, { offset, filter: `password=Xk${more}` })).toBe(wrong);
      }
    }
    expect(await read(content, { filter: 'login' })).toContain(`password=${REDACTED} failed`);
  }
});

test('a right guess at a secret that a log repeats does not have the whole log masked', async () => {
  const redact = vi.spyOn(Redactor.prototype, 'redact');
  const content = `${LINE.repeat(9)}GET /orders?token=Xk29vLqp77&page=2\n`.repeat(4000);
  expect(await read(content, { filter: 'token=Xk' })).toBe('[0 lines match in all 40000 lines.]');
  expect(redact).toHaveBeenCalledTimes(1);
  redact.mockRestore();
});

test('a large file that is kept for secrets is masked whole, also for its end', async () => {
  const content = `${'# a comment that takes up room\n'.repeat(120_000)}MOTTO=plain-words-here\n`;
  expect(await read(content, { path: '/srv/.env', offset: -1 })).toContain(`120001\tMOTTO=${REDACTED}`);
});

test('says how far it got when the time is up, and claims nothing of the rest', async () => {
  const content = `early error\n${filler(12)}late error\n`;
  const budget = 4 * MEGABYTE;
  expect(await read(content, { filter: 'error', budget })).toMatch(
    /^1\tearly error\n\[INCOMPLETE. Time is up. Only lines 1 to \d+ were searched, and nothing is known of the rest.\]$/,
  );
  expect(await read(content, { offset: 100_000, budget })).toContain('Line 100000 was not reached');
  expect(await read(content, { filter: 'error', offset: -2, budget })).toMatch(
    /^-1\tlate error\n\[INCOMPLETE.* 1 line matches in the last \d+; earlier lines were not searched/,
  );
  expect(await read(content, { filter: 'error', offset: -2 })).toMatch(
    /^1\tearly.*\n\d+\tlate.*\n\[2 lines match in all/,
  );
});

test('gives what a damaged gzip file still holds, and says that it is not all', async () => {
  const packed = gzipSync(Array.from({ length: 5000 }, (_, index) => `line ${index}\n`).join(''));
  const cut = packed.subarray(0, packed.length / 2);
  expect(await read(cut, { filter: 'line 1000' })).toMatch(/^1001\tline 1000\n\[INCOMPLETE. The gzip data is damaged/);
  expect(await read(cut, { offset: -1 })).toMatch(/INCOMPLETE.*Only \d+ lines could be read/);
  expect(await read(cut, { limit: 1 })).toBe('1\tline 0\n[Lines 1 to 1. Go on with offset 2.]');
});

test('following the notes gives each line once, forwards and backwards', async () => {
  const content = Array.from({ length: 300 }, (_, index) => `${index % 3 ? 'ok' : 'bad'} ${LINE}`).join('');
  const numbersIn = (text) => [...text.matchAll(/^(\d+)\t/gm)].map((match) => Number(match[1]));
  const expected = Array.from({ length: 100 }, (_, index) => index * 3 + 1);
  const forwards = [];
  let offset = 1;
  while (offset) {
    const text = await read(content, { offset, filter: 'BAD' });
    forwards.push(...numbersIn(text));
    offset = Number(/Go on with offset (\d+)/.exec(text)?.[1]);
  }
  expect(forwards).toEqual(expected);

  const backwards = [];
  let selection = { offset: -30 };
  while (selection.offset) {
    const text = await read(content, { ...selection, filter: 'BAD' });
    backwards.unshift(...numbersIn(text));
    const [, earlier, limit] = /pass offset (-\d+) and limit (\d+)/.exec(text) ?? [];
    selection = { offset: Number(earlier), limit: Number(limit) };
  }
  expect(backwards).toEqual(expected);
});

test('shows the start of a giant line or the part that matches, and says what it did not search', async () => {
  const long = `${'a b '.repeat(100_000)}needle${' c'.repeat(5000)}\nnext\n`;
  const page = await read(long);
  expect(page).toMatch(/^1\ta b .*The line goes on/);
  expect(Buffer.byteLength(page)).toBeLessThan(MAX_RESULT_BYTES);
  expect(await read(long, { filter: 'needle' })).toMatch(/^1\t….{200}needle c.*…\n/);

  const giant = `\x1b[31m${'a b '.repeat(1.5 * MEGABYTE)}needle\nlast\n`;
  expect(await read(giant, { filter: 'needle' })).toContain('But of 1 line of over 2 MB, only the first 8 KB');
  expect(await read(giant, { offset: 2 })).toBe('2\tlast');
  expect(await read(giant, { offset: -2 })).toMatch(/2\tlast/);
});

test('searches a log across the NULs that a crash left inside a line', async () => {
  const crashed = `half a li${'\0'.repeat(300)}ERROR after the boot\n`;
  for (const before of ['', filler(3)]) {
    expect(await read(before + crashed, { filter: 'error' })).toContain('\thalf a li ERROR after the boot\n');
  }
  expect(await read(`a${'\0'.repeat(30 * MEGABYTE)}b`, { path: 'app.conf' })).toBe('1\ta b');
});

test('says why a search may have missed a line', async () => {
  for (const before of [filler(0.1), filler(3)]) {
    for (const offset of [1, -5]) {
      const answer = await read(`${before}ERROR in a\0b\n`, { filter: 'error', offset });
      expect(answer).toContain('But 1 line with binary data could not be searched.');
    }
  }
  expect(await read('ERROR: timeout\n', { filter: 'error.*timeout' })).toContain('not a regular expression');
});

test('stops unpacking when the time is up, though all of the file has arrived', async () => {
  const timer = new AbortController();
  const reading = read(gzipSync(filler(3)), { offset: -1, signal: timer.signal });
  timer.abort(new OutOfTime('Time is up.'));
  expect(await reading).toBe('[INCOMPLETE. Time is up. The end of the file was not reached.]');
});

test('reads text as people have it, and describes the rest', async () => {
  const utf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');
  for (const bytes of [utf16('é\r\n'), utf16('é\r\n').swap16(), gzipSync(utf16('é')), '\uFEFFé', '\0\0\0é']) {
    expect(await read(bytes)).toBe('1\té');
  }
  expect(await read(utf16(`${filler(6)}é\n`), { offset: -1 })).toMatch(/^-1\té\n/);
  expect(await read(Buffer.from('un café noir', 'latin1'))).toContain('caf\uFFFD noir\n[Bytes that are not UTF-8');
  expect(await read(Buffer.from('no mark', 'utf16le'))).toMatch(/^file is binary data/);
  expect(await read(`${filler(0.1)}p\0w\0\n`, { offset: -1 })).toContain('\t[binary data]');
  expect(await read('')).toBe('[The file has no lines.]');
  await expect(read('one\n', { offset: 3 })).rejects.toThrow('file ends at line 1.');
});
