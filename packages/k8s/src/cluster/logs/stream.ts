// Reads a container's log as it comes, within a limit of bytes, and makes sure that what is read is its end.
import { StringDecoder } from 'node:string_decoder';
import { LINES_OF_CONTEXT, LogSplitter, type LineSink, type Redactor } from '@bowline/kit';
import { PODS, type Pod } from '../../objects/kinds.ts';
import type { Cluster } from '../cluster.ts';

/** The kubelet sends this as the log itself, with status 200. */
export const NO_LOG = /^unable to retrieve container logs for \S+$/;
/** After this share of the bytes, the lines so far tell whether the whole tail will fit. */
const SAMPLED_SHARE = 1 / 8;
/** A second read asks for fewer lines than would just fit, since later ones may be longer. */
const FILLED_SHARE = 0.85;
const MOST_READS = 3;

export interface StreamRequest {
  container: string;
  previous?: boolean | undefined;
  /** Without it, the log is read from its start if it fits. */
  tailLines?: number | undefined;
  sinceSeconds?: number | undefined;
  maxBytes: number;
}

/** The last `lines` of a log, and before them `context` more, which are read only so that the others can be masked. */
export interface Tail {
  lines: number;
  context: number;
}

export interface StreamedLog<Sink> {
  sink: Sink;
  /** How many of the first lines were only context. */
  skipped: number;
  /** All that was downloaded. */
  bytes: number;
  /** The limit that kept earlier lines from being read. */
  cutBy: 'tail' | 'bytes' | undefined;
  /** Whether even the last read met the limit of bytes before the log's end. */
  missesEnd: boolean;
}

interface Download {
  outcome: 'whole' | 'too large' | 'no log';
  lines: number;
  bytes: number;
  /** On average: of all the lines, or of the latest if those are longer. */
  bytesPerLine: number;
}

/** `isHopeless` is asked as the log comes, with the lines and bytes so far. */
async function download(
  body: AsyncIterable<Buffer>,
  sink: LineSink,
  redactor: Redactor,
  isHopeless: (lines: number, bytes: number) => boolean,
): Promise<Download> {
  const splitter = new LogSplitter({ redactor, isStamped: true, onLines: (lines) => sink.add(lines) });
  const decoder = new StringDecoder();
  let outcome: Download['outcome'] = 'whole';
  let opening = '';
  let bytes = 0;
  let latest = { lines: 0, bytes: 0 };
  for await (const chunk of body) {
    const text = decoder.write(chunk);
    if (opening.length < 1000) opening += text.slice(0, 1000);
    const linesBefore = splitter.count;
    splitter.write(text);
    bytes += chunk.length;
    // Each chunk halves the weight of those before it.
    latest = { lines: latest.lines / 2 + splitter.count - linesBefore, bytes: latest.bytes / 2 + chunk.length };
    if (sink.isDone) break;
    if (isHopeless(splitter.count, bytes)) {
      outcome = 'too large';
      break;
    }
  }
  if (NO_LOG.test(opening.trimEnd())) outcome = 'no log';
  else splitter.end({ isWhole: outcome === 'whole' && !sink.isDone });
  const bytesPerLine = Math.max(bytes / splitter.count, latest.bytes / Math.max(latest.lines, 1));
  return { outcome, lines: splitter.count, bytes, bytesPerLine };
}

function tailThatFits({ bytesPerLine }: Download, maxBytes: number, wanted = Infinity): Tail {
  const fitting = Math.floor((FILLED_SHARE * maxBytes) / bytesPerLine);
  const context = Math.min(LINES_OF_CONTEXT, Math.max(Math.floor(fitting / 2), 1));
  return { lines: Math.max(Math.min(fitting - context, wanted), 1), context };
}

/**
 * Gives a log's lines to a sink. The API's own limit of bytes keeps the start of a log, so one that is too large is
 * read again with fewer lines, into a new sink. Undefined if the node no longer has that run's log.
 */
export async function streamLog<Sink extends LineSink>(
  cluster: Cluster,
  { metadata }: Pod,
  { tailLines: wanted, maxBytes, ...request }: StreamRequest,
  redactor: Redactor,
  newSink: (tail: Tail | undefined) => Sink,
): Promise<StreamedLog<Sink> | undefined> {
  const target = { resource: PODS, namespace: metadata.namespace, name: metadata.name, subresource: 'log' };
  let tail = wanted === undefined ? undefined : { lines: wanted, context: LINES_OF_CONTEXT };
  let limitBytes = Math.ceil(maxBytes);
  let bytes = 0;
  for (let reads = 1; ; reads++) {
    const tailLines = tail && tail.lines + tail.context;
    const isHopeless = (linesSoFar: number, bytesSoFar: number): boolean => {
      if (bytesSoFar >= limitBytes) return true;
      const mayJudge = reads === 1 && tailLines !== undefined && bytesSoFar >= SAMPLED_SHARE * limitBytes;
      return mayJudge && linesSoFar < tailLines && (bytesSoFar / linesSoFar) * tailLines > limitBytes;
    };
    const sink = newSink(tail);
    const body = await cluster.stream(target, { ...request, tailLines, limitBytes, timestamps: true });
    const read = await download(body, sink, redactor, isHopeless);
    bytes += read.bytes;
    if (read.outcome === 'no log') return undefined;

    if (read.outcome === 'whole' || reads === MOST_READS) {
      const missesEnd = read.outcome !== 'whole';
      const beyondTail = Math.max(read.lines - (tail?.lines ?? Infinity), 0);
      const skipped = Math.min(missesEnd ? read.lines : beyondTail, tail?.context ?? 0);
      const limit = tail?.lines === wanted ? 'tail' : 'bytes';
      return { sink, skipped, bytes, cutBy: beyondTail > 0 || missesEnd ? limit : undefined, missesEnd };
    }
    limitBytes = Math.ceil(Math.max(maxBytes - bytes, maxBytes / 2 ** reads));
    tail = tailThatFits(read, limitBytes, tail?.lines);
  }
}
