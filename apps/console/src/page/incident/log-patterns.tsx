import type { ListedPattern } from '@bowline/kit';
import type { ObjectLog } from '../../incidents/types.ts';
import { Disclosure, Facts } from '../parts/layout.tsx';
import { PlainText } from '../parts/lines.tsx';
import { Badge } from '../parts/notice.tsx';
import { clockOf } from '../parts/time.tsx';

const MOST_ERRORS = 3;

function ErrorPattern({ pattern: { count, trend, example, first_at: firstAt } }: { pattern: ListedPattern }) {
  const label = count === 1 ? '1 error' : `${count.toLocaleString('en')} errors like this`;
  const badge = <Badge tone="bad" label={label} />;
  return (
    <div class="stack-tight">
      <Facts facts={[badge, firstAt && `from ${clockOf(firstAt)} UTC`, count > 1 && trend]} />
      <PlainText text={example} />
    </div>
  );
}

/** The first errors, each by its first line. All of the patterns are one tap away. */
export function LogPatterns({ log: { text, patterns } }: { log: ObjectLog }) {
  const errors = patterns?.filter(({ level }) => level === 'error');
  return (
    <>
      {errors?.length === 0 && <p class="small muted">No errors in what was read.</p>}
      {errors?.slice(0, MOST_ERRORS).map((pattern) => (
        <ErrorPattern key={pattern.template} pattern={pattern} />
      ))}
      <Disclosure title="All patterns, and what was read">
        <PlainText text={text} />
      </Disclosure>
    </>
  );
}
