// Takes a change to a remote file back. It goes by what the file holds now, so it is right after a lost connection too.
import {
  formatTime,
  isOwnChange,
  type Preview,
  RefusedError,
  replaceSpans,
  type ToolResult,
  UsageError,
} from '@bowline/kit';
import { contentOf, diffOf, editableText, encodeLike } from '@bowline/kit/edits';
import { sudoOn } from '../command/sudo.ts';
import { slowHash } from '../slow-hash.ts';
import { routeOf } from '../target.ts';
import { type Access, type ChangeContext, checkCanReplace, lookAt } from './look.ts';
import { actionOn, changedSinceShown, whereOf } from './question.ts';
import { sendWrite } from './send-write.ts';
import { type FileChange, storeOf } from './store.ts';

interface UndoPlan {
  change: FileChange;
  access: Access;
  current: Buffer;
  /** Undefined if the file is to be deleted. */
  restored: Buffer | undefined;
}

const nameOf = ({ host, path }: FileChange): string => `${host}:${path}`;
const mayBeInFile = ({ state }: FileChange): boolean => state === 'pending' || state === 'done';

function isOpenFor({ caller }: ChangeContext, change: FileChange): boolean {
  return mayBeInFile(change) && isOwnChange(change, caller);
}

/** The change with this ID or, with none, the caller's latest that has not been taken back. */
export function findChange(id: string | undefined, context: ChangeContext): Promise<FileChange | undefined> {
  const store = storeOf(context.env);
  return id === undefined ? store.findLatest((change) => isOpenFor(context, change)) : store.find(id);
}

async function accessFor(change: FileChange, { hosts, env, caller }: ChangeContext): Promise<Access> {
  const isListed = (await hosts.names()).includes(change.host);
  const host = isListed ? await hosts.get(change.host) : undefined;
  const route = host && routeOf(host.target);
  // It may be a host from that caller's ssh_connect, of which nobody else is told.
  if (route !== change.route && !isOwnChange(change, caller))
    throw new RefusedError(`Refused: another caller made the change ${change.id}, on a host that you do not have.`);
  const madeOn = `The change ${change.id} was made on ${change.host} as ${change.route}`;
  if (!host) throw new UsageError(`${madeOn}. No host has that name now: add it to the config, or with ssh_connect.`);
  if (route !== change.route) throw new RefusedError(`Refused: ${madeOn}, and that name now leads to ${route}.`);
  return { host, sudo: change.sudo ? sudoOn(host.target, env) : undefined };
}

/** The file's bytes as they were before the change. */
async function restore(
  change: FileChange,
  current: Buffer,
  access: Access,
  signal: AbortSignal,
): Promise<Buffer | undefined> {
  const { id, reversal } = change;
  if (reversal.kind === 'delete') return undefined;
  if (reversal.kind === 'none')
    throw new RefusedError(`Refused: the change ${id} cannot be undone: ${reversal.reason}.`);
  let restored: Buffer | undefined;
  if (reversal.kind === 'copy') {
    restored = (await lookAt(access, reversal.path, signal)).bytes;
  } else {
    const file = editableText(current, nameOf(change));
    restored = encodeLike(
      file,
      replaceSpans(contentOf(file), reversal.replacements, ({ text }) => text),
    );
  }
  if (restored && slowHash(restored, id) === change.before) return restored;
  const source = reversal.kind === 'copy' ? `its copy, ${reversal.path}, is gone or altered` : 'its record is damaged';
  throw new Error(`The change ${id} cannot be undone: ${source}.`);
}

async function planUndo(change: FileChange, context: ChangeContext): Promise<UndoPlan> {
  const { id } = change;
  const name = nameOf(change);
  if (change.state === 'undone') {
    const file = isOwnChange(change, context.caller) ? `, to ${name},` : '';
    throw new UsageError(`The change ${id}${file} has been undone already.`);
  }
  const access = await accessFor(change, context);
  const look = await lookAt(access, change.path, context.signal);
  checkCanReplace(look, access);
  const now = look.bytes && slowHash(look.bytes, id);
  const isSameFile = look.real === change.path;

  if (isSameFile && now === change.before) {
    // By its ID it can still be undone, should a write that was held up arrive after all.
    await storeOf(context.env).save({ ...change, state: 'not-in-file' });
    throw new UsageError(`There is nothing to undo: ${name} is as it was before the change ${id}.`);
  }
  if (!isSameFile || !look.bytes || now !== change.after) {
    throw new RefusedError(
      `Refused: ${name} has changed since the change ${id}, and undo would lose that. Read it, and use ssh_edit.`,
    );
  }
  return { change, access, current: look.bytes, restored: await restore(change, look.bytes, access, context.signal) };
}

async function planFor(id: string | undefined, context: ChangeContext): Promise<UndoPlan> {
  const change = await findChange(id, context);
  if (!change)
    throw new UsageError(
      id === undefined
        ? 'There is no change to a remote file to undo.'
        : `There is no change "${id}" to a remote file.`,
    );
  try {
    return await planUndo(change, context);
  } catch (error) {
    const isEarlier = (other: FileChange): boolean => other.id < change.id && isOpenFor(context, other);
    const earlier = id === undefined ? await storeOf(context.env).findLatest(isEarlier) : undefined;
    if (earlier && error instanceof Error)
      error.message += ` The change before it is ${earlier.id}, to ${nameOf(earlier)}.`;
    throw error;
  }
}

const idOf = ({ change, access }: UndoPlan): string => `${change.id} ${whereOf(access)}`;

export async function previewUndo(id: string | undefined, context: ChangeContext): Promise<Preview> {
  const plan = await planFor(id, context);
  const { change, access, current, restored } = plan;
  const name = nameOf(change);
  const before = editableText(current, name);
  const after = contentOf(restored && editableText(restored, name));
  const replacements = [{ start: 0, end: contentOf(before).length, text: after }];
  // The caller wrote none of this, so the person too gets the diff with every secret masked.
  const diff = diffOf(
    { name, maskedAs: change.maskedAs, before, after, replacements, written: [] },
    context.redactor,
  ).text;
  const action = actionOn(restored ? 'Restore' : 'Delete', change.path, access);
  const heading = `${action}:\nThis undoes the change ${change.id}, made at ${formatTime(Date.parse(change.time))}.`;
  const text = [heading, diff, 'An undo cannot itself be undone.'].join('\n');
  const targets = await context.hosts.targetsOf([access.host]);
  return { id: idOf(plan), action, text, question: text, targets, isForApprovers: true };
}

export async function undo(id: string | undefined, context: ChangeContext): Promise<ToolResult> {
  const plan = await planFor(id, context);
  const { change, access, current, restored } = plan;
  const name = nameOf(change);
  if (context.previewId !== undefined && context.previewId !== idOf(plan)) {
    throw new RefusedError('Refused: the latest change is no longer the one that was shown. Call again.');
  }
  const dropCopyAt = change.reversal.kind === 'copy' ? change.reversal.path : undefined;
  const write = { real: change.path, expected: current, content: restored, dropCopyAt };
  const outcome = await sendWrite(access, write, context.signal);
  if (outcome.state === 'changed meanwhile') throw changedSinceShown(name);
  if (outcome.state === 'not written') throw new Error(`${name} was not changed: ${outcome.reason}`);
  if (outcome.state === 'unknown') {
    throw new Error(
      `It is not known whether ${name} was restored. ${outcome.reason} ssh_undo with change ${change.id} finds out.`,
    );
  }
  // If this fails, the next undo sees from the file that there is nothing to do.
  await storeOf(context.env)
    .save({ ...change, state: 'undone' })
    .catch(() => {});
  const done = restored ? 'has its old content again' : 'is deleted';
  return { text: `Undid the change ${change.id}: ${name} ${done}. No service was reloaded.`, undoes: change.id };
}
