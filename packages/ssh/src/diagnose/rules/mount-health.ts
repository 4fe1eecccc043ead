// File systems that hang, give errors, or have become read-only.
import { plural } from '@bowline/kit';
import { type Mount, mountsOf } from '../mounts.ts';
import { brokenCheck, gap, NEEDS_ROOT, type Note, problem } from '../notes.ts';
import type { HostOutput } from '../output.ts';
import { MAX_MOUNTS } from '../script/mounts.ts';
import { PROBE_SECONDS } from '../script/probe.ts';

const BROKEN = /Stale|not connected|I\/O error|Input\/output error|Host is down|timed out/i;
const LOCAL_TYPE = /^(?:ext[234]|xfs|btrfs|f2fs|tmpfs)$/;
/** Where the system and container runtimes mount things read-only on purpose. */
const MANAGED_PATH = /^\/(?:run\/|dev\/|var\/lib\/(?:kubelet|docker|containerd|containers)\/)/;
/** A tmpfs this small only hides what is beneath it. */
const COVER_BYTES = 1024 * 1024;

function mayBeMeantWritable({ type, path, usage }: Mount): boolean {
  const isCover = usage !== undefined && usage.usedBytes + usage.availableBytes <= COVER_BYTES;
  return LOCAL_TYPE.test(type) && !MANAGED_PATH.test(path) && !isCover;
}

/** A read-only bind leaves the file system beneath it writable, and so is never reported. */
function* readOnly(mount: Mount): Generator<Note> {
  const { path, type, mountState, diskState, fstabState } = mount;
  const isByDesign = mount.isProtected || (mountState === 'ro' && fstabState === 'ro');
  if (diskState === 'rw' || (diskState === 'ro' && isByDesign)) return;
  const finding = { rule: 'read-only', about: path, cause: `${path} is read-only` };
  const next = 'Look for disk errors in the kernel log before you remount it.';
  if (diskState === 'failed' || mountState === 'rw') {
    const evidence = [`It is mounted for writing, but the ${type} file system takes no writes, as after an error.`];
    yield problem({ ...finding, severity: 'critical', evidence, next });
  } else if (fstabState === 'rw') {
    yield problem({ ...finding, severity: 'critical', evidence: ['/etc/fstab has it as writable.'], next });
  } else if (mayBeMeantWritable(mount)) {
    const evidence = [`/etc/fstab does not list this ${type} file system, so that may be meant.`];
    yield problem({ ...finding, severity: 'warning', evidence });
  }
}

function* unanswered({ path, type, error, wasAsked }: Mount, host: HostOutput): Generator<Note> {
  const finding = { rule: 'mount-broken', about: path, severity: 'critical' } as const;
  const next = 'Check the server or device behind it.';
  if (error === undefined && wasAsked && host.timedOut('usages')) {
    const evidence = [`This ${type} mount did not tell its size within ${PROBE_SECONDS} seconds.`];
    yield problem({ ...finding, cause: `${path} does not answer`, evidence, next });
  } else if (error === undefined) {
    yield brokenCheck(`the use of ${path}`, 'the script did not get that far');
  } else if (BROKEN.test(error)) {
    yield problem({ ...finding, cause: `${path} gives errors`, evidence: [`${type}: ${error}`], next });
  } else if (/Permission denied/.test(error)) {
    yield gap('the use of mounts in closed folders', host.isRoot ? 'closed even to root' : NEEDS_ROOT);
  } else {
    yield gap(`the use of ${path}`, error || 'it could not be measured');
  }
}

export function* judgeMounts(host: HostOutput): Generator<Note> {
  const mounts = mountsOf(host);
  if (mounts.length === 0) {
    const [failure] = host.gapsOf('mounts', 'disks');
    yield brokenCheck('disks', failure?.why ?? 'none was listed');
  }
  for (const mount of mounts) {
    yield* readOnly(mount);
    if (!mount.usage) yield* unanswered(mount, host);
  }
  const [more] = host.numbers('mounts', 'more');
  if (more) yield gap(plural(more, 'further file system'), `only the first ${MAX_MOUNTS} are measured`);
}
