// What one run writes to a cluster's folder, within the limits of size and time. A disk that fails does not stop it.
import { randomBytes } from 'node:crypto';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf, messageOf, sumOf, writeStateFile } from '@bowline/kit';
import type { HistorySettings } from '../../config.ts';
import { HISTORY_VERSION, type RememberedChange } from '../../objects/history/remembered-change.ts';
import { ChangeLog, type Limits } from './change-log.ts';
import { filesIn, HOUR_MS, PRIVATE_FOLDER, SUFFIXES, type StoredFile } from './files.ts';
import { LastVersions } from './last-versions.ts';
import { HEARTBEAT_MS, readRuns, type Run } from './run.ts';

/** The most of the history's size that the last versions of the objects may take. */
const VERSIONS_SHARE = 0.4;
const MOST_LOSSES = 50;

function whyNotWritten(error: unknown): string {
  const code = codeOf(error);
  if (code === 'ENOSPC' || code === 'EDQUOT') return 'the disk was full';
  return `the history could not be written (${code ?? messageOf(error)})`;
}

export class HistoryStore {
  readonly folder: string;
  readonly run: Run;
  readonly versions: LastVersions;
  readonly #limits: Limits;
  readonly #log: ChangeLog;
  #earlierRuns: Run[] = [];
  #compactedAt = Date.now();
  #saving = Promise.resolve();

  constructor(folder: string, { hours, megabytes }: HistorySettings, about: Pick<Run, 'clusterUid' | 'namespaces'>) {
    const aliveAt = Date.now();
    const id = `${aliveAt}-${randomBytes(4).toString('hex')}`;
    this.folder = folder;
    this.run = {
      v: HISTORY_VERSION,
      id,
      ...about,
      hours,
      aliveAt,
      isClosed: false,
      forgottenUntil: 0,
      watches: [],
      losses: [],
    };
    this.#limits = { bytes: megabytes * 1024 * 1024, ms: hours * HOUR_MS };
    this.versions = new LastVersions(this.#pathOf(id, 'objects'), this.#limits.bytes * VERSIONS_SHARE);
    this.#log = new ChangeLog(folder, id, this.#limits, (bytes) => this.#sweep(bytes));
  }

  /** Goes on from the run that was alive last, unless that was too long ago, or of an earlier cluster at this address. */
  async resume(): Promise<void> {
    try {
      const runs = await readRuns(this.folder);
      const [last] = runs;
      if (!last) return;
      const { clusterUid } = this.run;
      const isRebuilt = Boolean(last.clusterUid && clusterUid) && last.clusterUid !== clusterUid;
      this.run.forgottenUntil = isRebuilt ? Date.now() : Math.max(...runs.map((run) => run.forgottenUntil));
      if (isRebuilt || Date.now() - last.aliveAt > this.#limits.ms) return;
      await this.versions.load(this.#pathOf(last.id, 'objects'));
      this.#earlierRuns = runs;
    } catch (error) {
      this.#noteLoss(error, Date.now());
    }
  }

  /** Up to when earlier runs have seen every change to this kind there. */
  heardEarlier(kind: string, namespace: string | undefined): number | undefined {
    const isAbout = (other: string | undefined): boolean => !other || !namespace || other === namespace;
    for (const { watches } of this.#earlierRuns) {
      const alike = watches.filter((watch) => watch.kind === kind && isAbout(watch.namespace));
      const times = alike.flatMap(({ heardAt }) => heardAt ?? []);
      if (times.length > 0) return Math.min(...times);
    }
    return undefined;
  }

  add(change: RememberedChange): void {
    try {
      this.#log.append(change);
      this.#endLoss();
    } catch (error) {
      this.#noteLoss(error, change.notBefore ?? change.seenAt);
    }
  }

  /** Says on disk that this run is alive, and removes what is past the limits. It never rejects. */
  save(): Promise<void> {
    this.#saving = this.#saving.then(() => this.#save()).catch((error: unknown) => this.#noteLoss(error, Date.now()));
    return this.#saving;
  }

  async #save(): Promise<void> {
    const now = Date.now();
    this.run.aliveAt = now;
    // The file has older versions of objects, and deleted ones, until it is written anew.
    const isDue = now - this.#compactedAt > Math.min(HOUR_MS, this.#limits.ms);
    this.#sweep(0);
    this.versions.save(isDue);
    if (isDue) this.#compactedAt = now;
    await writeStateFile(this.#pathOf(this.run.id, 'run'), JSON.stringify(this.run));
    this.#endLoss();
  }

  #pathOf(runId: string, part: 'run' | 'objects'): string {
    return join(this.folder, runId + SUFFIXES[part]);
  }

  #noteLoss(error: unknown, from: number): void {
    const { losses } = this.run;
    const last = losses.at(-1);
    if (last && (last.to === undefined || losses.length >= MOST_LOSSES)) last.to = undefined;
    else losses.push({ from, why: whyNotWritten(error) });
  }

  #endLoss(): void {
    const last = this.run.losses.at(-1);
    if (last) last.to ??= Date.now();
  }

  /** The objects of a run that has ended, once this run has its own copy, and drafts that a killed process left. */
  #isLeftOver({ name, modifiedAt }: StoredFile, files: readonly StoredFile[]): boolean {
    const isStale = (time: number): boolean => Date.now() - time > 6 * HEARTBEAT_MS;
    if (name.endsWith('.tmp')) return isStale(modifiedAt);
    if (!name.endsWith(SUFFIXES.objects)) return false;
    const runId = name.slice(0, -SUFFIXES.objects.length);
    const runFileOf = (id: string) => files.find((file) => file.name === id + SUFFIXES.run);
    if (runId === this.run.id || !runFileOf(this.run.id)) return false;
    const isClosed = this.#earlierRuns.some((run) => run.id === runId && run.isClosed);
    return isClosed || isStale(runFileOf(runId)?.modifiedAt ?? modifiedAt);
  }

  /** Removes what is too old, and then the oldest changes until there is room for so many bytes more. */
  #sweep(wantedBytes: number): void {
    mkdirSync(this.folder, { recursive: true, mode: PRIVATE_FOLDER });
    const files = filesIn(this.folder);
    const keptFrom = Date.now() - this.#limits.ms;
    let excess = sumOf(files, ({ size }) => size) + this.versions.reservedBytes + wantedBytes - this.#limits.bytes;
    const remove = ({ path, size }: StoredFile): void => {
      rmSync(path, { force: true });
      excess -= size;
    };

    const isOver = (file: StoredFile): boolean => file.modifiedAt < keptFrom || this.#isLeftOver(file, files);
    for (const file of files.filter(isOver)) remove(file);
    const segments = files.filter((file) => !isOver(file) && file.name.endsWith(SUFFIXES.changes));
    for (const segment of segments.reverse()) {
      if (excess <= 0) break;
      remove(segment);
      this.run.forgottenUntil = Math.max(this.run.forgottenUntil, Math.floor(segment.modifiedAt));
    }
  }
}

/** Removes the folders of clusters that nobody has watched for as long as their last run kept changes. */
export async function removeAbandoned(root: string): Promise<void> {
  for (const { path } of filesIn(root)) {
    const [last] = await readRuns(path);
    const keptMs = last && Math.max(last.hours * HOUR_MS, HOUR_MS);
    if (keptMs && Date.now() - last.aliveAt > keptMs) rmSync(path, { recursive: true, force: true });
  }
}
