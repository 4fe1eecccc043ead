import { plural } from '@bowline/kit';
import type { IncidentStatus, IncidentSummary } from '../../api/types.ts';
import { Facts } from '../parts/layout.tsx';
import { Badge, SEVERITY_LOOKS, type Look } from '../parts/notice.tsx';
import { Relative } from '../parts/time.tsx';
import { personOf, placeOf } from '../parts/words.ts';

const STATUS_LOOKS: Record<IncidentStatus, Look> = {
  diagnosing: { tone: 'busy', label: 'Diagnosing' },
  waiting: { tone: 'info', icon: 'clock', label: 'Waiting for a yes' },
  fixing: { tone: 'busy', label: 'Fixing' },
  fixed: { tone: 'good', icon: 'check', label: 'Fixed' },
  'needs-person': { tone: 'warn', icon: 'alert', label: 'Needs a person' },
  closed: { tone: 'plain', icon: 'check', label: 'Closed' },
};

export function IncidentBadges({ incident: { severity, status } }: { incident: IncidentSummary }) {
  return (
    <div class="row">
      {status !== 'closed' && <Badge {...SEVERITY_LOOKS[severity]} />}
      <Badge {...STATUS_LOOKS[status]} />
    </div>
  );
}

export function IncidentFacts({ incident }: { incident: IncidentSummary }) {
  const { scope, started_by: starter, alerts_firing: firing, alerts_resolved: resolved } = incident;
  const facts = [
    placeOf(scope),
    <>
      {incident.closed_at ? 'closed' : 'opened'} <Relative at={incident.closed_at ?? incident.opened_at} />
    </>,
    starter && `started by ${personOf(starter)}`,
    firing > 0 && `${plural(firing, 'alert')} firing`,
    resolved > 0 && `${plural(resolved, 'alert')} resolved`,
  ];
  return <Facts facts={facts} />;
}
