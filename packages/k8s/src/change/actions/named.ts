// What the actions on one existing object share.
import { UsageError } from '@bowline/kit';
import type { ServedKind } from '../../cluster/api/catalogue.ts';
import { notFound } from '../../cluster/places.ts';
import type { KubeObject } from '../../objects/object.ts';
import { namespaceForWrite } from '../steps/permission.ts';
import { capitalised, titleInAction } from '../plan/action.ts';
import type { Proposal } from '../plan/plan.ts';
import { titleOfSubject, type RequestedChange, type WriteContext } from '../steps/step.ts';
import type { WriteResult, Subject, Write } from '../steps/send-request.ts';

export interface NamedArguments {
  action: string;
  kind?: string | undefined;
  name?: string | undefined;
  namespace?: string | undefined;
}

export async function subjectOf(
  { cluster }: WriteContext,
  { action, kind, name, namespace }: NamedArguments,
): Promise<Subject & { resource: ServedKind }> {
  if (kind === undefined || name === undefined) throw new UsageError(`${action} needs kind and name.`);
  const resource = await cluster.resolve(kind);
  return { resource, namespace: namespaceForWrite(cluster, resource, namespace), name };
}

export interface Edit extends Pick<RequestedChange, 'asked' | 'irreversible'> {
  chooseWrite(live: KubeObject, tryDryRun: (write: Write) => Promise<WriteResult>): Write | Promise<Write>;
}

export function proposeEdit(
  { cluster }: WriteContext,
  action: string,
  subject: Subject,
  edit: Edit,
  detail = '',
): Proposal {
  const chooseWrite: RequestedChange['chooseWrite'] = async (live, tryDryRun) => {
    if (!live) throw await notFound(cluster, subject);
    return edit.chooseWrite(live, tryDryRun);
  };
  return {
    summary: `${action} ${titleOfSubject(subject)}${detail}`,
    actionOf: () => `${action === 'rollback' ? 'Roll back' : capitalised(action)} ${titleInAction(subject)}${detail}`,
    requestedChanges: [{ ...edit, subject, chooseWrite }],
  };
}
