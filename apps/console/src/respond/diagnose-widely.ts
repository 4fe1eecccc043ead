import { diagnose, type Agent } from '@bowline/agent';
import {
  listSome,
  mapInParallel,
  messageOf,
  RefusedError,
  SEVERITIES,
  sumOf,
  type DiagnosisReport,
} from '@bowline/kit';
import type { Scope } from '../incidents/types.ts';

const MOST_NAMESPACES = 20;
const NAMESPACES_AT_ONCE = 2;

export interface WideDiagnosis {
  report: DiagnosisReport;
  /** Whether it was put together from several namespaces. */
  isPiecemeal: boolean;
}

/** Says once what is true of all the reports, and the rest with its place. */
function coverageOfAll(reports: readonly DiagnosisReport[]): string {
  const sentencesOf = ({ coverage }: DiagnosisReport): string[] => coverage.split(/(?<=\.) (?=[A-Z])/);
  const isOfAll = (sentence: string): boolean => reports.every((report) => sentencesOf(report).includes(sentence));
  const own = reports.flatMap((report) => {
    const sentences = sentencesOf(report).filter((sentence) => !isOfAll(sentence));
    return sentences.length > 0 ? [`${report.where.replace(/^in /, 'In ')}: ${sentences.join(' ')}`] : [];
  });
  const shared = new Set(reports.flatMap(sentencesOf).filter(isOfAll));
  const sharedPart = shared.size > 0 ? [`In each namespace: ${[...shared].join(' ')}`] : [];
  return [...own, ...sharedPart].join(' ');
}

/** One diagnosis of each namespace, as one report. Undefined if none worked. An undefined namespace is the default one. */
async function diagnoseEach(
  agent: Pick<Agent, 'call'>,
  context: string | undefined,
  namespaces: readonly (string | undefined)[],
  signal: AbortSignal,
) {
  const chosen = namespaces.slice(0, MOST_NAMESPACES);
  const gaps = [{ what: 'the rest of the cluster', why: 'it may not be read as a whole' }];
  const diagnoseOne = (namespace: string | undefined): Promise<DiagnosisReport[]> =>
    diagnose(agent, { context, namespace }, signal).then(
      (report) => [report],
      (error: unknown) => {
        gaps.push({ what: `the namespace ${namespace ?? 'of the context'}`, why: messageOf(error) });
        return [];
      },
    );
  const reports = (await mapInParallel(chosen, diagnoseOne, NAMESPACES_AT_ONCE)).flat();
  const [first] = reports;
  if (!first) return undefined;
  const findings = [
    ...new Map(reports.flatMap((one) => one.findings).map((finding) => [finding.id, finding])).values(),
  ];
  const notChecked = [...gaps, ...reports.flatMap((one) => one.not_checked)];
  return {
    ...first,
    where: listSome(
      reports.map(({ where }) => where),
      3,
    ),
    findings: findings.sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity)),
    omitted: sumOf(reports, ({ omitted }) => omitted),
    leads: reports.flatMap(({ leads }) => leads),
    coverage: reports.length === 1 ? first.coverage : coverageOfAll(reports),
    not_checked: [...new Map(notChecked.map((gap) => [JSON.stringify(gap), gap])).values()],
    conclusive: reports.length === namespaces.length && reports.every(({ conclusive }) => conclusive),
  };
}

/** Diagnoses a scope. If that is the whole cluster, and `k8s.scope` or RBAC forbid it, it takes these namespaces instead. */
export async function diagnoseWidely(
  agent: Pick<Agent, 'call'>,
  scope: Scope,
  namespaces: readonly string[],
  signal: AbortSignal,
): Promise<WideDiagnosis> {
  const whole = await diagnose(agent, scope, signal).catch((error: unknown) => {
    if (scope.all_namespaces && error instanceof RefusedError) return error;
    throw error;
  });
  const isRefused = whole instanceof RefusedError;
  const sawNothing = isRefused || (scope.all_namespaces && !whole.conclusive && whole.findings.length === 0);
  const pieces = sawNothing
    ? await diagnoseEach(agent, scope.context, namespaces.length > 0 ? namespaces : [undefined], signal)
    : undefined;
  if (pieces) return { report: pieces, isPiecemeal: true };
  if (isRefused) throw whole;
  return { report: whole, isPiecemeal: false };
}
