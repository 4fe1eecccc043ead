import type { Cause, Incident } from '../../api/types.ts';
import { BlamedChange, Evidence } from '../findings/finding.tsx';
import { Section } from '../parts/layout.tsx';
import { Badge, Notice } from '../parts/notice.tsx';
import { Loading } from '../parts/states.tsx';
import { nameOf, sentence } from '../parts/words.ts';

function CauseCard({ cause: { finding, link, alerts, gone_at: goneAt } }: { cause: Cause }) {
  return (
    <div class="card stack">
      <div class="stack-tight">
        <div class="row spread">
          <h3 class="cause-object">{nameOf(finding.object)}</h3>
          {goneAt && <Badge tone="good" icon="check" label="No longer found" />}
        </div>
        <p class="cause-text">{sentence(finding.cause)}</p>
      </div>
      <BlamedChange finding={finding} />
      {finding.evidence[0] && <code class="quote">{finding.evidence[0]}</code>}
      {link === 'namespace' && alerts.length > 0 && (
        <Notice tone="plain">The alert names no object. All that ties this to it is that both are in one place.</Notice>
      )}
      <Evidence finding={finding} />
    </div>
  );
}

export function Causes({ incident }: { incident: Incident }) {
  const { causes, status, headline, unexplained, unknown_cluster: cluster } = incident;
  if (causes.length === 0) {
    return (
      <Section title="Cause">
        {status === 'diagnosing' ? (
          <Loading text="Looking for the cause…" />
        ) : (
          <p class="card cause-text">{headline}</p>
        )}
      </Section>
    );
  }
  return (
    <Section title={causes.length === 1 ? 'Cause' : 'Causes'}>
      {cluster !== undefined && (
        <Notice tone="warn">
          The alerts come from the cluster “{cluster}”, which is no context here. This was found{' '}
          {incident.diagnosis?.where}. Make sure that they are the same cluster.
        </Notice>
      )}
      {causes.map((cause) => (
        <CauseCard key={cause.finding.id} cause={cause} />
      ))}
      {unexplained && <Notice tone="plain">{unexplained}</Notice>}
    </Section>
  );
}
