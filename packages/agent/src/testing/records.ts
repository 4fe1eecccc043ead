import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { recordPath, recordsFolder } from '../record/format.ts';
import { Records } from '../record/reader.ts';
import { newFolder } from './agent.ts';

/** The time that `recordsOf` gives its nth entry, counted from 1 through all its conversations. */
export const timeOf = (entry: number): number => Date.UTC(2026, 0, 1, 9, entry);

/** A state folder with these conversations, one after another and an entry a minute. Their hashes are not real. */
export function recordsOf(conversations: Record<string, object[]>): Records {
  const state = newFolder();
  mkdirSync(recordsFolder(state));
  let count = 0;
  for (const [id, entries] of Object.entries(conversations)) {
    const lines = entries.map((entry, index) => {
      count++;
      return JSON.stringify({ seq: index + 1, time: new Date(timeOf(count)), ...entry, hash: '' });
    });
    writeFileSync(recordPath(state, id), `${lines.join('\n')}\n`);
    utimesSync(recordPath(state, id), new Date(), new Date(timeOf(count)));
  }
  return new Records(state);
}
