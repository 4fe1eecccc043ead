import type { Findings } from '../../api/types.ts';
import { useQuery } from '../data/address.ts';
import { withQuery } from '../data/request.ts';
import { usePerson } from '../data/session.ts';
import { useResource } from '../data/use-resource.ts';
import { Coverage } from '../findings/coverage.tsx';
import { FindingRow } from '../findings/finding.tsx';
import { ActionButton } from '../parts/controls.tsx';
import { Section } from '../parts/layout.tsx';
import { Empty, Loaded } from '../parts/states.tsx';
import { Relative } from '../parts/time.tsx';
import { startIncident } from './start-incident.tsx';

const REFRESH_SECONDS = 30;

function NoFindings({ findings: { conclusive, where, not_checked: gaps } }: { findings: Findings }) {
  if (!conclusive) return <Empty icon="info" title="What could be read shows no problem" />;
  return (
    <Empty icon="check" tone="good" title="No problems found">
      <p>{`Bowline looked ${where}${gaps.length > 0 ? ', at what could be checked' : ''}.`}</p>
    </Empty>
  );
}

function ByNamespace({ findings, context }: { findings: Findings; context: string | undefined }) {
  const mayStart = usePerson().role !== 'viewer';
  return (
    <>
      {findings.namespaces.length === 0 && <NoFindings findings={findings} />}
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
export function FindingsSection() {
  const { context } = useQuery('context');
  const resource = useResource<Findings>(withQuery('/api/findings', { context }), { everySeconds: REFRESH_SECONDS });
  const age = resource.data && (
    <span class="small muted">
      checked <Relative at={resource.data.at} />
    </span>
  );
  return (
    <Section title="Findings" aside={age}>
      <Loaded resource={resource} what="the findings">
        {(findings) => <ByNamespace findings={findings} context={context || undefined} />}
      </Loaded>
    </Section>
  );
}
