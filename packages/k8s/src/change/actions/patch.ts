import { RefusedError, UsageError, type Redactor } from '@bowline/kit';
import { parseYaml } from '@bowline/kit/yaml';
import { hasStatus } from '../../cluster/api/errors.ts';
import { Masker } from '../../objects/masking/mask.ts';
import { fieldAt, fieldOf, isFields, sameJson } from '../../objects/json.ts';
import type { KubeObject } from '../../objects/object.ts';
import type { Proposal } from '../plan/plan.ts';
import type { WriteContext } from '../steps/step.ts';
import type { Write } from '../steps/send-request.ts';
import { proposeEdit, subjectOf, type Edit, type NamedArguments } from './named.ts';
import type { PatchType } from './arguments.ts';

/** A copy would bring a hidden value into plain sight, and a test would let it be guessed. */
function refuseProbing(operations: readonly unknown[], live: KubeObject, redactor: Redactor): void {
  const barred = live.kind === 'Secret' ? ['copy', 'move', 'test'] : ['copy', 'move'];
  const used = barred.find((op) => operations.some((operation) => fieldOf(operation, 'op') === op));
  if (used && !sameJson(new Masker(redactor).mask(live), live))
    throw new RefusedError(`Refused: a JSON patch may not use "${used}" on an object that holds secret values.`);
}

function touchesUnshownFields(patch: unknown): boolean {
  if (!Array.isArray(patch)) {
    return fieldOf(patch, 'status') !== undefined || fieldAt(patch, 'metadata', 'managedFields') !== undefined;
  }
  const writes = patch.filter((operation) => fieldOf(operation, 'op') !== 'test');
  const paths = writes.flatMap((operation) => [fieldOf(operation, 'path'), fieldOf(operation, 'from')]);
  return paths.some(
    (path) => typeof path === 'string' && /^$|^\/(?:status|metadata\/managedFields)(?:\/|$)/.test(path),
  );
}

/** No diff shows status or managedFields, yet a patch can write them: status, if the kind has no status subresource. */
function refuseUnshown(patch: unknown): void {
  if (touchesUnshownFields(patch))
    throw new UsageError('A patch may not touch status or metadata.managedFields: they belong to the cluster.');
}

function chooserFor(patch: unknown, type: PatchType | undefined, redactor: Redactor): Edit['chooseWrite'] {
  if (Array.isArray(patch) && (type ?? 'json') === 'json') {
    return (live) => {
      refuseProbing(patch, live, redactor);
      return { how: 'json', operations: patch };
    };
  }
  if (!isFields(patch) || type === 'json')
    throw new UsageError('patch must be one object or, for patch_type "json", one list of operations.');
  return async (_, tryDryRun) => {
    const write: Write = { how: type ?? 'strategic', patch };
    try {
      await tryDryRun(write);
      return write;
    } catch (error) {
      if (!hasStatus(error, 415)) throw error;
      if (type)
        throw new UsageError(
          'A custom kind takes no strategic patch. Use patch_type "merge", which replaces lists whole, or "json".',
        );
      return { how: 'merge', patch };
    }
  };
}

export async function proposePatch(
  writeContext: WriteContext,
  args: NamedArguments & { patch?: string | undefined; patch_type?: PatchType | undefined },
): Promise<Proposal> {
  if (args.patch === undefined) throw new UsageError('The action patch needs the argument patch.');
  const documents = parseYaml(args.patch, 'patch');
  const patch = documents.length === 1 ? documents[0] : undefined;
  refuseUnshown(patch);
  const chooseWrite = chooserFor(patch, args.patch_type, writeContext.redactor);
  return proposeEdit(writeContext, 'patch', await subjectOf(writeContext, args), { asked: patch, chooseWrite });
}
