import type { Findings, IncidentSummary } from '../../api/types.ts';
import { useQuery } from '../data/address.ts';
import { withQuery } from '../data/request.ts';
import { usePerson } from '../data/session.ts';
import { useResource } from '../data/use-resource.ts';
import { Coverage } from '../findings/coverage.tsx';
import { FindingRow } from '../findings/finding.tsx';
import { ActionButton } from '../parts/controls.tsx';
import { Section } from '../parts/layout.tsx';
import { Empty, Loaded, Loading } from '../parts/states.tsx';
import { Relative } from '../parts/time.tsx';
import { placeOf } from '../parts/words.ts';
import { startIncident } from './start-incident.tsx';

const REFRESH_SECONDS = 15;

interface Props {
  findings: Findings;
  incidents: IncidentSummary[];
}

function NoFindings({ findings: { at, conclusive, where, not_checked: gaps }, incidents }: Props) {
  // The server keeps a diagnosis for a while, and an all-clear must not stand beside an incident that came after it.
  if (incidents.some(({ opened_at: openedAt }) => Date.parse(openedAt) > Date.parse(at))) {
    return <Loading text="An incident has opened since the last check. Waiting for the next…" />;
  }
  if (!conclusive) return <Empty icon="info" title="What could be read shows no problem" />;
  return (
    <Empty icon="check" tone="good" title="No problems found">
      <p>{`Bowline looked ${where}${gaps.length > 0 ? ', at what could be checked' : ''}.`}</p>
    </Empty>
  );
}

function ByNamespace({ findings, incidents, context }: Props & { context: string | undefined }) {
  const mayStart = usePerson().role !== 'viewer';
  return (
    <>
      {findings.namespaces.length === 0 && <NoFindings findings={findings} incidents={incidents} />}
      {findings.namespaces.map(({ namespace, findings: found }) => (
        <ul key={namespace} class="list">
          <li class="list-head row spread">
            <h3>{namespace ?? 'The whole cluster'}</h3>
            {mayStart && (
              <ActionButton
                work={() => startIncident({ context, ...(namespace ? { namespace } : { all_namespaces: true }) })}
              >
                Start an incident
              </ActionButton>
            )}
          </li>
          {found.map((finding) => (
            <FindingRow key={finding.id} finding={finding} />
          ))}
        </ul>
      ))}
      <Coverage diagnosis={findings} />
    </>
  );
}

/** What a diagnosis finds in each namespace, whether or not an alert fires. */
export function FindingsSection({ incidents }: Pick<Props, 'incidents'>) {
  const { context, namespace } = useQuery('context', 'namespace');
  const resource = useResource<Findings>(withQuery('/api/findings', { context, namespace }), {
    everySeconds: REFRESH_SECONDS,
  });
  const age = resource.data && (
    <span class="small muted">
      checked <Relative at={resource.data.at} />
    </span>
  );
  return (
    <Section title="Findings" aside={age}>
      {(context || namespace) && (
        <p class="small muted">
          Only in {placeOf({ context, namespace })}. <a href="/">Show all</a>
        </p>
      )}
      <Loaded resource={resource} what="the findings">
        {(findings) => <ByNamespace findings={findings} incidents={incidents} context={context || undefined} />}
      </Loaded>
    </Section>
  );
}
