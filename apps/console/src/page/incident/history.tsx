import type { TimelineEntry } from '@bowline/kit';
import type { Incident, IncidentEvent } from '../../api/types.ts';
import { ChangeHead, gapMoment, Moments, TimelineLimits, type Moment } from '../changes/timeline.tsx';
import { Disclosure, Section } from '../parts/layout.tsx';
import { Diff } from '../parts/lines.tsx';
import { Notice, type Tone } from '../parts/notice.tsx';
import { withShortTimes } from '../parts/words.ts';

const MOMENTS_BEFORE = 4;
const TONES: Partial<Record<IncidentEvent['kind'], Tone>> = { answer: 'info', change: 'info', closed: 'good' };

function eventMoment({ at, kind, text }: IncidentEvent, index: number): Moment {
  return { key: `event ${index}`, at, tone: TONES[kind] ?? 'plain', content: <p>{withShortTimes(text)}</p> };
}

function changeMoment(entry: TimelineEntry): Moment {
  const content = (
    <div>
      <ChangeHead entry={entry} />
      {entry.diff.length > 0 && (
        <Disclosure title="Diff">
          <Diff lines={entry.diff} />
        </Disclosure>
      )}
    </div>
  );
  // The cluster dates a change in whole seconds. One of Bowline's goes last in its second, after the yes that let it.
  const at = entry.change ? new Date(new Date(entry.time).setUTCMilliseconds(999)).toISOString() : entry.time;
  return { key: entry.id, at, tone: 'warn', content };
}

/** The incident's own events and the cluster's changes on one line, oldest first. */
export function History({ incident: { events, background, causes, opened_at: openedAt } }: { incident: Incident }) {
  const { value: timeline, problem } = background.changes ?? {};
  const changes = timeline ? [...timeline.entries.toReversed().map(changeMoment), ...timeline.gaps.map(gapMoment)] : [];
  const moments = [...changes, ...events.map(eventMoment)].sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  // The story begins with the change that is blamed or, failing that, shortly before the incident.
  const blamedAt = moments.findIndex(({ key }) => causes.some(({ finding }) => finding.edit?.id === key));
  const openedIndex = moments.filter(({ at }) => Date.parse(at) < Date.parse(openedAt)).length;
  const start = blamedAt >= 0 ? Math.min(blamedAt, openedIndex) : Math.max(openedIndex - MOMENTS_BEFORE, 0);
  return (
    <Section title="Timeline">
      {start > 0 && (
        <Disclosure title={`${start} earlier`}>
          <Moments moments={moments.slice(0, start)} />
        </Disclosure>
      )}
      <Moments moments={moments.slice(start)} />
      {timeline && <TimelineLimits timeline={timeline} />}
      {problem && <Notice tone="plain">The cluster’s changes could not be read: {problem}</Notice>}
    </Section>
  );
}
