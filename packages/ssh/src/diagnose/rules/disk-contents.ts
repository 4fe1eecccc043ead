// What fills a disk, from script/disk-search.ts.
import { formatBytes, plural } from '@bowline/kit';
import type { Mount, Usage } from '../mounts.ts';
import { type Gap, gap, NEEDS_ROOT } from '../notes.ts';
import type { HostOutput } from '../output.ts';
import { MAX_SEARCHED_DISKS, WALK_SECONDS, WALK_START } from '../script/disk-search.ts';
import { TIMED_OUT } from '../script/probe.ts';

const KB = 1024;
const MOST_SHOWN = 5;
/** Less than this share of what is in use is not worth naming. */
const NOTABLE = 0.01;
/** A file system needs some room for itself. */
const EXPLAINED = 0.8;
const RELEASE_DELETED = 'A deleted file keeps its space until its process closes it or is restarted.';
const LOOK_AS_ROOT = 'Look as root: the rest may be in closed folders, or in deleted files that others hold open.';

interface Filler {
  bytes: number;
  text: string;
  isDeleted?: boolean;
}

const wasSearched = ({ id }: Mount, host: HostOutput): boolean => host.has(`walk-${id}`);

function fullPath(walked: string, mount: Mount, host: HostOutput): string {
  const inside = walked.slice(WALK_START.length);
  const start = mount.path === '/' && inside ? '' : mount.path;
  return start + host.quote(inside);
}

function deletedFiles({ id }: Mount, host: HostOutput): Filler[] {
  const probe = `deleted-${id}`;
  const detail = (word: string, link: string): string =>
    host.rows(probe, word, 2).find(([named]) => named === link)?.[1] ?? '';
  return host.rows(probe, 'deleted', 2).map(([kb, link = '']) => {
    const path = host.quote(detail('path', link).replace(/ \(deleted\)$/, ''));
    const holder = `${host.quote(detail('holder', link))} (pid ${Number(link.split('/')[2])})`;
    const text = `${path}, deleted but held open by ${holder} as ${host.quote(link)}`;
    return { bytes: Number(kb) * KB, text, isDeleted: true };
  });
}

function filesAndFolders(mount: Mount, host: HostOutput): Filler[] {
  const rows = [`walk-${mount.id}`, `large-${mount.id}`].flatMap((probe) => host.rows(probe, 'file', 2));
  const sizes = new Map(rows.map(([kb, path = '']) => [path, Number(kb) * KB]));
  const files = [...sizes].map(([path, bytes]) => ({ bytes, text: fullPath(path, mount, host) }));
  const folders = host.rows(`walk-${mount.id}`, 'folder', 3).map(([kb, count, path = '']) => ({
    bytes: Number(kb) * KB,
    text: `in ${plural(Number(count), 'smaller file')} under ${fullPath(path, mount, host)}`,
  }));
  return [...files, ...folders];
}

/** The largest things on a disk, largest first, how much of it the search did not see, and what to do next. */
export function whatTakesSpace(mount: Mount, { usedBytes }: Usage, host: HostOutput) {
  const fillers = [...deletedFiles(mount, host), ...filesAndFolders(mount, host)]
    .filter(({ bytes }) => bytes >= usedBytes * NOTABLE)
    .toSorted((a, b) => b.bytes - a.bytes)
    .slice(0, MOST_SHOWN);
  const lines = fillers.map(({ bytes, text }) => `${formatBytes(bytes)} ${text}`);
  const [deletedKb = 0, deletedCount = 0] = host.numbers(`deleted-${mount.id}`, 'total');
  if (deletedCount > MOST_SHOWN && deletedKb * KB >= usedBytes * NOTABLE) {
    lines.push(`${deletedCount} deleted files that are still open hold ${formatBytes(deletedKb * KB)} in all.`);
  }
  const [walkedKb = 0] = host.numbers(`walk-${mount.id}`, 'seen');
  const [largeKb = 0] = host.numbers(`large-${mount.id}`, 'seen');
  const seenBytes = (walkedKb + deletedKb) * KB;
  // The search for large files may have seen what the walk did, so the two cannot be added up.
  const isUnexplained = wasSearched(mount, host) && largeKb === 0 && seenBytes < usedBytes * EXPLAINED;
  if (isUnexplained) lines.push(`${formatBytes(usedBytes - seenBytes)} is in no file that the search could see.`);
  if (fillers.some(({ isDeleted }) => isDeleted)) return { lines, next: RELEASE_DELETED };
  return { lines, next: isUnexplained && !host.isRoot ? LOOK_AS_ROOT : undefined };
}

/** The folders with most entries. */
export function whatTakesInodes(mount: Mount, { usedInodes }: Usage, host: HostOutput): string[] {
  if (!wasSearched(mount, host)) return [];
  const lines = host
    .rows(`walk-${mount.id}`, 'crowded', 2)
    .map(([count, path = '']) => `${plural(Number(count), 'entry', 'entries')} under ${fullPath(path, mount, host)}`);
  const [, seen = 0] = host.numbers(`walk-${mount.id}`, 'seen');
  if (seen < usedInodes * EXPLAINED) lines.push(`${usedInodes - seen} are in no folder that the search could see.`);
  return lines;
}

function unreadableFolders(mount: Mount, host: HostOutput): Gap[] {
  const probe = `walk-${mount.id}`;
  const [count] = host.numbers(probe, 'denied');
  if (!count) return [];
  const named = host.rows(probe, 'unreadable').flatMap(([message = '']) => /\.\/\.\/\.[^']*/.exec(message) ?? []);
  const examples = named.map((path) => fullPath(path, mount, host)).join(', ');
  const what = `${plural(count, 'folder')} on ${mount.path}${examples && ` (${examples}${count > named.length ? ', …' : ''})`}`;
  return [gap(what, host.isRoot ? 'closed even to root' : NEEDS_ROOT)];
}

/** What the search of a full disk could not see. */
export function gapsOfSearch(mount: Mount, host: HostOutput): Gap[] {
  const { id, path } = mount;
  const what = `what fills ${path}`;
  if (!wasSearched(mount, host) && host.has('clock-last')) {
    return [gap(what, `only the ${MAX_SEARCHED_DISKS} fullest disks are searched`)];
  }
  const gaps = [
    ...host.gapsOf(`walk-${id}`, what),
    ...host.gapsOf(`deleted-${id}`, `deleted files on ${path}`),
    ...unreadableFolders(mount, host),
  ];
  if (host.numbers(`walk-${id}`, 'status')[0] === TIMED_OUT) {
    gaps.push(gap(`the rest of ${path}`, `the walk was stopped after ${WALK_SECONDS} seconds`));
  }
  if (host.numbers('descriptors', 'denied')[0]) gaps.push(gap('deleted files that other users hold open', NEEDS_ROOT));
  return gaps;
}
