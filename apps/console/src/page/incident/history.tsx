import type { TimelineEntry } from '@bowline/kit';
import type { Incident, IncidentEvent } from '../../api/types.ts';
import { ChangeHead, gapMoment, Moments, TimelineLimits, type Moment } from '../changes/timeline.tsx';
import { Disclosure, Section } from '../parts/layout.tsx';
import { Diff } from '../parts/lines.tsx';
import { Notice, type Tone } from '../parts/notice.tsx';

const TONES: Partial<Record<IncidentEvent['kind'], Tone>> = { answer: 'info', change: 'info', closed: 'good' };

function eventMoment({ at, kind, text }: IncidentEvent, index: number): Moment {
  return { key: `event ${index}`, at, tone: TONES[kind] ?? 'plain', content: <p>{text}</p> };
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
  return { key: entry.id, at: entry.time, tone: 'warn', content };
}

/** The incident's own events and the cluster's changes on one line, oldest first. */
export function History({ incident: { events, background } }: { incident: Incident }) {
  const { value: timeline, problem } = background.changes ?? {};
  const changes = timeline ? [...timeline.entries.toReversed().map(changeMoment), ...timeline.gaps.map(gapMoment)] : [];
  const moments = [...changes, ...events.map(eventMoment)].sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  return (
    <Section title="Timeline">
      <Moments moments={moments} />
      {timeline && <TimelineLimits timeline={timeline} />}
      {problem && <Notice tone="plain">The cluster’s changes could not be read: {problem}</Notice>}
    </Section>
  );
}
