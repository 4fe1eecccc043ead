import { ageOf, oneLine, shorten, type Redactor } from '@bowline/kit';
import { changeLines } from '../../objects/diff-lines.ts';
import { diffFields } from '../../objects/field-changes.ts';
import { titleOf } from '../../objects/object.ts';
import { podSelectorOf } from '../../objects/selector.ts';
import { readRevisions, type Revision } from '../../cluster/workloads/revisions.ts';
import { requireRollouts, rolloutOf, type Workload } from '../../objects/workloads/rollout.ts';
import { podsSection } from './pods-section.ts';
import { readNamed, type ViewRequest } from './request.ts';
import { fetchedSection, formatSections, type Section } from './sections.ts';

const MOST_LINES_A_REVISION = 12;

function historyLines(revisions: readonly Revision[], redactor: Redactor): string[] {
  const entries = revisions.map(({ number, createdAt, cause, template }, index) => {
    const before = revisions[index - 1]?.template;
    const changes = before ? changeLines(diffFields(before, template), before, template, redactor) : [];
    const shown = changes.slice(0, MOST_LINES_A_REVISION).map((line) => `  ${shorten(line, 200)}`);
    const images = template.spec?.containers.map(({ image }) => image).join(', ');
    const current = index === revisions.length - 1 ? ' (current)' : '';
    const why = cause ? `; ${shorten(oneLine(redactor.redact(cause)), 200)}` : '';
    const more = changes.length > shown.length ? [`    and ${changes.length - shown.length} more lines`] : [];
    return [`revision ${number}${current}, ${ageOf(createdAt)} old: ${images}${why}`, ...shown, ...more];
  });
  return entries.reverse().flat();
}

export type RolloutPart = 'status' | 'history';

export async function rolloutView(request: ViewRequest, only?: RolloutPart): Promise<string> {
  const { cluster, redactor, maxBytes } = request;
  requireRollouts(request.resource);
  const workload = (await readNamed(request, 'rollout')) as Workload;
  const { state, detail } = rolloutOf(workload);
  const history = async (): Promise<string[]> => historyLines(await readRevisions(cluster, workload), redactor);
  const heading = `${titleOf(workload.kind, workload.metadata)} (context ${cluster.context.name}): rollout ${state}: ${detail}.`;
  const sections: Promise<Section>[] = [];
  if (only !== 'history') {
    sections.push(podsSection(cluster, workload.metadata.namespace, podSelectorOf(workload) ?? ''));
  }
  if (only !== 'status') {
    const advice = 'read its ReplicaSets or ControllerRevisions';
    sections.push(fetchedSection('History, each against the revision before it', history, advice));
  }
  return formatSections([{ lines: [redactor.redact(heading)] }, ...(await Promise.all(sections))], maxBytes);
}
