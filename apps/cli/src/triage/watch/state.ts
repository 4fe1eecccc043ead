// What a watch knows after each look, and what that look changed.
import type { DiagnosisReport, Finding } from '@bowline/agent';

const MOST_CLEARED = 20;

export interface Problem {
  finding: Finding;
  /** When it appeared. Undefined if the first diagnosis had it. */
  since: number | undefined;
  /** What the last diagnosis that had it could not check. */
  gaps: ReadonlySet<string>;
  /** False if the last diagnosis lacks it, but may have missed it. */
  isSeen: boolean;
}

export interface Changes {
  /** It has appeared, or has another severity. */
  added: Finding[];
  cleared: Finding[];
}

export class WatchState {
  /** The last diagnosis that was made. */
  last: { report: DiagnosisReport; time: number } | undefined;
  /** Set while looks fail. */
  failure: { message: string; since: number } | undefined;
  /** By the finding's ID. */
  problems = new Map<string, Problem>();
  /** Newest first. */
  cleared: { finding: Finding; time: number }[] = [];

  /** The problems that are neither seen now nor known to be gone. */
  get unconfirmed(): Finding[] {
    return [...this.problems.values()].filter(({ isSeen }) => !isSeen).map(({ finding }) => finding);
  }

  fail(message: string, time: number): void {
    this.failure = { message, since: this.failure?.since ?? time };
  }

  update(report: DiagnosisReport, time: number): Changes {
    const changes: Changes = { added: [], cleared: [] };
    const gaps = new Set(report.not_checked.map(({ what }) => what));
    const problems = new Map<string, Problem>();
    for (const finding of report.findings) {
      const known = this.problems.get(finding.id);
      if (known?.finding.severity !== finding.severity) changes.added.push(finding);
      const since = known ? known.since : this.last && time;
      problems.set(finding.id, { finding, since, gaps, isSeen: true });
    }

    for (const [id, problem] of this.problems) {
      if (problems.has(id)) continue;
      // A problem is gone only if this diagnosis saw all that the one which found it saw.
      const sawAsMuch = report.conclusive && report.omitted === 0 && [...gaps].every((gap) => problem.gaps.has(gap));
      if (sawAsMuch) changes.cleared.push(problem.finding);
      else problems.set(id, { ...problem, isSeen: false });
    }

    const stillCleared = this.cleared.filter(({ finding }) => !problems.has(finding.id));
    this.cleared = [...changes.cleared.map((finding) => ({ finding, time })), ...stillCleared].slice(0, MOST_CLEARED);
    this.problems = problems;
    this.last = { report, time };
    this.failure = undefined;
    return changes;
  }
}

/** Shows a watch: on the screen, or as lines. */
export interface WatchView {
  /** A look has begun. */
  looking?(): void;
  /** A look has ended, and the state has its outcome. */
  looked(changes: Changes, time: number): void;
  close(): void;
}

/** What a watch says about fixes, if the report has one. */
export function howToFix({ findings }: DiagnosisReport): string | undefined {
  if (findings.every(({ fixes }) => fixes.length === 0)) return undefined;
  return 'A watch applies no fix. To be offered one, give --allow-writes in place of --watch.';
}
