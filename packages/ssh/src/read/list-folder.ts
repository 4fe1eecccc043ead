// A folder's entries by name, much as `ls -lA` shows them.
import { posix } from 'node:path';
import { formatTime, matcherFor, matchesBesideMarks, plural, type Redactor, UsageError, visible } from '@bowline/kit';
import type { FileEntryWithStats } from 'ssh2';
import type { Sftp } from '../sftp/sftp.ts';
import { Page, type Selection } from './page.ts';
import { OutOfTime } from './time-limit.ts';

/** They are all held, to be sorted. */
const MAX_ENTRIES = 100_000;
/** No row is shorter, which bounds how many can be shown. */
const MIN_ROW_BYTES = 32;
/** Only the line that the server writes for people has the names of the owner and the group. */
const LONG_NAME = /^(\S{10})\S?\s+\S+\s+(\S+)\s+(\S+)\s/;

interface Entry {
  name: string;
  row: string;
  isLink: boolean;
}

const inOneLine = (name: string): string => visible(name).replaceAll('\n', '\\n');

function entryOf({ filename, longname, attrs }: FileEntryWithStats): Entry {
  const [, mode = attrs.mode?.toString(8), owner = attrs.uid, group = attrs.gid] = LONG_NAME.exec(longname) ?? [];
  const changed = formatTime((attrs.mtime ?? 0) * 1000);
  const row = `${mode} ${owner}:${group} ${attrs.size} ${changed} ${filename}${attrs.isDirectory() ? '/' : ''}`;
  return { name: filename, row: inOneLine(row), isLink: attrs.isSymbolicLink() };
}

async function collectEntries(sftp: Sftp, path: string, filter: string | undefined, redactor: Redactor) {
  const matches = matcherFor(filter);
  const isWanted = ({ filename }: FileEntryWithStats): boolean =>
    !filter || (matches(filename) && matchesBesideMarks(redactor.redact(filename), matches));
  const entries: Entry[] = [];
  let seen = 0;
  try {
    for await (const batch of sftp.entries(path)) {
      if (entries.length >= MAX_ENTRIES) return { entries, seen, stopped: 'The folder is too large; use a filter.' };
      seen += batch.length;
      entries.push(...batch.filter(isWanted).map(entryOf));
    }
  } catch (error) {
    if (!(error instanceof OutOfTime)) throw error;
    return { entries, seen, stopped: error.message };
  }
  return { entries, seen, stopped: undefined };
}

async function rowOf(sftp: Sftp, folder: string, { name, row, isLink }: Entry): Promise<string> {
  // The row is worth showing without its target, also when the time is up.
  const target = isLink ? await sftp.linkTarget(posix.join(folder, name)).catch(() => undefined) : undefined;
  return target === undefined ? row : `${row} -> ${inOneLine(target)}`;
}

export async function listFolder(sftp: Sftp, path: string, selection: Selection, redactor: Redactor): Promise<string> {
  const { offset, limit = Infinity, filter, room } = selection;
  const { entries, seen, stopped } = await collectEntries(sftp, path, filter, redactor);
  entries.sort((a, b) => (a.name < b.name ? -1 : 1));
  const count = filter ? `${entries.length} of ${plural(seen, 'name')} match` : plural(seen, 'entry', 'entries');
  if (offset > Math.max(entries.length, 1) && !stopped) throw new UsageError(`${sftp.nameOf(path)}: only ${count}.`);

  const first = offset < 0 ? Math.max(entries.length + offset, 0) : offset - 1;
  const candidates = entries.slice(first, first + Math.min(limit, Math.ceil(room / MIN_ROW_BYTES)));
  const rows = await Promise.all(candidates.map((entry) => rowOf(sftp, path, entry)));
  const page = new Page(selection);
  for (const row of rows) page.add(row);

  const next = first + page.lines.length;
  const notes = stopped ? [`INCOMPLETE. ${stopped} Only ${seen} entries were read, in no order.`] : [];
  if (next < entries.length) notes.push(`Entries ${first + 1} to ${next}. Go on with offset ${next + 1}.`);
  const footer = notes.length > 0 ? [`[${notes.join(' ')}]`] : [];
  return [`${sftp.nameOf(path)}: ${stopped ? 'so far ' : ''}${count}`, ...page.lines, ...footer].join('\n');
}
