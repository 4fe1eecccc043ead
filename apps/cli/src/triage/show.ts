import { indent, listSome, plural } from '@bowline/kit';
import type { Invocation } from '../commands/command.ts';
import type { Look } from '../terminal/style.ts';
import { titleOf, type Finding, type Ref, type Report } from './report.ts';

type Print = Invocation['print'];

const MARGIN = ' '.repeat(13);
const SEVERITY_LOOKS: Readonly<Record<string, Look[]>> = {
  critical: ['red', 'bold'],
  error: ['red'],
  warning: ['yellow'],
};
const DIFF_LOOKS: Readonly<Record<string, Look[]>> = { '+': ['green'], '-': ['red'] };

function listRefs(refs: readonly Ref[], home?: string): string {
  const nameOf = ({ namespace, name }: Ref): string =>
    namespace && namespace !== home ? `${namespace}/${name}` : name;
  return [...new Set(refs.map(({ kind }) => kind))]
    .map((kind) => `${kind} ${listSome(refs.filter((ref) => ref.kind === kind).map(nameOf), 4)}`)
    .join('; ');
}

export function showFinding(finding: Finding, number: number, runbook: string | undefined, print: Print): void {
  const { severity, object, cause, affected, evidence, change, managed_by: manager, fixes, next } = finding;
  const row = (label: string, text: string | undefined, ...looks: Look[]): void => {
    if (text) print(`   ${label}`.padEnd(MARGIN.length) + indent(text, MARGIN).trimStart(), ...looks);
  };
  print(`\n${number}. [${severity}] ${titleOf(object)}`, ...(SEVERITY_LOOKS[severity] ?? []));
  row('cause', cause, 'bold');
  row('affects', listRefs(affected, object.namespace));
  row('evidence', evidence.join('\n'));
  row('changed', change && `${change.workload.name}, revision ${change.from_revision} → ${change.to_revision}`);
  for (const line of change?.diff ?? []) print(MARGIN + line, ...(DIFF_LOOKS[line.charAt(0)] ?? []));
  row('managed', manager && `by ${manager}: the lasting fix belongs there`);
  row('runbook', runbook, 'dim');
  for (const fix of fixes) row('fix', `${fix.summary} (${fix.arguments.kind} ${fix.arguments.name})`, 'cyan');
  row('next', next, 'cyan');
}

export function showVerdict({ findings, omitted, where, conclusive, not_checked: gaps }: Report, print: Print): void {
  const count = findings.length + omitted;
  if (count > 0) print(`${plural(count, 'problem')} ${where}.`, 'bold');
  else if (conclusive)
    print(`No problems found ${where}${gaps.length > 0 ? ', in what could be checked' : ''}.`, 'green', 'bold');
  else print(`The diagnosis ${where} is incomplete. What could be read shows no problem.`, 'yellow', 'bold');
}

export function showCaveats({ omitted, starting, not_checked: gaps }: Report, print: Print): void {
  const byReason = [...new Set(gaps.map(({ why }) => why))].map(
    (reason) => `${gaps.flatMap(({ what, why }) => (why === reason ? what : [])).join(', ')} (${reason})`,
  );
  const lines = [
    omitted > 0 && `${plural(omitted, 'more problem')} did not fit. Narrow with -n.`,
    starting.length > 0 && `Still starting: ${listRefs(starting)}.`,
    gaps.length > 0 && `Not checked: ${byReason.join('; ')}.`,
  ].filter(Boolean);
  if (lines.length > 0) print(`\n${lines.join('\n')}`, 'yellow');
}
