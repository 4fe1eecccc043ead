// How one document of a manifest is written.
import { listSome } from '@bowline/kit';
import { hasStatus, type ApiError } from '../../api/errors.ts';
import { isCustom } from '../../api/resource.ts';
import { mergeThreeWays } from '../../manifests/three-way.ts';
import { withValueAt } from '../../objects/changes.ts';
import { contentOf, mergePatchBetween } from '../../objects/content.ts';
import { canonicalJson, isFields, parseJsonDocument, sameJson } from '../../objects/json.ts';
import { LAST_APPLIED, type KubeObject } from '../../objects/object.ts';
import type { Intent } from '../step.ts';
import { FIELD_MANAGER, type Subject, type Write } from '../write.ts';

/** Our own scale or patch counts as another manager's, and so does the apply that this one follows. */
const OURS = new Set([FIELD_MANAGER, 'kubectl-client-side-apply', 'before-first-apply']);

/** The fields in conflict, by manager. */
function conflictsOf({ causes }: ApiError): Map<string, string[]> {
  const conflicts = new Map<string, string[]>();
  for (const { reason, message = '', field = '' } of causes) {
    const manager =
      reason === 'FieldManagerConflict' ? /^conflict with "((?:[^"\\]|\\.)*)"/.exec(message)?.[1] : undefined;
    if (manager !== undefined) conflicts.set(manager, [...(conflicts.get(manager) ?? []), field.replace(/^\./, '')]);
  }
  return conflicts;
}

function asKubectlWould(subject: Subject, manifest: KubeObject, live: KubeObject): Write | undefined {
  const last = parseJsonDocument(live.metadata.annotations?.[LAST_APPLIED] ?? '');
  if (!isFields(last) || !isFields(last.metadata)) return undefined;
  const lastContent = contentOf(last as unknown as KubeObject);
  const merged = mergeThreeWays(lastContent, manifest, live, isCustom(subject.resource) ? undefined : live.kind);
  // kubectl's next apply goes by the annotation, which it writes with `annotations` always present.
  const record = { ...manifest, metadata: { ...manifest.metadata, annotations: manifest.metadata.annotations ?? {} } };
  const isRecorded = sameJson(lastContent, record) || sameJson(lastContent, manifest);
  const wanted = isRecorded
    ? merged
    : withValueAt(merged, ['metadata', 'annotations', LAST_APPLIED], `${canonicalJson(record)}\n`);
  return { how: 'merge', patch: mergePatchBetween(live, wanted as KubeObject) };
}

/** `warn` is told of the fields that `force` takes from others. */
export function applyIntent(
  subject: Subject,
  manifest: KubeObject,
  force: boolean,
  warn: (warning: string) => void,
): Intent {
  const choose: Intent['choose'] = async (live, tryOut) => {
    const polite: Write = { how: 'apply', manifest, force: false };
    if (!live) return polite;
    // Any other error comes again from the write that is chosen, if it holds for that one too.
    const conflicts = await tryOut(polite).then(
      () => new Map<string, string[]>(),
      (error: unknown) => {
        if (hasStatus(error, 409)) return conflictsOf(error);
        if (hasStatus(error, 422)) return new Map<string, string[]>();
        throw error;
      },
    );
    const theirs = [...conflicts].filter(([manager]) => !OURS.has(manager));
    const owned = theirs.map(([manager, fields]) => `"${manager}" owns ${listSome(fields)}`).join('; ');
    if (owned && !force)
      throw new Error(`Conflict: ${owned}. Leave those fields out, or pass force to take them over.`);
    if (owned) warn(`force takes fields over: ${owned}`);
    return asKubectlWould(subject, manifest, live) ?? (conflicts.size > 0 ? { ...polite, force: true } : polite);
  };
  return { subject, asked: manifest, choose };
}
