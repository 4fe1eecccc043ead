import { formatDuration, formatTime } from '@bowline/kit';
import { STORAGE_CLASSES, type Claim } from '../../objects/kinds.ts';
import { formatMemory, formatShare, formatSize, parseQuantity } from '../../objects/quantity.ts';
import { between, foresightOf, growthOf, quantile, seriesToDraw, type Growth } from '../facts/growth.ts';
import { formatGrowth } from '../facts/memory.ts';
import type { Cause, Fix } from '../finding.ts';
import { patchFix } from '../fixes.ts';
import type { Snapshot } from '../snapshot.ts';
import type { Points, VolumeHistory } from '../sources/metrics-data.ts';

const DAY_MS = 86_400_000;
const FURTHEST_MS = 4 * DAY_MS;
const NEARLY_FULL = 0.95;
const FULL = 0.995;
const GI = 2 ** 30;

/** Room for a week of growth. A volume can never shrink again, so it is at most doubled. */
function expansionFix(claim: Claim, needed: number, snapshot: Snapshot): Fix | undefined {
  const className = claim.spec?.storageClassName;
  const requested = parseQuantity(claim.spec?.resources?.requests?.storage);
  const size = parseQuantity(claim.status?.capacity?.storage);
  const isResizing = requested > size;
  if (!className || isResizing || !snapshot.find(STORAGE_CLASSES, undefined, className)?.allowVolumeExpansion)
    return undefined;
  const wanted = Math.min(Math.max(needed / 0.8, 1.25 * size), 2 * size);
  const rounded = Math.min(Math.ceil(wanted / GI) * GI, 2 * size);
  const storage = rounded % GI === 0 ? `${rounded / GI}Gi` : formatMemory(rounded);
  return patchFix('Expand the volume', claim, { spec: { resources: { requests: { storage } } } }, 'merge');
}

/** Growth back to an earlier level is no news, unless the volume was full at that level and had to be cleared. */
function growthSinceCleared(used: Points, size: number): Growth | undefined {
  const lastFullAt = used.times[used.values.findLastIndex((value) => value >= NEARLY_FULL * size)];
  if (lastFullAt === undefined) return undefined;
  const since = between(used, lastFullAt);
  const clearedAt = since.times[since.values.indexOf(quantile(since, 0))] ?? lastFullAt;
  return growthOf(between(since, clearedAt));
}

export function volumeFilling(claim: Claim, { used, available }: VolumeHistory, snapshot: Snapshot): Cause | undefined {
  const now = used.values.at(-1);
  // A volume that nobody can write to is often made just large enough.
  const isReadOnly = claim.spec?.accessModes?.every((mode) => mode === 'ReadOnlyMany');
  if (now === undefined || isReadOnly) return undefined;
  // The blocks that are reserved for root are neither used nor available.
  const size = now + available;
  const growth = growthOf(used) ?? growthSinceCleared(used, size);
  const msLeft = growth ? available / growth.perMs : Infinity;
  const willFill = growth !== undefined && msLeft <= Math.min(foresightOf(growth), FURTHEST_MS);
  if (!willFill && now < NEARLY_FULL * size) return undefined;

  const isFull = now >= FULL * size;
  const state = `its volume is ${isFull ? 'full' : `${formatShare(now / size)} full`}, with ${formatSize(available)} of ${formatSize(size)} left`;
  const when =
    willFill && !isFull
      ? `, and at this rate fills in about ${formatDuration(msLeft)}, at ${formatTime(snapshot.now + msLeft)}`
      : '';
  // A provisioner that hands out folders reports the node's whole disk, which no resize changes.
  const isOwnDisk = size <= 1.1 * parseQuantity(claim.status?.capacity?.storage);
  return {
    rule: 'volume-filling',
    severity: isFull ? 'error' : 'warning',
    cause: state + when,
    evidence: [
      growth && `It grew steadily ${formatGrowth(growth)}.`,
      isOwnDisk ? undefined : 'The file system is larger than the claim, so others may share it.',
    ],
    series: seriesToDraw(used, { name: 'used', unit: 'bytes', limit: size }),
    fix: isOwnDisk ? expansionFix(claim, now + (growth?.perMs ?? 0) * 7 * DAY_MS, snapshot) : undefined,
    next: 'Delete what is not needed, or move to a larger volume.',
  };
}
