import { listSome, UsageError } from '@bowline/kit';
import { fieldAt, fieldOf, parseJsonDocument } from '../../objects/json.ts';
import type { ChangeStore } from '../undo/store.ts';
import type { Proposal } from '../plan/plan.ts';
import type { WriteContext } from '../steps/step.ts';
import type { WriteRequest } from '../plan/plan-and-apply.ts';
import { proposeApply } from './apply.ts';
import type { ActionName, WriteArguments } from './arguments.ts';
import { proposeDrain } from './drain.ts';
import { proposeCordon, proposeDelete, proposeLabelsOrAnnotations, proposeScale } from './edits.ts';
import { proposePatch } from './patch.ts';
import { proposeRestart, proposeRollback } from './rollouts.ts';
import { proposeUndo } from './undo.ts';

interface Action {
  /** An argument that the action would ignore is refused. */
  takes: readonly (keyof WriteArguments)[];
  propose(writeContext: WriteContext, args: WriteArguments, changes: ChangeStore): Promise<Proposal>;
}

const NAMED = ['kind', 'name', 'namespace'] as const;
const ACTIONS: Record<ActionName, Action> = {
  apply: { takes: ['manifest', 'path', 'namespace', 'force'], propose: proposeApply },
  patch: { takes: [...NAMED, 'patch', 'patch_type'], propose: proposePatch },
  delete: { takes: NAMED, propose: proposeDelete },
  restart: { takes: NAMED, propose: proposeRestart },
  scale: { takes: [...NAMED, 'replicas'], propose: proposeScale },
  label: { takes: [...NAMED, 'values'], propose: proposeLabelsOrAnnotations },
  annotate: { takes: [...NAMED, 'values'], propose: proposeLabelsOrAnnotations },
  rollback: { takes: [...NAMED, 'revision'], propose: proposeRollback },
  cordon: { takes: NAMED, propose: proposeCordon },
  uncordon: { takes: NAMED, propose: proposeCordon },
  drain: { takes: [...NAMED, 'force', 'timeout_seconds'], propose: proposeDrain },
  undo: {
    takes: ['change'],
    propose: (writeContext, { change }, changes) => proposeUndo(writeContext, change, changes),
  },
};

const ACTION_SPECIFIC_ARGUMENTS = new Set(Object.values(ACTIONS).flatMap(({ takes }) => takes));

/** The actions that their arguments give away. A name alone, or with `force`, must not suggest a delete or a drain. */
const RECOGNISABLE_ACTIONS = [
  { name: 'apply', by: 'manifest' },
  { name: 'patch', by: 'patch' },
  { name: 'scale', by: 'replicas' },
  { name: 'rollback', by: 'revision' },
] as const;

function refuseIgnoredArguments(args: WriteArguments): void {
  // A model that fills in every argument gives 0 or false for those of the other actions.
  const given = [...ACTION_SPECIFIC_ARGUMENTS].filter((key) => args[key]);
  const ignoredBy = (name: ActionName) => given.find((key) => !ACTIONS[name].takes.includes(key));
  const ignored = ignoredBy(args.action);
  if (!ignored) return;
  const takes = listSome(ACTIONS[args.action].takes);
  const meant = RECOGNISABLE_ACTIONS.find(({ name, by }) => given.includes(by) && !ignoredBy(name));
  const hint = meant ? ` These arguments fit the action "${meant.name}".` : '';
  throw new UsageError(`${ignored} does nothing in the action "${args.action}", which takes: ${takes}.${hint}`);
}

/** A fix names its object beside its manifest. Any other name is refused, since it would be ignored. */
function withoutNameOfManifest(args: WriteArguments): WriteArguments {
  if (args.action !== 'apply' || args.manifest === undefined || args.name === undefined) return args;
  const object = parseJsonDocument(args.manifest);
  const isItsName = fieldOf(object, 'kind') === args.kind && fieldAt(object, 'metadata', 'name') === args.name;
  return isItsName ? { ...args, kind: undefined, name: undefined } : args;
}

export function writeRequestOf(given: WriteArguments): WriteRequest {
  const args = withoutNameOfManifest(given);
  refuseIgnoredArguments(args);
  const action = ACTIONS[args.action];
  return {
    context: args.context,
    plan: args.plan,
    isWrittenInCall: (args.manifest ?? args.patch ?? args.values) !== undefined,
    propose: (writeContext, changes) => action.propose(writeContext, args, changes),
  };
}
