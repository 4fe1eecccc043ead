import { ConfigError, MAX_WHOLE_RESULT_BYTES, RefusedError, UsageError } from '@bowline/kit';
import type { DiagnosisReport, FailureKind, HostsReport, ObjectRef } from '@bowline/kit';
import type { Agent } from '../agent.ts';
import type { CallOptions } from '../call/types.ts';

/** What to diagnose: the arguments of `k8s_diagnose`. By default the context's own namespace. */
export interface DiagnosisScope {
  kind?: string | undefined;
  name?: string | undefined;
  namespace?: string | undefined;
  all_namespaces?: boolean | undefined;
  context?: string | undefined;
}

const ERRORS = { failed: Error, usage: UsageError, config: ConfigError, refused: RefusedError };

/** The error that a failed result stands for. */
export function errorOf(failure: FailureKind, text: string): Error {
  return new ERRORS[failure](text);
}

/** Diagnoses a cluster with no model, and gives all the findings as data. It throws if the call fails. */
export async function diagnose(
  agent: Pick<Agent, 'call'>,
  scope: DiagnosisScope,
  signal?: AbortSignal,
): Promise<DiagnosisReport> {
  const { text, failure, data } = await agent.call('k8s_diagnose', scope, {
    signal,
    dataBytes: MAX_WHOLE_RESULT_BYTES,
  });
  if (failure) throw errorOf(failure, text);
  if (!data?.report) throw new Error('The Kubernetes server sent no report as data. If it runs elsewhere, upgrade it.');
  return data.report;
}

/**
 * Throws unless two diagnoses looked in the same place. A scope that names no context or namespace follows the
 * kubeconfig, and a problem that another cluster lacks must not count as gone.
 */
export function requireSamePlace(earlier: DiagnosisReport, later: DiagnosisReport): void {
  if (later.where === earlier.where) return;
  throw new Error(
    `The context or namespace was switched: this diagnosis looked ${later.where}, and says nothing of the problems ${earlier.where}.`,
  );
}

/** What to diagnose: the arguments of `ssh_diagnose`. */
export interface HostsScope {
  /** Names or globs. */
  hosts: string[];
  sudo?: boolean | undefined;
}

/** Diagnoses machines with no model. A host that cannot be reached is in the report. It throws if the call cannot run. */
export async function diagnoseHosts(agent: Agent, scope: HostsScope, options: CallOptions = {}): Promise<HostsReport> {
  const { text, failure, data } = await agent.call('ssh_diagnose', scope, {
    ...options,
    dataBytes: MAX_WHOLE_RESULT_BYTES,
  });
  if (data?.hosts_report) return data.hosts_report;
  if (failure) throw errorOf(failure, text);
  throw new Error('The SSH server sent no report as data. If it runs elsewhere, upgrade it.');
}

/** Whether the diagnosis could look, and found nothing. */
export function isHealthy({ findings, omitted, conclusive }: DiagnosisReport | HostsReport): boolean {
  return conclusive && findings.length + omitted === 0;
}

/** Whether two references name the same object. */
export function isSameObject(a: ObjectRef, b: ObjectRef): boolean {
  return a.kind === b.kind && a.namespace === b.namespace && a.name === b.name;
}

/** Names an object for a person, as in `Deployment shop/web`. */
export function titleOf({ kind, namespace, name }: ObjectRef): string {
  return namespace ? `${kind} ${namespace}/${name}` : `${kind} ${name}`;
}
