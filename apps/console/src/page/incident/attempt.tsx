import type { AskForUndo, Attempt, AttemptState, Incident } from '../../api/types.ts';
import { path } from '../data/request.ts';
import { Disclosure, Facts } from '../parts/layout.tsx';
import { Preview } from '../parts/lines.tsx';
import { Notice, type Look } from '../parts/notice.tsx';
import { Loaded } from '../parts/states.tsx';
import { nameOf, personOf } from '../parts/words.ts';
import { AskButton } from '../questions/ask-buttons.tsx';
import { useQuestion, WaitingQuestion } from '../questions/waiting-question.tsx';

const LOOKS: Record<AttemptState, Look> = {
  asking: { tone: 'busy', label: 'Working out the diff…' },
  waiting: { tone: 'info', icon: 'clock', label: 'Waiting for a yes.' },
  running: { tone: 'busy', label: 'Applying it…' },
  checking: { tone: 'busy', label: 'Applied. Checking that it works…' },
  fixed: { tone: 'good', label: 'Fixed.' },
  'not-fixed': { tone: 'bad', label: 'Applied, but it did not help.' },
  unconfirmed: { tone: 'warn', label: 'Applied, but not confirmed.' },
  done: { tone: 'good', label: 'Done.' },
  refused: { tone: 'plain', icon: 'cross', label: 'Refused. Nothing was changed.' },
  expired: { tone: 'plain', icon: 'clock', label: 'Expired. Nothing was changed.' },
  withdrawn: { tone: 'plain', icon: 'undo', label: 'Withdrawn. Nothing was changed.' },
  failed: { tone: 'bad', label: 'It failed.' },
  interrupted: { tone: 'bad', label: 'Bowline stopped while this ran. It may have made its change.' },
};
const UNDONE: Look = { tone: 'plain', icon: 'undo', label: 'Applied, and then undone.' };

interface Props {
  attempt: Attempt;
  incident: Incident;
  reload: () => void;
}

function OpenQuestion({ id, reload }: { id: string; reload: () => void }) {
  const resource = useQuestion(id);
  function reloadBoth(): void {
    resource.reload();
    reload();
  }
  return (
    <Loaded resource={resource} what="the diff">
      {(question) =>
        question.state === 'waiting' ? (
          <WaitingQuestion question={question} onSent={reloadBoth} />
        ) : (
          // The incident says in a moment what became of it.
          <Preview text={question.preview} startsWithTarget={question.starts_with_target} />
        )
      }
    </Loaded>
  );
}

function Progress({ attempt, incident, reload }: Props) {
  const { state, detail, approver, preview, change, question } = attempt;
  const undo: AskForUndo | undefined = change === undefined ? undefined : { change, context: incident.scope.context };
  const facts = [
    approver && `${state === 'refused' ? 'Refused' : 'Approved'} by ${personOf(approver)}`,
    change && `change ${change}`,
    question && <a href={path`/questions/${question}`}>the question</a>,
  ];
  return (
    <>
      {detail && <p class="small prose">{state === 'refused' ? `“${detail}”` : detail}</p>}
      <div>
        <Facts facts={facts} />
        {preview && (
          <Disclosure title="The diff">
            <Preview text={preview} />
          </Disclosure>
        )}
      </div>
      {attempt.offers_undo && undo && (
        <AskButton url={path`/api/incidents/${incident.id}/undo`} body={undo} icon="undo" onAsked={reload}>
          Undo…
        </AskButton>
      )}
    </>
  );
}

/** One fix or undo, from its question to its verdict. */
export function AttemptCard(props: Props) {
  const { state, summary, object, question, is_undone: isUndone } = props.attempt;
  const { tone, icon, label } = isUndone ? UNDONE : LOOKS[state];
  const waitsOn = state === 'waiting' ? question : undefined;
  return (
    <div class={waitsOn ? 'card asks stack' : 'card stack'}>
      <div>
        <h3>{summary}</h3>
        <p class="small muted">{nameOf(object)}</p>
      </div>
      <div role="status" class={waitsOn ? 'spoken-only' : undefined}>
        <Notice tone={tone} icon={icon}>
          <strong>{label}</strong>
        </Notice>
      </div>
      {waitsOn ? <OpenQuestion key={waitsOn} id={waitsOn} reload={props.reload} /> : <Progress {...props} />}
    </div>
  );
}
