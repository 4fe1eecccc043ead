// Answers a user's PromQL with a summary, for `metrics_query` and `k8s_metrics`.
import { setTimeout as sleep } from 'node:timers/promises';
import { UsageError } from '../errors.ts';
import { TooLargeError } from '../http/reply.ts';
import type { Redactor } from '../redaction/redactor.ts';
import { byteLength, shorten } from '../text/bounded.ts';
import { oneLine } from '../text/columns.ts';
import { formatDuration, formatTime } from '../text/time.ts';
import type { CallContext } from '../tools/define-tool.ts';
import type { ToolResult } from '../tools/protocol.ts';
import { MOST_SERIES, PrometheusError, type Prometheus } from './client.ts';
import { explainEmpty } from './explain-empty.ts';
import { Overview } from './overview.ts';
import type { Period, Steps } from './series.ts';
import { MINUTE, stepsFor } from './steps.ts';

const COUNT_AFTER_MS = 100;
const MOST_WARNINGS = 4;
const LONGEST_WARNING_BYTES = 300;
const HOW_TO_NARROW =
  'Narrow it: add matchers such as {namespace="…"}, aggregate as in sum by (namespace) (…), or shorten the period.';
const PLAIN_COUNTER = /^\s*[\w:]+_(?:total|count|sum|bucket)\s*(?:\{[^{}]*\})?\s*$/;

/** What a server said about its answer, one line each. */
export function formatWarnings(warnings: readonly string[], redactor: Redactor): string[] {
  const distinct = [...new Set(warnings)];
  const lines = distinct
    .slice(0, MOST_WARNINGS)
    .map((warning) => `The server warns: ${shorten(oneLine(redactor.redact(warning)), LONGEST_WARNING_BYTES)}`);
  if (distinct.length > lines.length) lines.push(`It gave ${distinct.length - lines.length} more warnings.`);
  return lines;
}

/** How many series the query has at one time. That costs the server one step, where the range costs hundreds. */
async function countSeries(prometheus: Prometheus, promql: string, time: number, signal: AbortSignal): Promise<number> {
  try {
    // The line break ends a comment.
    const { samples } = await prometheus.instant(`count(${promql}\n)`, signal, time);
    return samples[0]?.value ?? 0;
  } catch (error) {
    // A scalar cannot be counted, and a mistake is better reported on the query as it was written.
    if (error instanceof PrometheusError && [400, 422].includes(error.status)) return 1;
    throw error;
  }
}

function withAdvice(error: unknown): unknown {
  if (error instanceof TooLargeError) return new UsageError(`${error.message} ${HOW_TO_NARROW}`);
  if (!(error instanceof PrometheusError)) return error;
  if (error.message.includes('"range vector" for range query'))
    return new UsageError(
      'The query ends in a range such as [5m]. Leave that out and use since, or wrap it in rate().',
    );
  if (error.type === 'bad_data') return new UsageError(error.message);
  const isTooHeavy = error.type === 'timeout' || error.message.includes('too many samples');
  return isTooHeavy ? new Error(`${error.message}. ${HOW_TO_NARROW}`) : error;
}

/** The steps that suit the query's number of series. Throws if there are too many. */
async function stepsByCount(
  prometheus: Prometheus,
  promql: string,
  period: Period,
  signal: AbortSignal,
): Promise<Steps> {
  const count = await countSeries(prometheus, promql, period.end, signal);
  if (count > MOST_SERIES) throw new TooLargeError(`The query has ${count} series, and the limit is ${MOST_SERIES}.`);
  return stepsFor(period, count);
}

async function summarize(prometheus: Prometheus, promql: string, steps: Steps, signal: AbortSignal) {
  const overview = new Overview(steps);
  const { warnings } = await prometheus.scan(promql, steps, signal, (series) => overview.add(series));
  return { steps, overview, warnings };
}

async function run(prometheus: Prometheus, promql: string, period: Period, cancellation: AbortSignal) {
  const steps = stepsFor(period);
  const stepsDependOnCount = stepsFor(period, MOST_SERIES).step !== steps.step;
  if (stepsDependOnCount) {
    return summarize(prometheus, promql, await stepsByCount(prometheus, promql, period, cancellation), cancellation);
  }
  // A count could now only refuse the query, which is worth the server's work only if the query turns out slow.
  const over = new AbortController();
  const signal = AbortSignal.any([cancellation, over.signal]);
  const summary = summarize(prometheus, promql, steps, signal);
  async function refuseIfTooMany() {
    await sleep(COUNT_AFTER_MS, undefined, { signal });
    await stepsByCount(prometheus, promql, period, signal);
    return summary;
  }
  try {
    return await Promise.race([summary, refuseIfTooMany()]);
  } finally {
    over.abort();
  }
}

function notesOn(promql: string, steps: Steps, overview: Overview): string[] {
  const notes: string[] = [];
  if (steps.step > MINUTE)
    notes.push('What lasted less than one step may be missed. A shorter period or fewer series get finer steps.');
  if (overview.hasHistograms)
    notes.push('A native histogram is shown by its count of observations. Use histogram_quantile() for its values.');
  if (overview.count > 0 && PLAIN_COUNTER.test(promql))
    notes.push(
      'By its name this is a counter, which adds up, and starts again when its process does. rate(…[5m]) shows how fast.',
    );
  return notes;
}

/** Runs PromQL over a period, and describes the result within `maxBytes`. An empty result is explained. */
export async function answerQuery(
  prometheus: Prometheus,
  promql: string,
  period: Period,
  { signal, redactor, maxBytes, dataBytes }: Pick<CallContext, 'signal' | 'redactor' | 'maxBytes' | 'dataBytes'>,
): Promise<ToolResult> {
  const { steps, overview, warnings } = await run(prometheus, promql, period, signal).catch((error: unknown) => {
    throw withAdvice(error);
  });
  const when = `from ${formatTime(steps.start)} to ${formatTime(steps.end)}, every ${formatDuration(steps.step)}`;
  const heading = [
    `${overview.count || 'No'} series ${when}.`,
    ...formatWarnings(warnings, redactor),
    ...notesOn(promql, steps, overview),
  ].join('\n');
  const body =
    overview.count === 0
      ? await explainEmpty(promql, { prometheus, period, signal, redactor })
      : overview.format(maxBytes - byteLength(heading) - 1, redactor);
  const data = dataBytes > 0 ? { charts: [overview.chart(promql, redactor)] } : undefined;
  return { text: `${heading}\n${body}`, data };
}
