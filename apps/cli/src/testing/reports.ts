import type { DiagnosisReport, Finding } from '@bowline/agent';

export function finding(name: string, more: Partial<Finding> = {}): Finding {
  const object = { kind: 'Pod', name };
  const empty = { affected: [], evidence: [], fixes: [] };
  return { id: name, rule: 'crash', severity: 'error', object, cause: 'it crashes', ...empty, ...more };
}

export function report(findings: Finding[], more: Partial<DiagnosisReport> = {}): DiagnosisReport {
  const empty = { omitted: 0, leads: [], starting: [], not_checked: [] };
  return { version: 1, where: 'in shop', findings, coverage: 'Looked at: all.', conclusive: true, ...empty, ...more };
}
