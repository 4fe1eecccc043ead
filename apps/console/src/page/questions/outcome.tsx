// What became of a question.
import type { AskedQuestion } from '../../api/types.ts';
import { path } from '../data/request.ts';
import { PlainText } from '../parts/lines.tsx';
import { Notice, type Look } from '../parts/notice.tsx';
import { Clock } from '../parts/time.tsx';
import { personOf } from '../parts/words.ts';
import { UndoButton } from './ask-buttons.tsx';

const LOOKS: Record<AskedQuestion['state'], Look> = {
  waiting: { tone: 'info', icon: 'clock', label: 'Waiting for a yes' },
  running: { tone: 'busy', label: 'Running' },
  done: { tone: 'good', icon: 'check', label: 'Done' },
  refused: { tone: 'plain', icon: 'cross', label: 'Refused' },
  expired: { tone: 'plain', icon: 'clock', label: 'Expired' },
  withdrawn: { tone: 'plain', icon: 'undo', label: 'Withdrawn' },
  lapsed: { tone: 'plain', icon: 'clock', label: 'Lapsed' },
  replaced: { tone: 'warn', icon: 'alert', label: 'Replaced' },
  interrupted: { tone: 'bad', icon: 'alert', label: 'Interrupted' },
};

const NOTHING_RAN = 'Nothing was changed.';
const CONSEQUENCES: Partial<Record<AskedQuestion['state'], string>> = {
  refused: NOTHING_RAN,
  expired: NOTHING_RAN,
  withdrawn: NOTHING_RAN,
  lapsed: NOTHING_RAN,
  replaced: `By then the call would have done something else than was shown. ${NOTHING_RAN}`,
  interrupted: 'Bowline stopped while it ran. It may have made its change, and will not be run again.',
};

export function lookOf({ state, result }: AskedQuestion): Look {
  return state === 'done' && result?.failure ? { tone: 'bad', icon: 'alert', label: 'Failed' } : LOOKS[state];
}

/** For a question that no longer waits. */
export function Outcome({ question }: { question: AskedQuestion }) {
  const { state, answer, why, result, ended_at: endedAt, replaced_by: replacement } = question;
  const { tone, icon, label } = lookOf(question);
  const headline = answer ? `${answer.approved ? 'Approved' : 'Refused'} by ${personOf(answer.approver)}` : label;
  return (
    <>
      <Notice tone={tone} icon={icon}>
        <p>
          <strong>{headline}.</strong> {why} {CONSEQUENCES[state]}
        </p>
        {answer?.reason && <p>“{answer.reason}”</p>}
        {endedAt && (
          <p class="muted">
            Ended at <Clock at={endedAt} />
          </p>
        )}
      </Notice>
      {result && answer?.approved && !replacement && <PlainText text={result.text} />}
      {replacement && (
        <div>
          <a class="button primary" href={path`/questions/${replacement}`}>
            Read the new question
          </a>
        </div>
      )}
      {result?.change && <UndoButton change={result.change} />}
    </>
  );
}
