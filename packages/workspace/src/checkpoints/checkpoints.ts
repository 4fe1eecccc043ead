import { existsSync, lstatSync, mkdirSync } from 'node:fs';
import { chmod } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import {
  formatBytes,
  messageOf,
  oneLine,
  plural,
  type Preview,
  type Redactor,
  RefusedError,
  shorten,
} from '@bowline/kit';
import type { Boundary } from '../boundary/boundary.ts';
import { ifThere, realPath } from '../boundary/paths.ts';
import type { SecretFiles } from '../secrets/secret-files.ts';
import { compare, type Comparison } from './comparison.ts';
import type { Coverage } from './coverage.ts';
import { describePreview, describeResult, describeShortfall } from './describe.ts';
import { HeldFiles } from './held-files.ts';
import { maskDiff } from './masked-diff.ts';
import { commitToRef, deleteRefs, listNewestFirst, nextRef, type Note, readNote } from './refs.ts';
import { writeTree } from './snapshot.ts';
import type { Git, CheckpointStore } from './store.ts';
import { surveyUnsaved, type Unsaved, withoutNames } from './unsaved.ts';

const KEPT = 100;
/** Old checkpoints go in batches, since freeing their space is slow. */
const BATCH = 50;
const MAX_DIFF_BYTES = 8 * 1024 * 1024;
const BEFORE_REWIND = 'refs/before-rewind';

const FILES_CHANGED = 'Refused: the files have changed since the diff was shown. Call rewind again.';
/** How git says that it wrote nothing, because a file is no longer what its index holds. */
const GIT_FOUND_A_CHANGE = /not uptodate|would be (overwritten|removed)|would lose untracked/;

interface RewindPlan extends Comparison {
  /** Newest first: the checkpoints that no longer differ from the files, and last the one to go back to. */
  refs: string[];
  note: Note;
}

function isFileOrLink(root: string, name: string): boolean {
  const path = join(root, name);
  const stats = ifThere(() => lstatSync(path, { throwIfNoEntry: false }));
  return stats !== undefined && !stats.isDirectory() && realPath(dirname(path)) === dirname(path);
}

function allBut(names: readonly string[], excluded: readonly string[]): string[] {
  const isExcluded = new Set(excluded);
  return names.filter((name) => !isExcluded.has(name));
}

/** Git keeps neither empty folders nor whole permissions. */
async function restoreFoldersAndModes({ note, restored }: RewindPlan, root: string): Promise<void> {
  const modes = new Map(note.modes);
  for (const path of restored) {
    const mode = modes.get(path);
    if (mode !== undefined) await chmod(join(root, path), mode);
  }
  for (const name of note.emptyFolders ?? []) {
    const folder = join(root, name);
    const isFree = realPath(folder) === folder && !existsSync(folder);
    if (isFree) ifThere(() => mkdirSync(folder, { recursive: true }));
  }
}

/** A stack of the workspace's earlier states. */
export class Checkpoints {
  readonly #store: CheckpointStore;
  readonly #secrets: SecretFiles;
  readonly #held: HeldFiles;

  constructor(store: CheckpointStore, secrets: SecretFiles) {
    this.#store = store;
    this.#secrets = secrets;
    this.#held = new HeldFiles(store.root);
  }

  get folder(): string {
    return this.#store.folder;
  }

  /** Makes a checkpoint, and returns what it does not hold. */
  async save(label: string, boundary: Boundary, coverage: Coverage, signal: AbortSignal): Promise<Unsaved> {
    const { selection, secrets } = coverage;
    const { modes } = selection;
    const paths = allBut(selection.paths, secrets.names);
    const skipped = [...secrets.names, ...selection.skipped];
    const heldNames = secrets.until === undefined ? [] : secrets.names;
    const { emptyFolders } = coverage.listing;
    const unsaved = surveyUnsaved(boundary, coverage.listing, skipped);
    await this.#store.use(signal, async (git) => {
      const [tree, stack] = await Promise.all([writeTree(git, paths), listNewestFirst(git)]);
      const [last] = stack;
      // If the call before this one changed nothing, its checkpoint becomes this one's.
      const isSame = last?.tree === tree && isDeepStrictEqual((await readNote(git, last.ref)).unsaved, unsaved);
      const ref = isSame ? last.ref : nextRef(last?.ref);
      const time = new Date().toISOString().replace(/\.\d+/, '');
      const shortLabel = shorten(oneLine(label), 200);
      const note: Note = { version: 1, label: shortLabel, time, skipped, modes, emptyFolders, unsaved };
      await commitToRef(git, ref, tree, JSON.stringify(note));
      this.#held.keepOnly(stack.map((other) => other.ref));
      this.#held.hold(ref, heldNames);
      if (stack.length < KEPT + BATCH) return;
      const oldRefs = stack.slice(KEPT).map((old) => old.ref);
      await deleteRefs(git, oldRefs);
      await git(['prune', '--expire=1.hour.ago']);
    });
    return withoutNames(unsaved, heldNames);
  }

  /** What `rewind` would do, as a diff with warnings. */
  preview(boundary: Boundary, redactor: Redactor, signal: AbortSignal): Promise<Preview> {
    return this.#store.useTemporarily(signal, async (git) => {
      const plan = await this.#plan(git, boundary, signal);
      const { note, from, to, restored, removed } = plan;
      const secretNames = await this.#secrets.namesAmong([...restored, ...removed], boundary, signal);
      const maskingNameOf = await this.#secrets.maskingNames(boundary, signal);
      const masking = { root: boundary.root, redactor, maskingNameOf };
      const show = (format: string): Promise<string> => git(['diff-tree', '-r', format, from, to]);
      const patch = await show('--patch');
      const diff =
        patch.length <= MAX_DIFF_BYTES
          ? await maskDiff(patch, git, plan, masking)
          : `The diff is larger than ${formatBytes(MAX_DIFF_BYTES)}. Lines added and removed in each file:\n${await show('--numstat')}`;
      const action = `Rewind ${plural(restored.length + removed.length, 'file')} in the workspace`;
      return { action, text: describePreview(note, plan, secretNames, diff), id: `${from}..${to}` };
    });
  }

  /** Goes back to the newest checkpoint that differs from the files. Refuses if they have changed since the preview. */
  async rewind(boundary: Boundary, previewId: string | undefined, signal: AbortSignal): Promise<string> {
    // Cancelling stops the planning, never the restoring: half a rewind is worse than either state.
    return this.#store.useTemporarily(undefined, async (git) => {
      const plan = await this.#plan(git, boundary, signal);
      const { refs, note, from, to, restored, removed } = plan;
      if (previewId !== undefined && previewId !== `${from}..${to}`) throw new RefusedError(FILES_CHANGED);
      await this.#saveBeforeRewind(plan.present, boundary, signal);
      // The newer checkpoints go first. If this rewind stopped half way, they would differ from the files again, and a
      // second try would only go back to one of them.
      await deleteRefs(git, refs.slice(0, -1));
      // As a merge, so that git looks at each file once more just before it writes.
      await git(['read-tree', '-m', '-u', from, to]).catch((error: unknown) => {
        if (GIT_FOUND_A_CHANGE.test(messageOf(error))) throw new RefusedError(FILES_CHANGED);
        const remedy = 'The checkpoint is kept. See whether the disk is full, and then call rewind again.';
        throw new Error(`The rewind stopped part of the way. ${messageOf(error)}\n${remedy}`, { cause: error });
      });
      await restoreFoldersAndModes(plan, boundary.root);

      // Git only warns of a file that it could not remove.
      const stuck = removed.filter((path) => isFileOrLink(boundary.root, path));
      if (stuck.length === 0) await deleteRefs(git, refs.slice(-1));
      const shortfall = { ...plan, left: [...stuck, ...plan.left] };
      const gone = removed.filter((path) => !stuck.includes(path));
      return describeResult(note, shortfall, restored, gone);
    });
  }

  async #saveBeforeRewind(names: readonly string[], boundary: Boundary, signal: AbortSignal): Promise<void> {
    const secretNames = await this.#secrets.namesAmong(names, boundary, signal);
    await this.#store.use(signal, async (git) => {
      const tree = await writeTree(git, allBut(names, secretNames));
      await commitToRef(git, BEFORE_REWIND, tree, 'The files before the last rewind.');
    });
  }

  /** Finds the newest checkpoint that differs from the files, and leaves the index holding the files as they are. */
  async #plan(git: Git, boundary: Boundary, signal: AbortSignal): Promise<RewindPlan> {
    const refs: string[] = [];
    // A later checkpoint may know of a lost file that was not yet there at an earlier one.
    const lost = new Set<string>();
    for (const { ref, tree } of await listNewestFirst(git)) {
      refs.push(ref);
      const note = await readNote(git, ref);
      const checkpoint = await this.#held.complete(git, ref, { tree, note });
      const comparison = await compare(git, checkpoint, boundary, signal);
      for (const name of comparison.lost) lost.add(name);
      if (comparison.from === comparison.to) continue;
      const left = comparison.left.filter((name) => !lost.has(name));
      return { ...comparison, lost: [...lost], left, refs, note };
    }
    const shortfall = describeShortfall({ lost: [...lost], left: [], unchecked: [] });
    throw new Error(
      ['There is nothing to rewind: no file that a checkpoint holds differs from it.', ...shortfall].join('\n'),
    );
  }
}
