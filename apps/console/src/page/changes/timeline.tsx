// The parts of a timeline, which the Changes view and an incident share.
import { listSome, plural, type TimelineEntry, type WatchGap } from '@bowline/kit';
import type { ComponentChildren } from 'preact';
import type { Timeline } from '../../api/types.ts';
import { Facts } from '../parts/layout.tsx';
import { Notice, type Tone } from '../parts/notice.tsx';
import { Clock, dayOf, timeOfDay } from '../parts/time.tsx';
import { nameOf } from '../parts/words.ts';

export interface Moment {
  key: string;
  at: string;
  tone: Tone;
  content: ComponentChildren;
}

/** Moments on a line, in the order given, under the date of each day. */
export function Moments({ moments }: { moments: Moment[] }) {
  const days = [...new Set(moments.map(({ at }) => dayOf(at)))];
  return (
    <div class="card stack">
      {days.map((day) => (
        <div key={day} class="stack">
          <p class="day">{day}, UTC</p>
          <ol class="moments">
            {moments
              .filter(({ at }) => dayOf(at) === day)
              .map(({ key, at, tone, content }) => (
                <li key={key} class={`tone-${tone}`}>
                  <time dateTime={at}>{timeOfDay(at)}</time>
                  <div class="stack-tight">{content}</div>
                </li>
              ))}
          </ol>
        </div>
      ))}
    </div>
  );
}

/** What changed, and by whose hand. */
export function ChangeHead({ entry, showsNamespace = false }: { entry: TimelineEntry; showsNamespace?: boolean }) {
  const { object, summary, by, cause, change, not_before: earliest } = entry;
  const facts = [
    showsNamespace && object.namespace,
    change ? `by Bowline, as change ${change.id}` : by && `by ${by}`,
    change?.undoes && `undoes ${change.undoes}`,
    change?.undone_by && `undone by ${change.undone_by}`,
    cause && `“${cause}”`,
    earliest && (
      <>
        or as early as <Clock at={earliest} />
      </>
    ),
  ];
  return (
    <div>
      <p>
        <strong>{nameOf(object)}</strong> {summary}
      </p>
      <Facts facts={facts} />
    </div>
  );
}

export function gapMoment({ from, to, why, kinds }: WatchGap): Moment {
  const content = (
    <Notice tone="warn">
      <strong>Changes {kinds && `to ${listSome(kinds)} `}may have been missed</strong> from here until{' '}
      {to ? <Clock at={to} /> : 'now'}: {why}
    </Notice>
  );
  return { key: `gap ${from} ${kinds?.join()}`, at: from, tone: 'warn', content };
}

/** What a timeline does not know. */
export function TimelineLimits({ timeline }: { timeline: Timeline }) {
  const { remembers_since: memory, omitted, not_read: notRead } = timeline;
  return (
    <div class="stack-tight small muted">
      {omitted > 0 && <p>For lack of room, this leaves out {plural(omitted, 'change')}.</p>}
      {memory ? (
        <p>
          Old values and deletions are known since <Clock at={memory} />.
        </p>
      ) : (
        <p>Bowline does not watch here, so old values and deletions are not known.</p>
      )}
      {notRead.map(({ what, why }) => (
        <p key={what}>
          Not read: {what} ({why}).
        </p>
      ))}
    </div>
  );
}
