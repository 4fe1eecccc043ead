import type { AskedQuestion } from '../../api/types.ts';
import { path } from '../data/request.ts';
import { Disclosure, Pairs, Section, ViewHead } from '../parts/layout.tsx';
import { PlainText, Preview } from '../parts/lines.tsx';
import { Badge } from '../parts/notice.tsx';
import { Loaded } from '../parts/states.tsx';
import { Clock } from '../parts/time.tsx';
import { personOf } from '../parts/words.ts';
import { lookOf, Outcome } from './outcome.tsx';
import { useQuestion, WaitingQuestion } from './waiting-question.tsx';

function About({ question }: { question: AskedQuestion }) {
  const { caller, tool, reason, asked_at: askedAt, conversation } = question;
  return (
    <Section title="About this question">
      <div class="card stack">
        <Pairs
          pairs={[
            ['Asked by', personOf(caller.name)],
            ['Asked at', <Clock at={askedAt} />],
            ['Tool', <code>{tool}</code>],
            ['Why it asks', reason],
            ['Record', <a href={path`/record/${conversation}`}>{conversation}</a>],
          ]}
        />
        <Disclosure title="The call’s arguments">
          <PlainText text={JSON.stringify(question.arguments, null, 2)} />
        </Disclosure>
      </div>
    </Section>
  );
}

function Question({ question, reload }: { question: AskedQuestion; reload: () => void }) {
  const isWaiting = question.state === 'waiting';
  const status = (
    <span role="status">
      <Badge {...lookOf(question)} />
    </span>
  );
  return (
    <div class="stack-wide">
      <div class="stack">
        <ViewHead title={`A question from ${personOf(question.caller.name)}`} aside={status} />
        {isWaiting ? (
          <div class="card asks stack">
            <h2>{question.action ?? 'Go ahead with this'}?</h2>
            <WaitingQuestion question={question} heading={question.action} onSent={reload} />
          </div>
        ) : (
          <div class="card stack">
            <h2>What was asked</h2>
            <Preview text={question.preview} startsWithTarget={question.starts_with_target} />
            <Outcome question={question} />
          </div>
        )}
      </div>
      <About question={question} />
    </div>
  );
}

export function QuestionView({ id }: { id: string }) {
  const resource = useQuestion(id);
  return (
    <div class="narrow">
      <Loaded resource={resource} what="the question" title="Question">
        {(question) => <Question question={question} reload={resource.reload} />}
      </Loaded>
    </div>
  );
}
