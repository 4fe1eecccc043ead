import { formatDuration } from '@bowline/kit';
import { formatMemory, formatShare, formatSize, parseQuantity } from '../../objects/quantity.ts';
import type { PodContainer } from '../facts/containers.ts';
import { between, foresightOf, growthOf, lengthOf, quantile } from '../facts/growth.ts';
import { formatGrowth, limitFor, memorySeries, presentRunOf, withoutStartUp } from '../facts/memory.ts';
import type { Cause, Hint } from '../finding.ts';
import { limitFix } from '../fixes.ts';
import type { Snapshot } from '../snapshot.ts';
import { WARM_UP_MS, type MemoryHistory } from '../sources/metrics-data.ts';

const MINUTE_MS = 60_000;
const FURTHEST_MS = 24 * 60 * MINUTE_MS;
const NEAR = 0.9;
/** Runs of one program level off this close to each other. */
const SAME_LEVEL = 1.1;

/** A container that will reach its memory limit, or stays close to it. */
export function memoryUse(
  container: PodContainer,
  history: MemoryHistory,
  snapshot: Snapshot,
): Cause | Hint | undefined {
  const { spec, title } = container;
  const written = spec.resources?.limits?.memory;
  const limit = parseQuantity(written);
  const run = presentRunOf(container, history);
  const recent = between(run, snapshot.now - 10 * MINUTE_MS);
  const used = recent.values.at(-1);
  if (!limit || used === undefined) return undefined;
  // A database fills its limit with cached files, which the kernel drops before it kills.
  const { cached, resident = used } = history;
  if (cached !== undefined && cached > used / 2) return undefined;
  const common = { detail: spec.name, severity: 'warning', series: memorySeries(run, limit) } as const;

  const hasJustStarted = lengthOf(run) < WARM_UP_MS;
  const growth = growthOf(hasJustStarted ? withoutStartUp(container, run) : run);
  const msLeft = growth ? Math.max(limit - growth.to, 0) / growth.perMs : Infinity;
  const forecast = `at this rate it reaches its limit of ${written} in about ${formatDuration(Math.min(msLeft, FURTHEST_MS))}`;
  if (growth && msLeft <= Math.min(foresightOf(growth), FURTHEST_MS)) {
    const settled = hasJustStarted ? history.settled : undefined;
    if (settled !== undefined && settled < NEAR * limit && growth.to <= SAME_LEVEL * settled) {
      const usual = `its other runs levelled off at ${formatSize(settled)}`;
      return { hint: `the memory of ${title} grew ${formatGrowth(growth)}, which looks like a warm-up: ${usual}` };
    }
    const mayBeWarmUp = hasJustStarted && (settled === undefined || growth.to <= SAME_LEVEL * settled);
    const likeness = mayBeWarmUp ? 'a leak or a warm-up that is not over' : 'a leak';
    const mayBeCache = cached === undefined && resident < used / 2;
    return {
      ...common,
      rule: 'memory-growing',
      cause: `the memory of ${title} keeps growing, as with ${likeness}: ${forecast}`,
      evidence: [
        `It grew steadily ${formatGrowth(growth)}.`,
        settled === undefined ? undefined : `Its other runs levelled off at ${formatSize(settled)}.`,
        mayBeCache ? 'Most of it is files. The kernel can drop cached files, but not those in a tmpfs.' : undefined,
      ],
      mayBeRollout: true,
      next: mayBeWarmUp
        ? 'Look again in a few minutes. A warm-up levels off; with a leak, a restart or a higher limit only buys time.'
        : 'Find what it holds on to. A restart or a higher limit only buys time.',
    };
  }

  const level = quantile(recent, 0.25);
  const held = cached === undefined ? Math.min(level, resident / 0.75) : level - cached;
  if (held >= NEAR * limit && lengthOf(recent) >= MINUTE_MS / 2) {
    const wanted = formatMemory(limitFor(quantile(run, 1)));
    return {
      ...common,
      rule: 'memory-near-limit',
      cause: `${title} stays at ${formatSize(level)}, ${formatShare(level / limit)} of its memory limit of ${written}`,
      fix: limitFix('Raise the memory limit to fit its use', container, 'memory', () => wanted, snapshot),
      next: `Raise the limit to about ${wanted}, or find what uses the memory.`,
    };
  }
  if (!growth || msLeft > Math.min(10 * foresightOf(growth), FURTHEST_MS)) return undefined;
  return {
    hint: `the memory of ${title} grew ${formatGrowth(growth)}, too briefly to tell a leak from a warm-up; ${forecast}`,
  };
}
