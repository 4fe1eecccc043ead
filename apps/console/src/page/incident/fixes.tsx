import type { Fix } from '@bowline/kit';
import type { AskForFix, AttemptState, Finding, Incident } from '../../api/types.ts';
import { path } from '../data/request.ts';
import { Advice } from '../findings/finding.tsx';
import { Section } from '../parts/layout.tsx';
import { Notice } from '../parts/notice.tsx';
import { nameOf } from '../parts/words.ts';
import { AskButton } from '../questions/ask-buttons.tsx';
import { AttemptCard } from './attempt.tsx';

const UNDER_WAY: AttemptState[] = ['asking', 'waiting', 'running', 'checking'];

interface Props {
  incident: Incident;
  canWrite: boolean;
  reload: () => void;
}

/** A finding's fixes that nobody is asking for now. */
export function OtherFixes({ finding, incident, canWrite, reload }: Props & { finding: Finding }) {
  const underWay = incident.attempts.filter((one) => one.finding === finding.id && UNDER_WAY.includes(one.state));
  const isUnderWay = ({ summary, arguments: target }: Fix): boolean =>
    underWay.some((one) => one.summary === summary && nameOf(one.object) === nameOf(target));
  const fixes = finding.fixes.filter((fix) => !isUnderWay(fix));
  if (incident.status === 'closed') return null;
  return (
    <>
      {fixes.map(({ summary, arguments: { kind, namespace, name } }) => {
        const object = { kind, namespace, name };
        const body: AskForFix = { finding: finding.id, fix: summary, object };
        return (
          <div key={`${summary} ${name}`} class="offer row spread">
            <p class="small">
              <strong>{summary}</strong> <span class="muted">{nameOf(object)}</span>
            </p>
            {canWrite && (
              <AskButton url={path`/api/incidents/${incident.id}/fix`} body={body} onAsked={reload}>
                Ask for this fix…
              </AskButton>
            )}
          </div>
        );
      })}
    </>
  );
}

export function Fixes(props: Props) {
  const { incident, reload } = props;
  const { attempts, causes, no_fix_reason: whyNoFix, status } = incident;
  const remaining = status === 'closed' ? [] : causes.filter(({ gone_at: goneAt }) => goneAt === undefined);
  if (attempts.length === 0 && remaining.length === 0) return null;
  const hasNoFix = attempts.length === 0 && remaining.every(({ finding }) => finding.fixes.length === 0);
  return (
    <Section title="Fix">
      {whyNoFix && <Notice tone="warn">{whyNoFix}</Notice>}
      {hasNoFix && <p class="card">Bowline has no ready fix for this.</p>}
      {attempts.toReversed().map((attempt) => (
        <AttemptCard key={attempt.id} attempt={attempt} incident={incident} reload={reload} />
      ))}
      {remaining.map(({ finding }) => [
        <OtherFixes key={finding.id} finding={finding} {...props} />,
        <Advice key={`advice on ${finding.id}`} finding={finding} />,
      ])}
    </Section>
  );
}
