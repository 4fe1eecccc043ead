import { plural } from '@bowline/kit';
import type { Conversation, Verification } from '../../api/types.ts';
import { Moments } from '../changes/timeline.tsx';
import { useQuery } from '../data/address.ts';
import { path, withQuery } from '../data/request.ts';
import { useResource } from '../data/use-resource.ts';
import { ViewHead } from '../parts/layout.tsx';
import { Notice } from '../parts/notice.tsx';
import { Loaded } from '../parts/states.tsx';
import { entryMoment } from './entry.tsx';

function Verdict({ verification: { entries, problems, notes } }: { verification: Verification }) {
  const isIntact = problems.length === 0;
  return (
    <Notice tone={isIntact ? 'good' : 'bad'}>
      <p>
        <strong>{isIntact ? 'Verified.' : 'This record was altered.'}</strong>{' '}
        {isIntact && `The chain of hashes holds over ${plural(entries, 'entry', 'entries')}.`}
      </p>
      {[...problems, ...notes].map((line) => (
        <p key={line}>{line}</p>
      ))}
    </Notice>
  );
}

export function ConversationView({ id }: { id: string }) {
  const { offset } = useQuery('offset');
  const resource = useResource<Conversation>(withQuery(path`/api/record/${id}`, { offset }), {
    on: ({ type }) => type === 'question',
  });
  return (
    <div class="narrow stack">
      <ViewHead title="A conversation’s record">
        <p class="muted small">{id}</p>
      </ViewHead>
      <Loaded resource={resource} what="the record">
        {({ entries, verification, next_offset: next }) => (
          <>
            <Verdict verification={verification} />
            {entries.length > 0 && <Moments moments={entries.map(entryMoment)} />}
            {next !== undefined && (
              <div>
                <a class="button" href={`?offset=${next}`} onClick={() => window.scrollTo(0, 0)}>
                  Later entries
                </a>
              </div>
            )}
          </>
        )}
      </Loaded>
    </div>
  );
}
