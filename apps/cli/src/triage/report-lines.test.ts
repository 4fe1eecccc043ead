import { expect, it } from 'vitest';
import { finding } from '../testing/reports.ts';
import { wrapLine } from './lines.ts';
import { detailLines } from './report-lines.ts';

const rowsOf = (lines, columns) => lines.flatMap((line) => wrapLine(line, columns));

it("draws a finding's metric, and names its alerts", () => {
  const series = {
    name: 'memory',
    unit: 'bytes',
    times: [0, 60_000, 120_000],
    values: [1024, 2048, 4096],
    limit: 8192,
  };
  const alerts = [{ name: 'MemoryHigh', severity: 'page', summary: 'It is high.' }];
  expect(rowsOf(detailLines(finding('web', { series, alerts })), 80).slice(1)).toEqual([
    '   metric    ▁▃█ memory over 2m: 1 KB to 4 KB, of 8 KB',
    '   alert     MemoryHigh (page): It is high.',
  ]);
});

it('wraps at words under the text, but never a command or JSON', () => {
  const broken = finding('web', {
    cause: 'its container is in a crash loop',
    evidence: ['log: {"level": "fatal", "msg": "no such host"}'],
    next: 'Then `helm rollback web 3 -n shop` goes back',
  });
  const runbook = { title: 'Web', text: '```\nkubectl -n shop get pods -o wide\n```' };
  expect(rowsOf(detailLines(broken, runbook), 32)).toEqual([
    '   cause     its container is in',
    '             a crash loop',
    '   evidence  log:',
    '             {"level": "fatal", "msg": "no such host"}',
    '   runbook   Web',
    '             ```',
    '             kubectl -n shop get pods -o wide',
    '             ```',
    '   next      Then',
    '             `helm rollback web 3 -n shop`',
    '             goes back',
  ]);
});
