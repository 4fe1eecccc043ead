// Which fix to offer next, given what has been offered and changed already.
import type { Finding, Fix, ObjectRef } from '@bowline/kit';
import { isSameObject } from './diagnose.ts';

export interface Offer {
  finding: Finding;
  fix: Fix;
}

/** What a repair has done so far. */
export interface RepairHistory {
  offered: readonly Offer[];
  /** The targets of the fixes that were written. */
  changed: readonly ObjectRef[];
}

/** The object that a fix is meant to mend. It may write another, as when it deletes a StatefulSet's pod. */
export function targetOf(fix: Fix): ObjectRef {
  const { kind, namespace, name } = fix.wait ?? fix.arguments;
  return { kind, namespace, name };
}

/** The fix's values are left out. Otherwise a limit that was doubled in vain would be doubled again and again. */
export function isSameOffer(a: Offer, b: Offer): boolean {
  return (
    a.finding.id === b.finding.id && a.fix.summary === b.fix.summary && isSameObject(a.fix.arguments, b.fix.arguments)
  );
}

/** The fixes of these findings that may still be offered, in their order. */
export function openOffers(findings: readonly Finding[], { offered, changed }: RepairHistory): Offer[] {
  // Rolling back our own change would be an undo, and is offered as one instead.
  const isUndo = ({ arguments: write }: Fix): boolean =>
    write.action === 'rollback' && changed.some((object) => isSameObject(object, write));
  const offers = findings.flatMap((finding) => finding.fixes.map((fix) => ({ finding, fix })));
  return offers.filter((offer) => !isUndo(offer.fix) && !offered.some((earlier) => isSameOffer(earlier, offer)));
}

/** The next fix for what an earlier one left, such as the restart after a ConfigMap was put back. The target's own come first. */
export function followingOffer(
  remaining: readonly Finding[],
  target: ObjectRef,
  history: RepairHistory,
): Offer | undefined {
  const offers = openOffers(remaining, history);
  return offers.find(({ fix }) => isSameObject(targetOf(fix), target)) ?? offers[0];
}

/** A restart and a deleted pod only replace pods, and the old ones cannot be brought back. */
export function hasUndo(fix: Fix): boolean {
  return !['delete', 'restart'].includes(fix.arguments.action);
}
