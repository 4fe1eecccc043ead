// The host's file systems, as script/mounts.ts listed and measured them.
import type { HostOutput } from './output.ts';

export interface Usage {
  usedBytes: number;
  /** To an ordinary user. Root may have a reserve. */
  availableBytes: number;
  /** 0 on a file system that has no fixed number, and NaN if it could not be asked. */
  inodes: number;
  usedInodes: number;
}

export interface Mount {
  id: string;
  /** Fit to be shown. */
  path: string;
  type: string;
  /** "ro" or "rw", for this mount alone. */
  mountState: string;
  /** The same for the file system beneath, or "failed" if it has stopped writes after an error. */
  diskState: string;
  /** What /etc/fstab asks for, or "unlisted". */
  fstabState: string;
  /** Whether its device cannot be written at all. */
  isProtected: boolean;
  wasAsked: boolean;
  usage: Usage | undefined;
  error: string | undefined;
}

function parseUsage(text: string): Usage {
  const [blockBytes = 0, blocks = 0, free = 0, available = 0, inodes = 0, freeInodes = 0] = text.split(' ').map(Number);
  return {
    usedBytes: (blocks - free) * blockBytes,
    availableBytes: Math.max(available, 0) * blockBytes,
    inodes,
    usedInodes: inodes - freeInodes,
  };
}

/** The kernel writes a space in a path as \040. */
const unescape = (path: string): string =>
  path.replace(/\\([0-7]{3})/g, (_, octal: string) => String.fromCodePoint(Number.parseInt(octal, 8)));

export function mountsOf(host: HostOutput): Mount[] {
  const byId = (word: string) => new Map(host.rows('usages', word, 2).map(([id, rest]) => [id, rest]));
  const asked = byId('asking');
  const protectedOnes = byId('protected');
  const usages = byId('usage');
  const errors = byId('error');
  // A container has single files of its host mounted, such as /etc/hosts.
  const files = byId('file');
  const rows = host.rows('mounts', 'mount', 7).filter(([id]) => !files.has(id));
  return rows.map((row) => {
    const [id = '', mountState = '', diskState = '', fstabState = '', type = '', , path = ''] = row;
    const usage = usages.get(id);
    const error = errors.get(id);
    return {
      id,
      path: host.quote(unescape(path)),
      type: host.quote(type),
      mountState,
      diskState,
      fstabState,
      isProtected: protectedOnes.has(id),
      wasAsked: asked.has(id),
      usage: usage === undefined ? undefined : parseUsage(usage),
      error: error === undefined ? undefined : host.quote(error),
    };
  });
}
