import { byteLength } from '@bowline/kit';
import { MOST_SERIES, stepsFor } from '@bowline/kit/metrics';
import { connectStdio } from '@bowline/kit/testing';
import { request } from 'undici';
import type { Suite } from '../measure/figures.ts';
import { peakResidentMb } from '../measure/memory.ts';
import { interleavedMedians } from '../measure/timing.ts';
import { programPath } from '../paths.ts';
import type { Defer } from '../process/teardown.ts';
import { startPrometheus, type PastSeries } from '../services/prometheus.ts';

const SECONDS = 3600;
const USUAL = 1000;
const LARGE = 10 * USUAL;
const SPIKING_POD = 123;

/** Waves of different heights with some noise. One low series has a spike of a minute, which the answer must name. */
function seriesOf(name: string, count: number, intervalSeconds: number): PastSeries[] {
  return Array.from({ length: count }, (_, pod) => ({
    name,
    labels: { namespace: `team-${pod % 10}`, node: `node-${pod % 50}`, pod: `web-${pod}` },
    seconds: SECONDS,
    intervalSeconds,
    value(ago) {
      const usual = (100 + pod) * (1 + 0.1 * Math.sin(ago / 300 + pod) + 0.02 * Math.sin(ago * ago + pod));
      const isSpike = pod === SPIKING_POD && ago > 1200 && ago <= 1260;
      return Number((isSpike ? 3 * usual : usual).toFixed(3));
    },
  }));
}

/** The two ways to run a query over the history. The server is a new one, so that its peak memory is this query's. */
async function waysToQuery(prometheus: { url: string; historyEnd: number }, query: string, defer: Defer) {
  const client = await connectStdio(programPath('monitoring'), ['--prometheus', prometheus.url], {
    env: { BOWLINE_CONFIG_JSON: '{}' },
  });
  defer(() => client.close());
  const { start, end, step } = stepsFor({ start: prometheus.historyEnd - SECONDS * 1000, end: prometheus.historyEnd });
  const args = { query, since: new Date(start).toISOString(), until: new Date(end).toISOString() };

  async function rawBytes(): Promise<Buffer> {
    const parameters = { query, start: start / 1000, end: end / 1000, step: step / 1000 };
    const { statusCode, body } = await request(`${prometheus.url}/api/v1/query_range`, { query: parameters });
    if (statusCode !== 200) throw new Error(`Prometheus answered ${statusCode}: ${await body.text()}`);
    return Buffer.from(await body.arrayBuffer());
  }
  async function ours(): Promise<string> {
    const answer = await client.text('metrics_query', args);
    if (new RegExp(`pod=web-${SPIKING_POD}\n.*spike to`).test(answer)) return answer;
    throw new Error(`The answer lacks the spike:\n${answer}`);
  }
  async function refusal(): Promise<void> {
    const answer = await client.error('metrics_query', args);
    if (!answer.includes('Narrow it')) throw new Error(`That is no refusal for size:\n${answer}`);
  }
  const parsed = async (): Promise<unknown> => JSON.parse((await rawBytes()).toString());
  return { rawBytes, parsed, ours, refusal, pid: client.pid };
}

export const suite: Suite = async (figures, defer) => {
  const history = [
    ...seriesOf('usual', USUAL, 30),
    ...seriesOf('large', LARGE, 30),
    ...seriesOf('huge', MOST_SERIES + USUAL, 300),
  ];
  const prometheus = await startPrometheus({ history });
  defer(prometheus.stop);

  const usual = await waysToQuery(prometheus, 'usual', defer);
  const ms = await interleavedMedians({ raw: usual.rawBytes, ours: usual.ours }, { rounds: 40, pauseMs: 100 });
  // Apart, since collecting JSON.parse's garbage would slow whatever is timed next.
  const { parsed } = await interleavedMedians({ parsed: usual.parsed }, { rounds: 20 });
  figures.note('raw reply, 1000 series', (await usual.rawBytes()).length / 1024, 'KB');
  figures.note('raw request', ms.raw, 'ms');
  figures.note('raw request and JSON.parse', parsed, 'ms');
  figures.note('metrics_query, 1000 series', ms.ours, 'ms');
  figures.atMost('metrics_query, against raw', ms.ours / ms.raw, 1.5, '×');
  figures.note('metrics_query, against raw and JSON.parse', ms.ours / parsed, '×');
  figures.atMost('answer, 1000 series', byteLength(await usual.ours()) / 1024, 8, 'KB');
  figures.note('peak resident, 1000 series', peakResidentMb(usual.pid), 'MB');

  const large = await waysToQuery(prometheus, 'large', defer);
  const huge = await waysToQuery(prometheus, 'huge', defer);
  const scaled = await interleavedMedians(
    { usual: usual.ours, large: large.ours, rawUsual: usual.rawBytes, rawLarge: large.rawBytes },
    { rounds: 15, warmUp: 1, pauseMs: 100 },
  );
  figures.note('raw request, 10000 series against 1000', scaled.rawLarge / scaled.rawUsual, '×');
  figures.note('metrics_query, 10000 series', scaled.large, 'ms');
  figures.atMost('10000 series, against 1000', scaled.large / scaled.usual, 12, '×');
  figures.atMost('peak resident, 10000 series', peakResidentMb(large.pid), 200, 'MB');
  const tooMany = await interleavedMedians({ refusal: huge.refusal, raw: huge.rawBytes }, { rounds: 5, warmUp: 1 });
  figures.note(`refusal of ${MOST_SERIES + USUAL} series`, tooMany.refusal, 'ms');
  figures.atMost('refusal, against the raw request', tooMany.refusal / tooMany.raw, 0.5, '×');
};
