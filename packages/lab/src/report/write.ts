import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Figures } from '../measure/figures.ts';
import { barChart } from './chart.ts';
import { withPart } from './page.ts';

const CHARTED_SUITES = ['k8s-peers', 'ssh-peers'];
const LEFT_TO_THE_TABLES = ['tool list', 'installed'];

/** Puts the figures of these suites into the docs, and says what it wrote. Other suites' tables stay. */
export function writeReport(docs: string, hardware: string, finished: ReadonlyMap<string, Figures>): string {
  if (finished.size === 0) return 'No suite finished, so nothing was written.';
  const path = join(docs, 'benchmarks.md');
  let page = withPart(readFileSync(path, 'utf8'), 'hardware', `Measured with ${hardware}.`);
  for (const [name, figures] of finished) page = withPart(page, name, figures.table());
  writeFileSync(path, page);

  if (!CHARTED_SUITES.every((name) => finished.has(name)))
    return `Wrote ${path}. The chart is as it was: it needs ${CHARTED_SUITES.join(' and ')} in one run.`;
  const comparisons = CHARTED_SUITES.flatMap((name) => finished.get(name)?.comparisons ?? []);
  writeFileSync(
    join(docs, 'benchmarks.svg'),
    barChart(comparisons.filter(({ job }) => !LEFT_TO_THE_TABLES.includes(job))),
  );
  return `Wrote ${path} and its chart.`;
}
