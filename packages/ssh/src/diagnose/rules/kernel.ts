// Errors in the kernel's log.
import { describeEvents, hasKernelLog, type KernelKind, kernelEvents, severityByAge } from '../kernel-log.ts';
import { gap, lead, NEEDS_ROOT, type Note, problem } from '../notes.ts';
import type { HostOutput } from '../output.ts';

const ERRORS: [kind: KernelKind, what: string][] = [
  ['disk', 'I/O errors'],
  ['file-system', 'file system errors'],
  ['hardware', 'hardware errors'],
  ['hung-task', 'tasks that hang'],
  ['lockup', 'a CPU that was stuck'],
  ['bug', 'a fault of its own'],
  ['network', 'network errors'],
  ['conntrack', 'packets dropped by a full conntrack table'],
  ['file-max', 'that its table of open files was full'],
];

export function* judgeKernelLog(host: HostOutput): Generator<Note> {
  const what = 'the kernel log, with its errors and out-of-memory kills';
  const failures = host.gapsOf('kernel', what);
  yield* failures;
  if (failures.length === 0 && !hasKernelLog(host)) yield gap(what, host.isRoot ? 'empty or closed' : NEEDS_ROOT);

  for (const [kind, logged] of ERRORS) {
    const events = kernelEvents(host, kind);
    if (events.length === 0) continue;
    yield problem({
      rule: 'kernel-error',
      about: kind,
      severity: severityByAge(events),
      cause: `The kernel logged ${logged}`,
      evidence: describeEvents(events, host),
    });
  }
  const lastCrash = kernelEvents(host, 'crash').slice(-1);
  if (lastCrash.length > 0) yield lead(`A program crashed ${describeEvents(lastCrash, host).join()}`);
}
