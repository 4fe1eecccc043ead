import { plural, visible } from '@bowline/kit';
import type { Incident, IncidentAlert } from '../../api/types.ts';
import { Disclosure, Facts, Pairs, Section } from '../parts/layout.tsx';
import { Badge } from '../parts/notice.tsx';
import { Clock } from '../parts/time.tsx';
import { nameOf } from '../parts/words.ts';

const MOST_OPEN_ALERTS = 3;

/** An alert's author chooses this address, so it is a link only if it leads to a web page. */
function RunbookLink({ url }: { url: string }) {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) return <>{url}</>;
  return (
    <a href={url} target="_blank" rel="noreferrer">
      runbook at {new URL(url).host}
    </a>
  );
}

function AlertRow({ alert }: { alert: IncidentAlert }) {
  const { name, status, summary, object, labels, annotations, runbook_url: runbook, times_fired: times } = alert;
  const isFiring = status === 'firing';
  const facts = [
    object && nameOf(object),
    <>
      fired at <Clock at={alert.starts_at} />
    </>,
    !isFiring && alert.ends_at && (
      <>
        resolved at <Clock at={alert.ends_at} />
      </>
    ),
    times > 1 && `fired ${times} times`,
    runbook && <RunbookLink url={runbook} />,
  ];
  const pairsOf = (values: Record<string, string>) =>
    Object.entries(values).map(([key, value]): [string, string] => [visible(key), value]);
  return (
    <li class="stack-tight">
      <div class="row spread">
        <strong>{name}</strong>
        <Badge tone={isFiring ? 'bad' : 'good'} label={isFiring ? 'Firing' : 'Resolved'} />
      </div>
      {summary && <p class="small">{summary}</p>}
      <Facts facts={facts} />
      <Disclosure title="Labels and annotations">
        <Pairs pairs={pairsOf(labels)} />
        <Pairs pairs={pairsOf(annotations)} />
        {alert.expression && <code>{alert.expression}</code>}
      </Disclosure>
    </li>
  );
}

function AlertList({ alerts }: { alerts: IncidentAlert[] }) {
  return (
    <ul class="list">
      {alerts.map((alert) => (
        <AlertRow key={alert.fingerprint} alert={alert} />
      ))}
    </ul>
  );
}

export function Alerts({
  incident: { alerts, alerts_firing: firing, alerts_resolved: resolved },
}: {
  incident: Incident;
}) {
  if (alerts.length === 0) return null;
  const further = alerts.slice(MOST_OPEN_ALERTS);
  const unlisted = firing + resolved - alerts.length;
  return (
    <Section title="Alerts">
      <AlertList alerts={alerts.slice(0, MOST_OPEN_ALERTS)} />
      {further.length > 0 && (
        <Disclosure title={plural(further.length + unlisted, 'more alert')}>
          <AlertList alerts={further} />
          {unlisted > 0 && <p class="small muted">Not listed: {plural(unlisted, 'alert')}.</p>}
        </Disclosure>
      )}
    </Section>
  );
}
