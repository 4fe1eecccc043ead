import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Prometheus } from './client.ts';

const { signal } = new AbortController();
const STEPS = { start: 0, end: 1000, step: 1000 };

async function read(result, { chunkSize = Infinity, indent = 0 } = {}) {
  const bytes = Buffer.from(
    JSON.stringify({ status: 'success', data: { resultType: 'matrix', result } }, null, indent),
  );
  const body = [];
  for (let start = 0; start < bytes.length; start += chunkSize) body.push(bytes.subarray(start, start + chunkSize));
  return (await new Prometheus(async () => ({ status: 200, body })).range('up', STEPS, signal)).series;
}

it('reads any labels and values exactly, however the reply is laid out and cut', async () => {
  const text = fc.oneof(fc.string({ unit: 'grapheme' }), fc.constantFrom('},"values":[[1,"2"]]}', '\\', ']}'));
  const value = fc.oneof(
    fc.double().filter((number) => !Object.is(number, -0)),
    fc.nat().map((number) => number / 1000),
  );
  const time = fc.oneof(
    fc.integer({ min: 0, max: 2e12 }),
    fc.integer({ min: 1e9, max: 2e9 }).map((at) => at * 1000),
  );
  const point = fc.tuple(time, value);
  const series = fc.record({ labels: fc.record({ a: text, values: text }), points: fc.array(point) });
  const layout = fc.record({ chunkSize: fc.integer({ min: 1, max: 3000 }), indent: fc.constantFrom(0, 0, 0, 1) });
  const property = fc.asyncProperty(fc.array(series), layout, async (all, options) => {
    const written = ([at, number]) => [at / 1000, String(number).replace('Infinity', 'Inf')];
    const result = all.map(({ labels, points }) => ({ metric: labels, values: points.map(written) }));
    expect(await read(result, options)).toEqual(
      all.map(({ labels, points }) => ({
        labels,
        times: points.map(([at]) => at),
        values: points.map(([, one]) => one),
      })),
    );
  });
  await fc.assert(property, { seed: 1 });
});

it('knows the times of series that start late, end early or have gaps', async () => {
  const series = fc.subarray([0, 1, 2, 3, 4, 5], { minLength: 1 });
  const start = fc.constantFrom(1_700_000_000, 1_700_000_000.25, 999_999_997);
  const property = fc.asyncProperty(fc.array(series), start, async (all, first) => {
    const result = all.map((steps) => ({ metric: {}, values: steps.map((step) => [first + step, String(step)]) }));
    const expected = all.map((steps) => ({
      labels: {},
      times: steps.map((step) => (first + step) * 1000),
      values: steps,
    }));
    expect(await read(result)).toEqual(expected);
  });
  await fc.assert(property, { seed: 1 });
});

it('reads a native histogram by its counts, also beside plain points', async () => {
  const histograms = [[2, { count: '7', sum: '9', buckets: [[0, '1', '2', '7']] }]];
  const series = await read([
    { metric: {}, histograms },
    { metric: {}, values: [[1, '3']], histograms },
  ]);
  expect(series).toMatchObject([
    { values: [7], isHistogram: true },
    { values: [3, 7], isHistogram: true },
  ]);
});
