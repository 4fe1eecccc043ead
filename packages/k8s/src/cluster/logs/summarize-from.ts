import { formatTime, LogSplitter, LogSummarizer, type LogSummary, type Redactor } from '@bowline/kit';
import { readBody } from '@bowline/kit/http';
import { PODS, type Pod } from '../../objects/kinds.ts';
import type { Cluster } from '../cluster.ts';

/** The patterns in a short stretch of a container's log, from a time on. */
export async function summarizeLogFrom(
  cluster: Cluster,
  { metadata }: Pod,
  { container, from, maxBytes }: { container: string; from: number; maxBytes: number },
  redactor: Redactor,
): Promise<LogSummary> {
  const target = { resource: PODS, namespace: metadata.namespace, name: metadata.name, subresource: 'log' };
  const query = { container, sinceTime: formatTime(from), limitBytes: maxBytes, timestamps: true };
  // The API does not promise to keep to its limit exactly.
  const body = await readBody(await cluster.stream(target, query), 2 * maxBytes);
  const missesEnd = body.length >= maxBytes;
  const summarizer = new LogSummarizer();
  const splitter = new LogSplitter({ redactor, isStamped: true, onLines: (lines) => summarizer.add(lines) });
  splitter.write(body.toString());
  splitter.end({ isWhole: !missesEnd });
  return summarizer.finish({ bytes: body.length, isCut: false, missesEnd });
}
