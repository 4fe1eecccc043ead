// The actions that are one small write.
import { UsageError } from '@bowline/kit';
import { NODES } from '../../objects/kinds.ts';
import { isSameResource } from '../../objects/resource.ts';
import { mapFields, type Fields } from '../../objects/json.ts';
import { scaleAction } from '../plan/action.ts';
import type { Proposal } from '../plan/plan.ts';
import type { WriteContext } from '../steps/step.ts';
import { proposeEdit, subjectOf, type Edit, type NamedArguments } from './named.ts';

const mergeEdit = (patch: Fields): Edit => ({ asked: patch, chooseWrite: () => ({ how: 'merge', patch }) });

export async function proposeDelete(writeContext: WriteContext, args: NamedArguments): Promise<Proposal> {
  return proposeEdit(writeContext, 'delete', await subjectOf(writeContext, args), {
    asked: 'delete',
    chooseWrite: () => ({ how: 'delete' }),
  });
}

export async function proposeScale(
  writeContext: WriteContext,
  args: NamedArguments & { replicas?: number | undefined },
): Promise<Proposal> {
  const { replicas } = args;
  if (replicas === undefined) throw new UsageError('scale needs replicas.');
  const subject = await subjectOf(writeContext, args);
  if (!subject.resource.subresources.includes('scale'))
    throw new UsageError(`A ${subject.resource.kind} cannot be scaled.`);
  const proposal = proposeEdit(
    writeContext,
    'scale',
    { ...subject, subresource: 'scale' },
    mergeEdit({ spec: { replicas } }),
    ` to ${replicas}`,
  );
  return { ...proposal, actionOf: ([step]) => scaleAction(subject.name, step) };
}

/** For cordon, uncordon and drain. */
export async function proposeCordon(writeContext: WriteContext, args: NamedArguments): Promise<Proposal> {
  const subject = await subjectOf(writeContext, { ...args, kind: args.kind ?? NODES.kind });
  if (!isSameResource(subject.resource, NODES)) throw new UsageError(`${args.action} is for a Node.`);
  return proposeEdit(
    writeContext,
    args.action,
    subject,
    mergeEdit({ spec: { unschedulable: args.action === 'uncordon' ? null : true } }),
  );
}

function asText(value: unknown, key: string): string | null {
  if (value === null || typeof value === 'string') return value;
  if (Number.isInteger(value) && !Number.isSafeInteger(value))
    throw new UsageError(`values.${key} is a number so large that JSON may have rounded it. Put it in quotes.`);
  if (typeof value === 'number' || typeof value === 'boolean') return String(value);
  throw new UsageError(`values.${key} must be a string, or null to remove the key.`);
}

/** For label and annotate. */
export async function proposeLabelsOrAnnotations(
  writeContext: WriteContext,
  args: NamedArguments & { values?: Fields | undefined },
): Promise<Proposal> {
  const entries = Object.entries(mapFields(args.values ?? {}, asText));
  if (entries.length === 0)
    throw new UsageError(`${args.action} needs values, such as {"team": "shop"}. Null removes a key.`);
  // kubectl removes a key that is written as `key-`. No real key ends in a hyphen.
  const values = Object.fromEntries(
    entries.map(([key, value]) => (key.endsWith('-') && !value ? [key.slice(0, -1), null] : [key, value])),
  );
  const patch = { metadata: { [args.action === 'label' ? 'labels' : 'annotations']: values } };
  return proposeEdit(writeContext, args.action, await subjectOf(writeContext, args), mergeEdit(patch));
}
