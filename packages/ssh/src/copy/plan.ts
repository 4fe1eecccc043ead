// What a copy would do. It is worked out for the question, again for the call, and once more before the last step.
import { createHash, type Hash } from 'node:crypto';
import { posix } from 'node:path';
import { formatBytes, formatTime, UsageError, nameInAction } from '@bowline/kit';
import { slowHash } from '../slow-hash.ts';
import type { FileFacts, Side } from './side.ts';

/** SFTP gives times to the second, so a small file's content must show a change within one. */
const LARGEST_COMPARED_BYTES = 1024 * 1024;

export interface Place {
  side: Side;
  path: string;
}

export interface Target extends Place {
  /** The file that is there now. */
  existing: FileFacts | undefined;
  /** Changes when the target does. */
  stamp: string;
}

export interface Plan {
  source: Place & { facts: FileFacts };
  target: Target;
}

async function addContent(hash: Hash, side: Side, real: string): Promise<void> {
  // A file that may be replaced but not read is known by its size and time alone.
  const file = await side.open(real).catch(() => undefined);
  if (!file) return;
  try {
    for await (const chunk of file.chunks()) hash.update(chunk);
  } finally {
    await file.close();
  }
}

async function stampOf(side: Side, real: string, existing: FileFacts | undefined): Promise<string> {
  const hash = createHash('sha256').update(real);
  if (existing) {
    const { size, mtimeMs, mode, uid, gid } = existing;
    hash.update(JSON.stringify([size, mtimeMs, mode, uid, gid]));
    if (size > 0 && size <= LARGEST_COMPARED_BYTES) await addContent(hash, side, real);
  }
  return hash.digest('hex');
}

export async function lookAtTarget({ side, path }: Place): Promise<Target> {
  const real = await side.resolve(path);
  const existing = await side.lookAt(real);
  if (existing === 'folder') throw new UsageError(`${side.nameOf(real)} is a folder, and cannot be replaced.`);
  const folder = posix.dirname(real);
  if ((await side.lookAt(folder)) !== 'folder') throw new UsageError(`There is no folder ${side.nameOf(folder)}.`);
  return { side, path: real, existing, stamp: await stampOf(side, real, existing) };
}

async function lookAtSource({ side, path }: Place): Promise<Plan['source']> {
  const real = await side.resolve(path);
  const facts = await side.lookAt(real);
  if (!facts) throw new UsageError(`There is no file ${side.nameOf(real)}.`);
  if (facts === 'folder') throw new UsageError(`${side.nameOf(real)} is a folder. Pack it into one file first.`);
  // So that nobody is asked about a file that cannot be read.
  await (await side.open(real)).close();
  return { side, path: real, facts };
}

/** A copy into a folder keeps the name that the source was given by. */
export async function planCopy(from: Place, to: Place): Promise<Plan> {
  const source = await lookAtSource(from);
  const real = await to.side.resolve(to.path);
  const isFolder = to.path.endsWith('/') || (await to.side.lookAt(real)) === 'folder';
  const path = isFolder ? posix.join(real, posix.basename(from.path)) : real;
  return { source, target: await lookAtTarget({ side: to.side, path }) };
}

/** Stands for what the question showed. A remote source counts by its path alone, since a log grows meanwhile. */
export function idOf({ source, target }: Plan, route: string): string {
  const version = source.side.isRemote ? [] : [source.facts.size, source.facts.mtimeMs];
  return slowHash(target.stamp, JSON.stringify([route, source.path, version]));
}

export const describeFile = ({ size, mtimeMs }: FileFacts): string =>
  `${formatBytes(size)}, changed ${formatTime(mtimeMs)}`;

/** As "Copy web1:/var/log/app.log to /home/ops/app.log". */
export function actionOf({ source, target }: Plan): string {
  const from = nameInAction(source.side.nameOf(source.path));
  const to = nameInAction(target.side.nameOf(target.path));
  return target.existing ? `Replace ${to} with ${from}` : `Copy ${from} to ${to}`;
}

export function describePlan({ source, target }: Plan): string {
  const effect = target.existing ? `REPLACES the file there: ${describeFile(target.existing)}` : 'a new file';
  return [
    `  from ${source.side.nameOf(source.path)} (${describeFile(source.facts)})`,
    `  to   ${target.side.nameOf(target.path)} (${effect})`,
    'The content is not masked. This cannot be undone.',
  ].join('\n');
}
