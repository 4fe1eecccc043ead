import { mayWithdraw, whyMayNotAnswer } from '@bowline/agent';
import { useRef } from 'preact/hooks';
import type { AskedQuestion } from '../../api/types.ts';
import { path, request } from '../data/request.ts';
import { usePerson } from '../data/session.ts';
import { useAction } from '../data/use-action.ts';
import { ActionButton, Button, Field, valuesOf } from '../parts/controls.tsx';
import { Icon } from '../parts/icon.tsx';
import { Failure, Notice } from '../parts/notice.tsx';
import { useSteady } from './use-steady.ts';

interface Props {
  question: AskedQuestion;
  /** Called once the server has replied, whatever it said. */
  onSent: () => void;
}

function ApproveButton({ isBusy, approve }: { isBusy: boolean; approve: () => void }) {
  const button = useRef<HTMLButtonElement>(null);
  const isReady = useSteady(button) && !isBusy;
  return (
    <button
      ref={button}
      type="button"
      class="button primary"
      aria-disabled={!isReady}
      onClick={() => isReady && approve()}
    >
      <Icon name={isBusy ? 'busy' : 'check'} />
      Approve
    </button>
  );
}

/** A yes or a no, or why this person cannot give one. It must have the question's ID as its key. */
export function AnswerForm({ question, onSent }: Props) {
  const person = usePerson();
  const form = useRef<HTMLFormElement>(null);
  const { run, isBusy, error } = useAction();
  const url = path`/api/questions/${question.id}`;
  const whyNoYes = whyMayNotAnswer(question, person, true);
  const mayRefuse = whyMayNotAnswer(question, person, false) === undefined;

  function answer(approve: boolean): void {
    const reason = form.current ? valuesOf(form.current).reason : undefined;
    run(() => request('POST', url, { approve, reason }).finally(onSent));
  }

  // Enter in the field gives no answer: only the buttons do.
  return (
    <form ref={form} class="stack" onSubmit={(event) => event.preventDefault()}>
      {whyNoYes && (
        <Notice tone="plain" icon="lock">
          {whyNoYes} Send an approver <a href={path`/questions/${question.id}`}>the link to this question</a>.
        </Notice>
      )}
      {mayRefuse && (
        <>
          <Field label="Reason, if you refuse" name="reason" maxLength={2000} isProse />
          <div class="answers">
            <Button icon="cross" onClick={() => answer(false)}>
              Refuse
            </Button>
            {!whyNoYes && <ApproveButton isBusy={isBusy} approve={() => answer(true)} />}
          </div>
        </>
      )}
      {!mayRefuse && mayWithdraw(question, person) && (
        <ActionButton work={() => request('DELETE', url).finally(onSent)}>Withdraw the question</ActionButton>
      )}
      <Failure message={error} />
    </form>
  );
}
