import { plural } from '@bowline/kit';
import type { RecordSearch } from '../../api/types.ts';
import { useQuery } from '../data/address.ts';
import { path, withQuery } from '../data/request.ts';
import { usePerson } from '../data/session.ts';
import { useResource } from '../data/use-resource.ts';
import { Choice, Field } from '../parts/controls.tsx';
import { Filters } from '../parts/filters.tsx';
import { Facts, ViewHead } from '../parts/layout.tsx';
import { Empty, Loaded } from '../parts/states.tsx';
import { Clock } from '../parts/time.tsx';
import { personOf } from '../parts/words.ts';

const PERIODS = { '': 'Any time', '1h': 'Last hour', '24h': 'Last day', '7d': 'Last week', '30d': 'Last 30 days' };

function Results({ found, isFiltered }: { found: RecordSearch; isFiltered: boolean }) {
  if (found.conversations.length === 0) {
    return (
      <Empty icon="search" title={isFiltered ? 'Nothing in the record matches' : 'The record is empty'}>
        <p>{isFiltered ? <a href="/record">Clear the search</a> : 'It begins with the first call.'}</p>
      </Empty>
    );
  }
  return (
    <>
      <ul class="list">
        {found.conversations.map(({ id, started_at: start, origin, caller, calls, lines }) => (
          <li key={id} class="stack-tight">
            <div class="row spread">
              <a class="row-link" href={path`/record/${id}`}>
                {personOf(caller)}, through {origin}
              </a>
              <Facts facts={[plural(calls, 'call'), <Clock at={start} />]} />
            </div>
            {lines.map((line, index) => (
              <code key={index} class="muted one-line">
                {line}
              </code>
            ))}
          </li>
        ))}
      </ul>
      {found.has_more && <p class="small muted">There are older ones. Narrow the search to see them.</p>}
    </>
  );
}

export function RecordView() {
  const isApprover = usePerson().role === 'approver';
  const query = useQuery('text', 'person', 'tool', 'since', 'until');
  const resource = useResource<RecordSearch>(withQuery('/api/record', query), {
    on: ({ type }) => type === 'question',
  });
  return (
    <div class="narrow stack-wide">
      <div class="stack">
        <ViewHead title="Record">
          <p class="muted">
            Calls, who made them, and who said yes.{!isApprover && ' You see your own and Bowline’s.'}
          </p>
        </ViewHead>
        <Filters verb="Search">
          <Field label="Text" name="text" initial={query.text} isWide />
          <Field label="Person" name="person" initial={query.person} placeholder="Anyone" />
          <Field label="Tool" name="tool" initial={query.tool} placeholder="Any" />
          <Choice label="Period" name="since" initial={query.since} choices={PERIODS} />
        </Filters>
      </div>
      <Loaded resource={resource} what="the record">
        {(found) => <Results found={found} isFiltered={Object.values(query).some(Boolean)} />}
      </Loaded>
    </div>
  );
}
