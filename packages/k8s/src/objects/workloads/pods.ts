import { ageOf, oneLine } from '@bowline/kit';
import type { Container, ContainerState, ContainerStatus } from 'kubernetes-types/core/v1.d.ts';
import type { Pod } from '../kinds.ts';

/** In the order in which they start. */
export function containersOf({ spec }: Pod): Container[] {
  return [...(spec?.initContainers ?? []), ...(spec?.containers ?? []), ...(spec?.ephemeralContainers ?? [])];
}

export function statusesOf({ status }: Pod): ContainerStatus[] {
  return [
    ...(status?.initContainerStatuses ?? []),
    ...(status?.containerStatuses ?? []),
    ...(status?.ephemeralContainerStatuses ?? []),
  ];
}

export const statusOf = (pod: Pod, container: string): ContainerStatus | undefined =>
  statusesOf(pod).find(({ name }) => name === container);

/** As kubectl chooses it. */
export function defaultContainer(pod: Pod): string {
  const names = pod.spec?.containers.map(({ name }) => name) ?? [];
  const marked = pod.metadata.annotations?.['kubectl.kubernetes.io/default-container'];
  return names.find((name) => name === marked) ?? names[0] ?? '';
}

/** Whether its last run ended badly, and it is not up again. */
export function isCrashing({ ready, state, lastState }: ContainerStatus): boolean {
  const ended = state?.terminated ?? lastState?.terminated;
  return !ready && ended !== undefined && (ended.exitCode !== 0 || state?.waiting?.reason === 'CrashLoopBackOff');
}

export function formatState({ running, waiting, terminated }: ContainerState = {}): string {
  const because = (message: string | undefined): string => (message ? `: ${oneLine(message)}` : '');
  if (running) return `running for ${ageOf(running.startedAt)}`;
  if (!terminated) return `waiting${waiting?.reason ? ` (${waiting.reason})` : ''}${because(waiting?.message)}`;
  const { exitCode, reason = 'ended', finishedAt, message } = terminated;
  return `${reason}, exit code ${exitCode}${finishedAt ? `, ${ageOf(finishedAt)} ago` : ''}${because(message)}`;
}
