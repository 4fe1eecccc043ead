import { plural } from '@bowline/kit';
import type { AskedQuestion, IncidentSummary, Status } from '../../api/types.ts';
import { path } from '../data/request.ts';
import { usePerson } from '../data/session.ts';
import { useResource } from '../data/use-resource.ts';
import { IncidentBadges, IncidentFacts } from '../incident/status.tsx';
import { Disclosure, Facts, Section, ViewHead } from '../parts/layout.tsx';
import { Empty, Loaded } from '../parts/states.tsx';
import { withShortTimes } from '../parts/words.ts';
import { askingFacts } from '../questions/waiting-question.tsx';
import { FindingsSection } from './findings.tsx';
import { StartIncidentForm } from './start-incident.tsx';

const MOST_CLOSED = 50;
const MOST_TITLE_CHARACTERS = 140;

function IncidentList({ incidents }: { incidents: IncidentSummary[] }) {
  return (
    <ul class="list">
      {incidents.map((incident) => (
        <li key={incident.id} class="stack-tight">
          <div class="row spread">
            <a class="row-link" href={path`/incidents/${incident.id}`}>
              {incident.title}
            </a>
            <IncidentBadges incident={incident} />
          </div>
          <p class="small">{withShortTimes(incident.headline)}</p>
          <IncidentFacts incident={incident} />
        </li>
      ))}
    </ul>
  );
}

function Incidents({ incidents, status }: { incidents: IncidentSummary[]; status: Status | undefined }) {
  const open = incidents.filter((incident) => incident.status !== 'closed');
  const closed = incidents.filter((incident) => incident.status === 'closed').slice(0, MOST_CLOSED);
  const mayStart = usePerson().role !== 'viewer' && status?.has_cluster;
  return (
    <>
      {open.length > 0 ? (
        <IncidentList incidents={open} />
      ) : (
        <Empty icon="check" title="No open incidents">
          {status?.takes_alerts && <p>When an alert fires, it appears here with its cause.</p>}
          {status?.takes_alerts === false && (
            <p>
              This console takes no alerts yet. Set <code>console.alerts_token_env</code>, and point Alertmanager’s
              webhook at <code>/alerts</code>.
            </p>
          )}
        </Empty>
      )}
      <div>
        {closed.length > 0 && (
          <Disclosure title={`${plural(closed.length, 'incident')} closed lately`}>
            <IncidentList incidents={closed} />
          </Disclosure>
        )}
        {mayStart && <StartIncidentForm />}
      </div>
    </>
  );
}

/** What would be done or, for a tool that does not say so, its name. */
function titleOf({ action, tool }: AskedQuestion): string {
  const title = action ?? tool;
  return title.length > MOST_TITLE_CHARACTERS ? `${title.slice(0, MOST_TITLE_CHARACTERS)}…` : title;
}

function Questions({ questions, incidents }: { questions: AskedQuestion[]; incidents: IncidentSummary[] }) {
  if (questions.length === 0) return <p class="small muted">Nothing waits for an answer.</p>;
  return (
    <ul class="list asks">
      {questions.map((question) => {
        const incident = incidents.find(({ questions: ids }) => ids.includes(question.id));
        return (
          <li key={question.id} class="stack-tight">
            <a class="row-link" href={incident ? path`/incidents/${incident.id}` : path`/questions/${question.id}`}>
              {titleOf(question)}
            </a>
            <Facts facts={[...askingFacts(question), incident && `for ${incident.title}`]} />
          </li>
        );
      })}
    </ul>
  );
}

export function NowView({ status }: { status: Status | undefined }) {
  const incidents = useResource<IncidentSummary[]>('/api/incidents?all', { on: ({ type }) => type === 'incident' });
  const questions = useResource<AskedQuestion[]>('/api/questions', { on: ({ type }) => type === 'question' });
  return (
    <div class="stack-wide">
      <ViewHead title="Now" />
      <div class="columns">
        <div class="stack-wide">
          <Section title="Incidents">
            <Loaded resource={incidents} what="the incidents">
              {(all) => <Incidents incidents={all} status={status} />}
            </Loaded>
          </Section>
          <Section title="Waiting for a yes">
            <Loaded resource={questions} what="the questions">
              {(all) => <Questions questions={all} incidents={incidents.data ?? []} />}
            </Loaded>
          </Section>
        </div>
        {status?.has_cluster && <FindingsSection incidents={incidents.data ?? []} />}
        {status?.has_cluster === false && (
          <Empty icon="info" title="No cluster is configured">
            <p>
              Set <code>k8s.enabled</code> to see findings and changes.
            </p>
          </Empty>
        )}
      </div>
    </div>
  );
}
