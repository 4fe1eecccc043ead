import type { TimelineEntry } from '@bowline/kit';
import type { AskToPutBack, Changes, Status, Timeline } from '../../api/types.ts';
import { useQuery } from '../data/address.ts';
import { withQuery } from '../data/request.ts';
import { useResource } from '../data/use-resource.ts';
import { Choice, Field } from '../parts/controls.tsx';
import { Filters } from '../parts/filters.tsx';
import { Disclosure, ViewHead } from '../parts/layout.tsx';
import { Diff } from '../parts/lines.tsx';
import { Empty, Loaded } from '../parts/states.tsx';
import { Clock } from '../parts/time.tsx';
import { AskButton, UndoButton } from '../questions/ask-buttons.tsx';
import { ChangeHead, gapMoment, Moments, TimelineLimits, type Moment } from './timeline.tsx';

const PERIODS = { '1h': 'Last hour', '6h': 'Last 6 hours', '24h': 'Last day', '7d': 'Last week' };
const DEFAULT_PERIOD = '6h';
const REFRESH_SECONDS = 10;
const MOST_OPEN_LINES = 8;

function WayBack({ entry, context }: { entry: TimelineEntry; context: string }) {
  const { id, object, change, put_back: putBack, no_put_back: whyNot } = entry;
  if (change?.undone_by) return null;
  if (change?.can_undo) return <UndoButton change={change.id} context={context} />;
  if (!putBack) return whyNot ? <p class="small muted">{whyNot}</p> : null;
  const body: AskToPutBack = { entry: id, namespace: object.namespace, context };
  return (
    <AskButton url="/api/changes/put-back" body={body} icon="undo">
      Put this back…
    </AskButton>
  );
}

function ChangeList({ timeline, canWrite }: { timeline: Timeline; canWrite: boolean }) {
  const { entries, gaps, context, namespace, since } = timeline;

  function momentOf(entry: TimelineEntry): Moment {
    const { length } = entry.diff;
    const diff = <Diff lines={entry.diff} />;
    const content = (
      <>
        <ChangeHead entry={entry} showsNamespace={namespace === undefined} />
        {length > MOST_OPEN_LINES ? (
          <Disclosure title={`Diff of ${length} lines`}>{diff}</Disclosure>
        ) : (
          length > 0 && diff
        )}
        {canWrite && <WayBack entry={entry} context={context} />}
      </>
    );
    return { key: entry.id, at: entry.time, tone: entry.change ? 'info' : 'plain', content };
  }

  const moments = [...entries.map(momentOf), ...gaps.map(gapMoment)];
  moments.sort((a, b) => Date.parse(b.at) - Date.parse(a.at));
  return (
    <>
      {entries.length === 0 && (
        <Empty icon="clock" title="No changes found">
          <p>
            None in {namespace ?? 'any namespace'} of {context} since <Clock at={since} />.
          </p>
        </Empty>
      )}
      {moments.length > 0 && <Moments moments={moments} />}
      <TimelineLimits timeline={timeline} />
    </>
  );
}

export function ChangesView({ status }: { status: Status | undefined }) {
  const query = useQuery('namespace', 'context', 'since');
  const since = query.since || DEFAULT_PERIOD;
  const changes = useResource<Changes>(withQuery('/api/changes', { ...query, since }), {
    on: ({ type }) => type === 'question',
    everySeconds: REFRESH_SECONDS,
  });
  return (
    <div class="narrow stack-wide">
      <div class="stack">
        <ViewHead title="Changes">
          <p class="muted">What changed in the cluster, newest first.</p>
        </ViewHead>
        <Filters verb="Show">
          <Field label="Namespace" name="namespace" initial={query.namespace} placeholder="All" />
          <Field label="Context" name="context" initial={query.context} placeholder="Default" />
          <Choice label="Period" name="since" initial={since} choices={PERIODS} />
        </Filters>
      </div>
      <Loaded resource={changes} what="the changes">
        {({ timeline }) => <ChangeList timeline={timeline} canWrite={status?.can_write ?? false} />}
      </Loaded>
    </div>
  );
}
