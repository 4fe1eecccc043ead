import { expect, it } from 'vitest';
import { Redactor } from '../redaction/redactor.ts';
import { byteLength } from '../text/bounded.ts';
import { formatPatterns } from './format-patterns.ts';
import { mergePatterns } from './merge.ts';
import { summarizeLogText } from './summarize.ts';

const START = Date.parse('2025-01-31T09:00:00Z');
const HOUR = 3600;
const many = (count, item) => Array.from({ length: count }, (_, index) => item(index));
const at = (seconds, text) => `${new Date(START + seconds * 1000).toISOString()} ${text}`;
const word = (number) => `x${number}`.replace(/\d/g, (digit) => 'ghijklmnop'[digit]);

function format(logs, secrets = []) {
  const summaries = logs.map((lines) => summarizeLogText(lines.join('\n'), new Redactor(secrets)));
  const patterns = mergePatterns(summaries.map(({ patterns }, index) => [`pod-${index}`, patterns]));
  return formatPatterns(patterns, { logs: logs.length, start: START, end: START + HOUR * 1000 }, 7000).join('\n');
}

it.each([
  ['steady', (index) => index * 36],
  ['rising', (index) => HOUR * Math.sqrt(index / 99)],
  ['falling', (index) => HOUR * (index / 99) ** 2],
  ['new', (index) => HOUR - 100 + index],
  ['stopped', (index) => index],
  ['one burst', () => 60],
])('tells the trend %s', (trend, secondsOf) => {
  const [facts] = format([many(100, (index) => at(secondsOf(index), 'ERROR lost'))]).split('\n');
  expect(facts).toMatch(new RegExp(`^error ×100, .*, ${trend}$`));
});

it('keeps the first errors and the odd one among more errors than fit, and counts the rest', () => {
  const logs = many(20, (pod) => many(90, (index) => at(10 + index, `ERROR ${word(pod * 90 + index)} lost`)));
  const first = ['redis link dropped', 'auth gave up', 'users has no auth'];
  logs[7].unshift(...first.map((text, index) => at(index, `ERROR ${text}`)));
  logs[13].push(at(200, 'ERROR disk quota exceeded'));
  const answer = format(logs);
  for (const text of [...first, 'disk quota exceeded']) expect(answer).toContain(text);
  const shown = answer.match(/^error ×1,/gm).length;
  expect(answer).toContain(`No room for ${1804 - shown} more patterns`);
  expect(byteLength(answer)).toBeLessThanOrEqual(7000);
});

it('makes one pattern of lines that differ only in a secret', () => {
  const secrets = ['plumorchard', 'harbourkettle'];
  expect(format([secrets.map((secret) => at(1, `using ${secret}`))], secrets)).toMatch(
    /^info ×2, .*\n {2}<\*> using \[bowline:redacted\]\n.*$/,
  );
});
