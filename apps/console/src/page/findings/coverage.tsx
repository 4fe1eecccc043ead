import { plural } from '@bowline/kit';
import type { Diagnosis } from '../../api/types.ts';
import { Disclosure, Pairs } from '../parts/layout.tsx';
import { Notice } from '../parts/notice.tsx';
import { Clock } from '../parts/time.tsx';
import { nameOf } from '../parts/words.ts';

/** How far a diagnosis can be trusted: what it read, what it could not, and what is only a lead. */
export function Coverage({ diagnosis }: { diagnosis: Omit<Diagnosis, 'unrelated'> }) {
  const { at, conclusive, coverage, leads, not_checked: gaps, omitted } = diagnosis;
  const title =
    gaps.length > 0 ? `What was looked at, and ${plural(gaps.length, 'thing')} not checked` : 'What was looked at';
  return (
    <div class="stack-tight">
      {!conclusive && (
        <Notice tone="warn">
          <strong>The diagnosis is incomplete.</strong> Something that it needed could not be read.
        </Notice>
      )}
      {omitted > 0 && <Notice tone="plain">For lack of room, it left out {plural(omitted, 'milder finding')}.</Notice>}
      {leads.length > 0 && (
        <Disclosure title={`${plural(leads.length, 'lead')}: no problem now, but worth a look`}>
          {leads.map(({ object, text }, index) => (
            <p key={index} class="small">
              <strong>{nameOf(object)}:</strong> {text}
            </p>
          ))}
        </Disclosure>
      )}
      <Disclosure title={title}>
        <Pairs
          pairs={[
            ['Diagnosed', <Clock at={at} />],
            ['Coverage', coverage],
            ['Not checked', gaps.length > 0 && gaps.map(({ what, why }) => <p key={what}>{`${what}: ${why}`}</p>)],
          ]}
        />
      </Disclosure>
    </div>
  );
}
