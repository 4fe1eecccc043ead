import type { Incident } from '../../api/types.ts';
import { path, request } from '../data/request.ts';
import { usePerson } from '../data/session.ts';
import { useAction } from '../data/use-action.ts';
import { Button, Field, submitting } from '../parts/controls.tsx';
import { Icon } from '../parts/icon.tsx';
import { Disclosure, Pairs, Section } from '../parts/layout.tsx';
import { Failure } from '../parts/notice.tsx';

interface Props {
  incident: Incident;
  reload: () => void;
}

function CloseForm({ incident, reload }: Props) {
  const { run, isBusy, error } = useAction();
  const close = (values: object): void =>
    run(() => request('POST', path`/api/incidents/${incident.id}/close`, values).then(reload));
  return (
    <Disclosure title="Close this incident">
      <form class="stack" onSubmit={submitting(close)}>
        <Field label="Why (optional)" name="reason" isProse />
        <div>
          <Button isBusy={isBusy}>Close it</Button>
        </div>
        <Failure message={error} />
      </form>
    </Disclosure>
  );
}

/** The write-up, the record, and closing by hand. */
export function WrapUp(props: Props) {
  const { id, status, conversations, started_by: starter } = props.incident;
  const { name, role } = usePerson();
  const isStarter = role === 'caller' && starter !== undefined && starter === name;
  const mayClose = status !== 'closed' && (role === 'approver' || isStarter);
  const records = conversations.map((conversation) => (
    <p key={conversation} class="record-link">
      <a href={path`/record/${conversation}`}>{conversation}</a>
    </p>
  ));
  return (
    <Section title="Write-up">
      <div class="card stack">
        <p class="small">The cause, what was done and the timeline, as Markdown for a post-mortem.</p>
        <div>
          <a class="button" href={path`/api/incidents/${id}/report`} download={`incident-${id}.md`}>
            <Icon name="download" />
            Download the write-up
          </a>
        </div>
        {records.length > 0 && <Pairs pairs={[['Record', records]]} />}
        {mayClose && <CloseForm {...props} />}
      </div>
    </Section>
  );
}
