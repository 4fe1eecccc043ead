// Carries out a plan, in either direction.
import { formatBytes } from '@bowline/kit';
import { describeFile, lookAtTarget, type Plan } from './plan.ts';
import { isSameVersion, type OpenFile, targetChanged } from './side.ts';

const PROGRESS_INTERVAL_MS = 500;

interface Watch {
  signal: AbortSignal;
  progress: (message: string) => void;
}

interface Tally {
  bytes: number;
  sourceGrew: boolean;
}

/** A log that only grew is still worth having. After any other change, the copy could be a mix of two versions. */
async function checkSource(file: OpenFile, name: string, tally: Tally): Promise<void> {
  const { facts } = file;
  const now = await file.factsNow();
  if (facts.size === 0 || isSameVersion(facts, now)) return;
  tally.sourceGrew = now.size > facts.size && tally.bytes === facts.size;
  if (!tally.sourceGrew) throw new Error(`${name} was rewritten during the copy.`);
}

async function* watched(file: OpenFile, name: string, tally: Tally, watch: Watch): AsyncGenerator<Buffer> {
  const { size } = file.facts;
  let reportedAt = -Infinity;
  for await (const chunk of file.chunks()) {
    watch.signal.throwIfAborted();
    yield chunk;
    tally.bytes += chunk.length;
    if (performance.now() - reportedAt < PROGRESS_INTERVAL_MS) continue;
    reportedAt = performance.now();
    const share = size > 0 ? ` of ${formatBytes(size)} (${Math.floor((100 * tally.bytes) / size)}%)` : '';
    watch.progress(`${formatBytes(tally.bytes)}${share}`);
  }
  await checkSource(file, name, tally);
}

/** Gives the text of the result. */
export async function copyFile({ source, target }: Plan, watch: Watch): Promise<string> {
  const sourceName = source.side.nameOf(source.path);
  const targetName = target.side.nameOf(target.path);
  const tally = { bytes: 0, sourceGrew: false };
  const file = await source.side.open(source.path);
  try {
    await target.side.write(target.path, {
      chunks: watched(file, sourceName, tally, watch),
      mode: file.facts.mode & 0o777,
      replaces: target.existing,
      async checkTarget() {
        const now = await lookAtTarget(target);
        if (now.stamp !== target.stamp) throw targetChanged(targetName);
      },
    });
  } finally {
    await file.close();
  }
  const sentences = [`Copied ${formatBytes(tally.bytes)} from ${sourceName} to ${targetName}.`];
  if (target.existing) sentences.push(`It replaced the file there (${describeFile(target.existing)}).`);
  if (tally.sourceGrew) sentences.push(`The source grew meanwhile; the copy has its first ${tally.bytes} bytes.`);
  return sentences.join(' ');
}
