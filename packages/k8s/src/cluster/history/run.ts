// What one process has watched, and when. Whatever no run covers is a gap. Times are in milliseconds.
import { readFile } from 'node:fs/promises';
import { ifAbsent, matchesAnyGlob } from '@bowline/kit';
import { z } from 'zod';
import { HISTORY_VERSION } from '../../objects/history/remembered-change.ts';
import { parseJsonDocument } from '../../objects/json.ts';
import { filesIn, SUFFIXES } from './files.ts';

/** A run writes its file this often. */
export const HEARTBEAT_MS = 10_000;

/** `to` is absent while it lasts. */
const period = z.object({ from: z.number(), to: z.number().optional(), why: z.string().optional() });

const watch = z.object({
  /** As `fullNameOf` gives it. */
  kind: z.string(),
  namespaced: z.boolean(),
  /** Absent for a watch of the whole cluster. */
  namespace: z.string().optional(),
  /** Up to this time, every change is known to have arrived. */
  heardAt: z.number().optional(),
  /** When it worked, oldest first, each with why it ended. */
  spans: z.array(period),
  /** Why it is not watched now, or not wholly. */
  refusal: z.string().optional(),
});

const run = z.object({
  v: z.literal(HISTORY_VERSION),
  id: z.string(),
  /** Of the namespace kube-system, if that may be read. */
  clusterUid: z.string().optional(),
  hours: z.number(),
  /** Lists of globs. A namespace is watched only if it matches each list. */
  namespaces: z.array(z.array(z.string())),
  aliveAt: z.number(),
  isClosed: z.boolean(),
  /** Changes up to this time have been removed. */
  forgottenUntil: z.number(),
  watches: z.array(watch),
  /** When changes were seen, and could not be stored. */
  losses: z.array(period),
});

export type Period = z.output<typeof period>;
export type Watch = z.output<typeof watch>;
export type Run = z.output<typeof run>;

export const isRunning = ({ isClosed, aliveAt }: Run, now: number): boolean =>
  !isClosed && now - aliveAt < 3 * HEARTBEAT_MS;

export const wantsNamespace = ({ namespaces }: Pick<Run, 'namespaces'>, name: string): boolean =>
  namespaces.every((globs) => matchesAnyGlob(globs, name));

/** The one that was alive last comes first. A file that is damaged, or of a later version, is passed over. */
export async function readRuns(folder: string): Promise<Run[]> {
  const runs: Run[] = [];
  for (const { path } of filesIn(folder, SUFFIXES.run)) {
    const text = await readFile(path, 'utf8').catch(ifAbsent(''));
    const { data } = run.safeParse(parseJsonDocument(text));
    if (data) runs.push(data);
  }
  return runs.sort((a, b) => b.aliveAt - a.aliveAt);
}
