// Shows a change to a remote file, and makes it.
import { posix } from 'node:path';
import { formatBytes, messageOf, newChangeId, type Preview, RefusedError, type ToolResult } from '@bowline/kit';
import { diffOf } from '@bowline/kit/edits';
import { sudoOn } from '../command/sudo.ts';
import { checkRemotePath } from '../places/credential-places.ts';
import { slowHash } from '../slow-hash.ts';
import { routeOf } from '../target.ts';
import { type Access, type ChangeContext, type Look, lookAt } from './look.ts';
import { type ChangeRequest, type Plan, planChange } from './plan.ts';
import { actionOn, changedSinceShown, previewIdOf, whereOf } from './question.ts';
import { sendWrite } from './send-write.ts';
import { type FileChange, FORMAT_VERSION, storeOf } from './store.ts';
import { verdictOnUndo } from './verdict.ts';

/** The ID of the question about a change that cannot be made. */
const IMPOSSIBLE = 'impossible';

async function lookAtTarget(request: ChangeRequest, context: ChangeContext): Promise<{ access: Access; look: Look }> {
  const host = await context.hosts.get(request.host);
  const access = { host, sudo: request.sudo ? sudoOn(host.target, context.env) : undefined };
  checkRemotePath(request.path);
  const look = await lookAt(access, request.path.replace(/^~\/+/, ''), context.signal);
  return { access, look };
}

/** The lines of the question before and after its diff, and its ID. */
function frameOf(request: ChangeRequest, plan: Plan, access: Access, context: ChangeContext) {
  const { look, bytes, warnings } = plan;
  const askedAs = look.real === request.path ? '' : ` (asked for as ${request.path})`;
  const file = `${look.real}${askedAs} ${whereOf(access)}`;
  const heading = look.bytes ? `Change ${file}:` : `Create ${file}, with ${look.ifCreated}:`;
  const notes = [...warnings.map((warning) => `! ${warning}`), verdictOnUndo(plan, access, context)];
  return { heading, notes, id: previewIdOf([heading, ...notes], [look.bytes, bytes]) };
}

/** Reads the file, and gives the diff. `readsUnasked` says whether the caller may read this host's files anyway. */
export async function previewChange(
  request: ChangeRequest,
  readsUnasked: boolean,
  context: ChangeContext,
): Promise<Preview> {
  const { access, look } = await lookAtTarget(request, context);
  const targets = await context.hosts.targetsOf([access.host]);
  const isForApprovers = !readsUnasked || Boolean(request.sudo);
  let plan: Plan;
  try {
    plan = planChange(request, access, look, context.redactor);
  } catch (error) {
    if (!isForApprovers) throw error;
    // "`old` is not in the file" is a fact about the file. By trying many edits, a model could read it with nobody asked.
    const heading = `This change to ${request.path} ${whereOf(access)} cannot be made:`;
    const text = `${heading}\n  ${messageOf(error)}\nNothing will be changed. A yes only tells the caller why.`;
    const action = 'Tell the caller why this change cannot be made';
    return { id: IMPOSSIBLE, action, text, targets, isForApprovers };
  }
  const { heading, notes, id } = frameOf(request, plan, access, context);
  const diff = diffOf(plan.change, context.redactor);
  const around = (text: string): string => [heading, text, ...notes].join('\n');
  const action = actionOn(look.bytes ? 'Change' : 'Create', look.real, access);
  return { id, action, text: around(diff.text), question: around(diff.question), targets, isForApprovers };
}

/** The plan for the file as it is now. Throws unless that is the one that was approved. */
function approvedPlan(request: ChangeRequest, access: Access, look: Look, context: ChangeContext): Plan {
  const { previewId } = context;
  const name = `${request.host}:${request.path}`;
  let plan: Plan;
  try {
    plan = planChange(request, access, look, context.redactor);
  } catch (error) {
    throw previewId === undefined || previewId === IMPOSSIBLE ? error : changedSinceShown(name);
  }
  if (previewId !== undefined && previewId !== frameOf(request, plan, access, context).id)
    throw changedSinceShown(name);
  if (previewId === undefined && plan.revealsSecrets) {
    throw new RefusedError(
      'Refused: after this edit, a value that is masked now would be readable, and nobody has seen the diff. Keep what marks it as a secret.',
    );
  }
  return plan;
}

function recordOf(
  { look, change, bytes, reversal }: Plan,
  { host, sudo }: Access,
  caller: string | undefined,
): FileChange {
  const id = newChangeId();
  const before = look.bytes && slowHash(look.bytes, id);
  const after = slowHash(bytes, id);
  return {
    version: FORMAT_VERSION,
    id,
    time: new Date().toISOString(),
    caller,
    host: host.target.name,
    route: routeOf(host.target),
    path: look.real,
    maskedAs: change.maskedAs,
    sudo: sudo !== undefined,
    state: 'pending',
    before,
    after,
    reversal: reversal.kind === 'copy' ? { ...reversal, path: posix.join(reversal.path, id) } : reversal,
  };
}

/** Records the change, and then writes the file. */
export async function applyChange(request: ChangeRequest, context: ChangeContext): Promise<ToolResult> {
  const { access, look } = await lookAtTarget(request, context);
  const plan = approvedPlan(request, access, look, context);
  const { name } = plan.change;
  const store = storeOf(context.env);
  const record = recordOf(plan, access, context.caller);
  const { id, reversal } = record;
  await store.save(record).catch((error: unknown) => {
    throw new Error(`Nothing was changed, because the change could not be recorded for undo: ${messageOf(error)}`);
  });

  const keepCopyAt = reversal.kind === 'copy' ? reversal.path : undefined;
  const write = { real: look.real, expected: look.bytes, content: plan.bytes, keepCopyAt, checksSyntax: true };
  const outcome = await sendWrite(access, write, context.signal);
  if (outcome.state === 'unknown') {
    const text = `It is not known whether ${name} was written. ${outcome.reason} ssh_undo with change ${id} finds out.`;
    return { text, failure: 'failed', change: id };
  }
  if (outcome.state !== 'written') {
    await store.remove(id);
    throw outcome.state === 'changed meanwhile'
      ? changedSinceShown(name)
      : new Error(`${name} was not changed: ${outcome.reason}`);
  }

  // A record that stays pending is undone just the same.
  await store.save({ ...record, state: 'done' }).catch(() => {});
  const facts = [formatBytes(plan.bytes.length), ...(look.bytes ? [] : [look.ifCreated])];
  const done = `${look.bytes ? 'Changed' : 'Created'} ${name} (${facts.join(', ')}). No service was reloaded.`;
  const undo =
    reversal.kind === 'none' ? `It cannot be undone: ${reversal.reason}.` : `ssh_undo takes it back: change ${id}.`;
  return { text: [done, ...plan.warnings, undo].join('\n'), change: id };
}
