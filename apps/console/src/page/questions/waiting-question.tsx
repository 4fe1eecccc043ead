import type { AskedQuestion } from '../../api/types.ts';
import { path } from '../data/request.ts';
import { useResource, type Resource } from '../data/use-resource.ts';
import { Facts } from '../parts/layout.tsx';
import { Preview } from '../parts/lines.tsx';
import { Notice } from '../parts/notice.tsx';
import { Relative } from '../parts/time.tsx';
import { personOf } from '../parts/words.ts';
import { AnswerForm } from './answer-form.tsx';

export function useQuestion(id: string): Resource<AskedQuestion> {
  return useResource(path`/api/questions/${id}`, { on: (event) => event.type === 'question' && event.id === id });
}

/** Who asked, and how long is left. */
export function askingFacts({ caller, expires_at: expiry }: AskedQuestion) {
  return [
    `Asked by ${personOf(caller.name)}`,

    <>
      expires <Relative at={expiry} />
    </>,
  ];
}

interface WaitingProps {
  question: AskedQuestion;
  /** The action, if the page shows it above. */
  heading?: string | undefined;
  onSent: () => void;
}

/** The whole preview and, only below it, the buttons. */
export function WaitingQuestion({ question, heading, onSent }: WaitingProps) {
  return (
    <>
      {question.replaces && (
        <div role="alert">
          <Notice tone="warn">
            <strong>This is a new question.</strong> The earlier yes was not used, since the change would by then have
            done something else. Read it again.
          </Notice>
        </div>
      )}
      <Preview text={question.preview} startsWithTarget={question.starts_with_target} heading={heading} />
      <Facts facts={askingFacts(question)} />
      <AnswerForm key={question.id} question={question} onSent={onSent} />
    </>
  );
}
