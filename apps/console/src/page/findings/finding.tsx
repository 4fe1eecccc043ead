import { listSome } from '@bowline/kit';
import type { ComponentChildren } from 'preact';
import type { Finding } from '../../api/types.ts';
import { Disclosure, Pairs } from '../parts/layout.tsx';
import { Diff, PlainText } from '../parts/lines.tsx';
import { Badge, Notice, SEVERITY_LOOKS } from '../parts/notice.tsx';
import { nameOf, sentence } from '../parts/words.ts';

/** The edit or rollout that the finding blames, with the old values. */
export function BlamedChange({ finding: { edit, change } }: { finding: Finding }) {
  const rollout = change && `${nameOf(change.workload)}, revision ${change.from_revision} → ${change.to_revision}`;
  return (
    <>
      {edit && edit.diff.length > 0 && <Diff lines={edit.diff} />}
      {change && <Diff lines={[rollout ?? '', ...change.diff]} />}
    </>
  );
}

export function Evidence({ finding }: { finding: Finding }) {
  const { evidence, affected, more_affected: more } = finding;
  const affects = listSome(affected.map(nameOf), 12) + (more ? `, besides ${more} others` : '');
  if (evidence.length === 0 && !affects) return null;
  return (
    <Disclosure title="Evidence, and what it affects">
      {evidence.length > 0 && <PlainText text={evidence.join('\n\n')} />}
      <Pairs pairs={[['Affects', affects]]} />
    </Disclosure>
  );
}

/** What a person should know before, or in place of, a fix. */
export function Advice({ finding: { next, managed_by: manager } }: { finding: Finding }) {
  return (
    <>
      {next && (
        <Notice tone="info">
          <strong>Next:</strong> {next}
        </Notice>
      )}
      {manager && <Notice tone="plain">It is managed by {manager}, so the lasting fix belongs there.</Notice>}
    </>
  );
}

/** A finding in a list. `children` are what can be done about it. */
export function FindingRow({ finding, children }: { finding: Finding; children?: ComponentChildren }) {
  return (
    <li class="stack-tight">
      <div class="row spread">
        <strong>{nameOf(finding.object)}</strong>
        <Badge {...SEVERITY_LOOKS[finding.severity]} />
      </div>
      <p class="small">{sentence(finding.cause)}</p>
      <Evidence finding={finding} />
      {children}
    </li>
  );
}
