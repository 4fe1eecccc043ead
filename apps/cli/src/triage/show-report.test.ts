import { expect, it } from 'vitest';
import { showFinding } from './show-report.ts';

it("draws a finding's metric, and names its alerts", () => {
  const series = {
    name: 'memory',
    unit: 'bytes',
    times: [0, 60_000, 120_000],
    values: [1024, 2048, 4096],
    limit: 8192,
  };
  const alerts = [{ name: 'MemoryHigh', severity: 'page', summary: 'It is high.' }];
  const object = { kind: 'Pod', name: 'web' };
  const lines = [];
  const finding = {
    severity: 'warning',
    object,
    cause: 'it grows',
    affected: [],
    evidence: [],
    fixes: [],
    series,
    alerts,
  };
  showFinding(finding, 1, undefined, (line) => lines.push(line));
  expect(lines.slice(2)).toEqual([
    '   metric    ▁▃█ memory over 2m: 1 KB to 4 KB, of 8 KB',
    '   alert     MemoryHigh (page): It is high.',
  ]);
});
