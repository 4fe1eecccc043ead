import { useEffect } from 'preact/hooks';
import type { Incident, Status } from '../../api/types.ts';
import { navigate } from '../data/address.ts';
import { path, request } from '../data/request.ts';
import { usePerson } from '../data/session.ts';
import { useResource } from '../data/use-resource.ts';
import { Coverage } from '../findings/coverage.tsx';
import { FindingRow } from '../findings/finding.tsx';
import { ActionButton } from '../parts/controls.tsx';
import { Section, ViewHead } from '../parts/layout.tsx';
import { Notice } from '../parts/notice.tsx';
import { Loaded } from '../parts/states.tsx';
import { Alerts } from './alerts.tsx';
import { Charts, Investigation, Logs, Path, Runbook } from './background.tsx';
import { Causes } from './causes.tsx';
import { Fixes, OtherFixes } from './fixes.tsx';
import { History } from './history.tsx';
import { IncidentBadges, IncidentFacts } from './status.tsx';
import { WrapUp } from './wrap-up.tsx';

interface Props {
  incident: Incident;
  canWrite: boolean;
  reload: () => void;
}

function Diagnosis(props: Props) {
  const { id, diagnosis, status } = props.incident;
  const mayRepeat = usePerson().role !== 'viewer' && status !== 'closed';
  if (!diagnosis && !mayRepeat) return null;
  const repeat = () => request('POST', path`/api/incidents/${id}/diagnose`, {}).then(props.reload);
  return (
    <Section title="Diagnosis">
      {diagnosis && diagnosis.unrelated.length > 0 && (
        <>
          <p class="small">Also found, though it explains no alert:</p>
          <ul class="list">
            {diagnosis.unrelated.map((finding) => (
              <FindingRow key={finding.id} finding={finding}>
                <OtherFixes finding={finding} {...props} />
              </FindingRow>
            ))}
          </ul>
        </>
      )}
      <div class="card stack">
        {diagnosis && <Coverage diagnosis={diagnosis} />}
        {mayRepeat && (
          <ActionButton icon="search" work={repeat}>
            Diagnose again
          </ActionButton>
        )}
      </div>
    </Section>
  );
}

function IncidentPage(props: Props) {
  const { incident, reload } = props;
  const badges = (
    <div role="status">
      <IncidentBadges incident={incident} />
    </div>
  );
  return (
    <div class="stack-wide">
      <ViewHead title={incident.title} aside={badges}>
        <IncidentFacts incident={incident} />
      </ViewHead>
      <div class="columns incident">
        <div class="stack-wide">
          <Causes incident={incident} />
          <Fixes {...props} />
        </div>
        <div class="stack-wide evidence">
          <Path incident={incident} />
          <Charts incident={incident} />
          <Logs incident={incident} />
          <Runbook incident={incident} />
          <Investigation incident={incident} />
          <History incident={incident} />
        </div>
        <div class="stack-wide">
          <Alerts incident={incident} />
          {incident.notify_problem && (
            <Notice tone="warn">
              <strong>A notification was not delivered.</strong> {incident.notify_problem}
            </Notice>
          )}
          <Diagnosis {...props} />
          <WrapUp incident={incident} reload={reload} />
        </div>
      </div>
    </div>
  );
}

export function IncidentView({ id, status }: { id: string; status: Status | undefined }) {
  const resource = useResource<Incident>(path`/api/incidents/${id}`, {
    on: (event) => event.type === 'incident' && event.id === id,
  });
  const joined = resource.data?.joined;
  useEffect(() => {
    if (joined) navigate(path`/incidents/${joined}`, { replace: true });
  }, [joined]);
  return (
    <Loaded resource={resource} what="the incident" title="Incident">
      {(incident) => (
        <IncidentPage incident={incident} canWrite={status?.can_write ?? false} reload={resource.reload} />
      )}
    </Loaded>
  );
}
