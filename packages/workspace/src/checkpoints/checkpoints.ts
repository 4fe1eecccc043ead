import { randomBytes } from 'node:crypto';
import { chmod } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { formatBytes, listSome, messageOf, oneLine, plural, type Preview, RefusedError, shorten } from '@bowline/kit';
import { z } from 'zod';
import type { Boundary } from '../boundary/boundary.ts';
import { realPath } from '../boundary/paths.ts';
import { type Listing, listFiles, MAX_ENTRIES } from '../files/listing.ts';
import { dropFromIndex, select, splitNul, writeTree } from './snapshot.ts';
import type { Git, Store } from './store.ts';

const KEPT = 100;
/** Old checkpoints go in batches, since freeing their space is slow. */
const BATCH = 50;
const MAX_DIFF_BYTES = 8 * 1024 * 1024;
const STACK = 'refs/checkpoints';
const BEFORE_REWIND = 'refs/before-rewind';

/** A checkpoint's commit message. */
const Note = z.object({
  version: z.literal(1),
  label: z.string(),
  time: z.string(),
  skipped: z.array(z.string()),
  modes: z.array(z.tuple([z.string(), z.int()])),
});
type Note = z.output<typeof Note>;

interface Rewind {
  /** The checkpoint's ref, after those above it that no longer differ from the files. */
  refs: string[];
  note: Note;
  from: string;
  to: string;
  restored: string[];
  removed: string[];
  /** False if the workspace has grown past what can be listed. */
  complete: boolean;
}

async function newestFirst(git: Git): Promise<{ ref: string; tree: string }[]> {
  const output = await git(['for-each-ref', '--sort=-refname', '--format=%(refname) %(tree)', STACK]);
  return [...output.matchAll(/^(\S+) (\S+)$/gm)].map(([, ref = '', tree = '']) => ({ ref, tree }));
}

async function keep(git: Git, ref: string, tree: string, message: string): Promise<void> {
  await git(['update-ref', ref, (await git(['commit-tree', tree], message)).trim()]);
}

const drop = (git: Git, refs: readonly string[]): Promise<string> =>
  git(['update-ref', '--stdin'], refs.map((ref) => `delete ${ref}\n`).join(''));

const describe = ({ label, time }: Note): string => `as they were at ${time}, before \`${label}\``;

/** A stack of the workspace's earlier states. */
export class Checkpoints {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  get folder(): string {
    return this.#store.folder;
  }

  /** Gives the reason, if the workspace is past what a checkpoint can hold. */
  async save(label: string, listing: Listing, signal: AbortSignal): Promise<string | undefined> {
    if (!listing.complete) return `the workspace has more than ${MAX_ENTRIES} entries`;
    const { paths, skipped, modes, obstacle } = select(this.#store.root, [...listing.files, ...listing.links]);
    if (obstacle) return obstacle;
    await this.#store.use(signal, async (git) => {
      const [tree, stack] = await Promise.all([writeTree(git, paths), newestFirst(git)]);
      const [last] = stack;
      const number = String(Number.parseInt(basename(last?.ref ?? '0'), 10) + 1).padStart(10, '0');
      // The call before this one changed nothing, so its checkpoint becomes this one's.
      const ref = last?.tree === tree ? last.ref : `${STACK}/${number}-${randomBytes(4).toString('hex')}`;
      const time = new Date().toISOString().replace(/\.\d+/, '');
      const note: Note = { version: 1, label: shorten(oneLine(label), 200), time, skipped, modes };
      await keep(git, ref, tree, JSON.stringify(note));
      if (stack.length < KEPT + BATCH) return;
      await drop(
        git,
        stack.slice(KEPT).map((old) => old.ref),
      );
      await git(['prune', '--expire=1.hour.ago']);
    });
    return undefined;
  }

  preview(boundary: Boundary, signal: AbortSignal): Promise<Preview> {
    return this.#store.use(signal, async (git) => {
      const { note, from, to } = await this.#plan(git, boundary, signal);
      const show = (format: string): Promise<string> => git(['diff-tree', '-r', format, from, to]);
      const patch = await show('--patch');
      const diff =
        patch.length <= MAX_DIFF_BYTES
          ? patch
          : `The diff is larger than ${formatBytes(MAX_DIFF_BYTES)}. Lines added and removed in each file:\n${await show('--numstat')}`;
      return { text: `Put the files back ${describe(note)}.\n\n${diff.trimEnd()}`, id: `${from}..${to}` };
    });
  }

  async rewind(boundary: Boundary, previewId: string | undefined, signal: AbortSignal): Promise<string> {
    // Cancelling stops the planning, never the restoring: half a rewind is worse than either state.
    return this.#store.use(undefined, async (git) => {
      const { refs, note, from, to, restored, removed, complete } = await this.#plan(git, boundary, signal);
      if (previewId !== undefined && previewId !== `${from}..${to}`) {
        throw new RefusedError('Refused: the files have changed since the diff was shown. Call rewind again.');
      }
      await keep(git, BEFORE_REWIND, from, 'The files before the last rewind.');
      // These go first, or a second try would take half a rewind for a change, and only undo that.
      await drop(git, refs.slice(0, -1));
      await git(['read-tree', '--reset', '-u', to]).catch((error: unknown) => {
        const remedy = 'The checkpoint is kept. See whether the disk is full, and then call rewind again.';
        throw new Error(`The rewind stopped part of the way. ${messageOf(error)}\n${remedy}`, { cause: error });
      });
      const modes = new Map(note.modes);
      for (const path of restored) {
        const mode = modes.get(path);
        if (mode !== undefined) await chmod(join(boundary.root, path), mode);
      }
      await drop(git, refs.slice(-1));
      const listed = (verb: string, paths: string[]): string[] =>
        paths.length > 0 ? [`${verb} ${plural(paths.length, 'file')}: ${listSome(paths, 30)}`] : [];
      return [
        `The files are back ${describe(note)}.`,
        ...listed('Restored', restored),
        ...listed('Removed', removed),
        ...(complete ? [] : [`[Files added beyond the first ${MAX_ENTRIES} entries are still there.]`]),
      ].join('\n');
    });
  }

  /** Finds the newest checkpoint that differs from the files, and leaves the index holding the files as they are. */
  async #plan(git: Git, boundary: Boundary, signal: AbortSignal): Promise<Rewind> {
    const refs: string[] = [];
    for (const { ref, tree } of await newestFirst(git)) {
      refs.push(ref);
      const note = Note.parse(JSON.parse(await git(['log', '-1', '--format=%B', ref])));
      const { from, to, complete } = await this.#compare(git, tree, note, boundary, signal);
      if (from === to) continue;
      const changed = async (filter: string): Promise<string[]> =>
        splitNul(await git(['diff-tree', '-r', '-z', '--name-only', `--diff-filter=${filter}`, from, to]));
      return { refs, note, from, to, complete, restored: await changed('d'), removed: await changed('D') };
    }
    throw new Error('There is nothing to rewind: no checkpoint differs from the files as they are.');
  }

  async #compare(git: Git, tree: string, note: Note, boundary: Boundary, signal: AbortSignal) {
    const { root } = boundary;
    const saved = splitNul(await git(['ls-tree', '-r', '-z', '--name-only', tree]));
    // By today's rules, a call that removed .gitignore would have "added" all that it ignored, and we would remove that.
    const ignoreFiles = new Map<string, string>();
    for (const path of saved.filter((name) => basename(name) === '.gitignore')) {
      ignoreFiles.set(join(root, path), await git(['cat-file', 'blob', `${tree}:${path}`]));
    }
    const listing = await listFiles(boundary, { signal, ignoreFiles });
    const listed = new Set([...listing.files, ...listing.links]);
    const nowHidden = new Set(saved.filter((path) => !listed.has(path) && boundary.hides(join(root, path))));
    for (const path of saved) {
      if (listed.has(path) || nowHidden.has(path)) continue;
      const folder = dirname(join(root, path));
      if (realPath(folder) === folder) listed.add(path);
    }
    for (const path of note.skipped) listed.delete(path);

    let to = tree;
    if (nowHidden.size > 0) {
      await git(['read-tree', tree]);
      await dropFromIndex(git, [...nowHidden]);
      to = (await git(['write-tree'])).trim();
    }
    return { from: await writeTree(git, select(root, listed).paths), to, complete: listing.complete };
  }
}
