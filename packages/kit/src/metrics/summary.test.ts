import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Redactor } from '../redaction/redactor.ts';
import { formatSummary, formatValue } from './format.ts';
import { formatLabels } from './labels.ts';
import { Overview } from './overview.ts';
import { selectorsIn } from './selectors.ts';
import { selector } from './promql.ts';
import { periodOf, stepsFor } from './steps.ts';
import { sparkline, summarizeSeries } from './summary.ts';

const HOUR = 3_600_000;
const steps = stepsFor({ start: 0, end: 6 * HOUR });
const times = Array.from({ length: 721 }, (_, index) => index * steps.step);
const seriesOf = (value, labels = {}) => ({ labels, times, values: times.map((_, index) => value(index)) });
const shiftsOf = (value) =>
  summarizeSeries(seriesOf(value)).shifts.map(({ kind, time }) => `${kind} ${time / steps.step}`);

let state = 1;
const uniform = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
const noise = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
const clamp = (value) => Math.min(Math.max(value, 0), 1);

describe('shifts', () => {
  it.each([
    ['a spike', (i) => (i === 200 ? 90 : 10 + noise()), ['spike 200']],
    ['a dip', (i) => (i === 300 ? 0 : 1), ['dip 300']],
    ['a step', (i) => (i < 400 ? 100 : 200) + noise(), ['step 400']],
    ['a step that rate() smears', (i) => 5 + 50 * clamp((i - 400) / 8), ['step 401']],
    ['a long outage', (i) => (i >= 200 && i < 500 ? 0 : 1), ['step 200', 'step 500']],
    ['a step and a larger spike', (i) => (i === 600 ? 900 : i < 300 ? 10 : 30), ['step 300', 'spike 600']],
    ['a spike on a wave', (i) => 50 + 20 * Math.sin(i / 60) + (i === 100 ? 30 : 0), ['spike 100']],
    ['a leak that begins', (i) => 100 + Math.max(i - 660, 0) * 10, ['drift 665']],
    ['a slope', (i) => i, []],
    ['a wave', (i) => 50 + 40 * Math.sin(i / 20), []],
    ['a wobble', (i) => 1000 + (i < 300 ? 0 : 5), []],
  ])('of %s', (_, value, expected) => expect(shiftsOf(value)).toEqual(expected));

  it('are not found in noise', () => {
    const found = Array.from({ length: 100 }, () => [shiftsOf(() => 5 + noise()), shiftsOf(uniform)]);
    expect(found.flat(2)).toEqual([]);
  });
});

it('draws a spike, a dip and a gap', () => {
  const series = seriesOf((i) => ({ 40: 10, 700: 0 })[i] ?? (i >= 360 && i < 432 ? Number.NaN : 5));
  expect(sparkline(series, steps)).toBe('▅█▅▅▅▅▅▅▅▅··▅▅▅▅▅▅▅▁');
});

it('says that a series has a gap and has ended, and that values are not numbers', () => {
  const series = { labels: {}, times: [0, 30_000, 120_000], values: [1, Number.NaN, 2] };
  expect(formatSummary(summarizeSeries(series), steps)).toBe(
    'latest 2, least 1, most 2; NaN or infinite at 1 of its points, first at 1970-01-01T00:00:30Z; longest gap from 1970-01-01T00:00:30Z to 1970-01-01T00:02:00Z; no data after 1970-01-01T00:02:00Z',
  );
  expect([0.000_123_456, 12_345, 1_234_567, -Infinity].map(formatValue)).toEqual([
    '0.0001235',
    '12345',
    '1.235M',
    '-Inf',
  ]);
});

it('does not round away the difference that matters', () => {
  expect([0.999_96, 99.9991, 1 - 1e-15, 0.123_456].map(formatValue)).toEqual(['0.99996', '99.999', '1', '0.1235']);
  const summary = summarizeSeries(seriesOf((i) => 4e9 + i * 5));
  expect(formatSummary(summary, steps)).toBe('latest 4.0000036G, least 4G, most 4.0000036G');
});

it('cuts long labels, and not the short ones after them', () => {
  const long = (end) => `${'/kubepods.slice'.repeat(9)}/${end}`;
  const labels = { id: long('one'), image: long('two'), name: long('three'), node: long('four'), pod: 'checkout-1' };
  const text = formatLabels(labels, new Redactor(), 400);
  expect(text).toMatch(/^id=\/kubepods\S+…\S+one .* pod=checkout-1$/);
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(400);
});

it('counts the series that are down among many, and names one that has ended', () => {
  const overview = new Overview(steps);
  for (let host = 0; host < 96; host++) overview.add(seriesOf(() => (host % 8 ? 1 : 0), { host: `h${host}` }));
  overview.add({ labels: { host: 'gone' }, times: [0, 30_000], values: [1, 1] });
  expect(overview.format(7000, new Redactor())).toMatch(/least 0 \(12 series\).*no value at the end:\nhost=gone\n/s);
});

it('keeps steps within a minute for a week, and within the limit of points beyond', () => {
  expect([1, 6, 24, 168, 720].map((hours) => stepsFor({ start: 0, end: hours * HOUR }).step / 1000)).toEqual([
    15, 30, 60, 60, 240,
  ]);
  expect(() => periodOf({ since: '1h', until: '2h' })).toThrow('must be before');
});

it('shows the odd ones among many series, within the room given', () => {
  const overview = new Overview(steps);
  for (let pod = 0; pod < 300; pod++) {
    const labels = { job: 'api', zone: `z${pod % 3}`, pod: `p${pod}`, password: `hunter2-${pod}-Xq9` };
    overview.add(seriesOf((i) => (pod === 20 && i === 99 ? 60 : pod), labels));
  }
  const text = overview.format(7000, new Redactor());
  expect(text).toMatch(/All have: job=api\n.*\n\nHighest:\nzone=z2 pod=p299 /);
  expect(text).toMatch(/Others with a step or a spike:\n.*pod=p20 .*\n.*spike to 60/);
  expect(text).toContain('zone=z2: 100 series, most 299');
  expect(text).not.toContain('hunter2');
  expect(Buffer.byteLength(overview.format(1500, new Redactor()))).toBeLessThanOrEqual(1500);
});

describe('the selectors of a query', () => {
  it('are told from functions, keywords, labels and strings', () => {
    const query = `sum by (le) (rate(a_total{x=~'b|c', y!="}"}[5m:1m] offset 1h)) / on (z) group_left (w) b:c # d
      > bool 1e3 or label_replace({__name__="e"}, "f", "g", "h", "i") unless {"j.k", l=\`\\\`}`;
    expect(selectorsIn(query).map(({ name, matchers }) => selector(name, matchers))).toEqual([
      'a_total{x=~"b|c", y!="}"}',
      'b:c',
      'e',
      '{__name__="j.k", l="\\\\"}',
    ]);
  });

  it('read back whatever text was quoted', () => {
    const property = fc.property(fc.string({ unit: 'binary' }), (value) => {
      const matchers = [{ label: 'a', operator: '=', value }];
      expect(selectorsIn(selector('up', matchers))).toEqual([{ name: 'up', matchers }]);
    });
    fc.assert(property, { seed: 1 });
  });
});
