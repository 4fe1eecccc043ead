// Turns any number of series into a text of a given size.
import type { Redactor } from '../redaction/redactor.ts';
import { byteLength, fitLines } from '../text/bounded.ts';
import type { Chart } from '../tools/charts.ts';
import { chartOf, MOST_DRAWN_SERIES } from './chart.ts';
import { formatBetween, formatSummary, formatValue } from './format.ts';
import { commonLabels, formatLabels, labelsBesides } from './labels.ts';
import type { Labels, PackedSeries, Series, Steps } from './series.ts';
import { sizeOfShift, sparkline, summarizeSeries, type SeriesSummary } from './summary.ts';

/** Up to this many series are all shown, if they fit. */
const MOST_SHOWN = 30;
const TOP_FEW = 10;
const OTHER_FEW = 5;
const LOWEST_FEW = 3;
const ENDED_FEW = 3;
const MOST_GROUPINGS = 4;
const MOST_GROUPS = 5;
const LONGEST_LABELS_BYTES = 400;

interface Drawn {
  summary: SeriesSummary;
  series: Series | PackedSeries;
}

const finiteOr = (value: number, otherwise: number): number => (Number.isNaN(value) ? otherwise : value);
const heightOf = ({ most, latest }: SeriesSummary): number =>
  latest === Infinity ? latest : finiteOr(most, -Infinity);
const depthOf = ({ least }: SeriesSummary): number => -finiteOr(least, Infinity);

/** The largest shift, as a share of the values that it moved between. */
function unrestOf({ shifts }: SeriesSummary): number {
  const shares = shifts.map((shift) => sizeOfShift(shift) / Math.max(Math.abs(shift.from), Math.abs(shift.to)));
  return Math.max(0, ...shares);
}

/** The series that score highest so far. Only these keep their points. */
class Leaders {
  readonly #score: (summary: SeriesSummary) => number;
  readonly #size: number;
  readonly #best: (Drawn & { score: number })[] = [];

  constructor(score: (summary: SeriesSummary) => number, size: number) {
    this.#score = score;
    this.#size = size;
  }

  add(drawn: Drawn): void {
    const score = this.#score(drawn.summary);
    const beaten = this.#best.findIndex((other) => score > other.score);
    if (beaten < 0 && this.#best.length === this.#size) return;
    this.#best.splice(beaten < 0 ? this.#best.length : beaten, 0, { ...drawn, score });
    this.#best.length = Math.min(this.#best.length, this.#size);
  }

  /** Best first, without those that are shown already. */
  besides(shown: readonly Drawn[]): Drawn[] {
    return this.#best.filter(({ summary }) => !shown.some((other) => other.summary === summary));
  }
}

/** Takes the series of one query as they arrive, and keeps the points of only the few that it may show. */
export class Overview {
  readonly #steps: Steps;
  readonly #summaries: SeriesSummary[] = [];
  readonly #highest = new Leaders(heightOf, MOST_SHOWN);
  readonly #unsteadiest = new Leaders(unrestOf, TOP_FEW + OTHER_FEW);
  readonly #lowest = new Leaders(depthOf, TOP_FEW + OTHER_FEW + LOWEST_FEW);
  readonly #lastToEnd = new Leaders(({ lastTime }) => lastTime, TOP_FEW + OTHER_FEW + LOWEST_FEW + ENDED_FEW);
  hasHistograms = false;

  constructor(steps: Steps) {
    this.#steps = steps;
  }

  get count(): number {
    return this.#summaries.length;
  }

  add(series: Series | PackedSeries): void {
    const summary = summarizeSeries(series);
    this.#summaries.push(summary);
    this.hasHistograms ||= series.isHistogram === true;
    for (const leaders of [this.#highest, this.#unsteadiest, this.#lowest]) leaders.add({ summary, series });
    if (!this.#hasValueAtEnd(summary)) this.#lastToEnd.add({ summary, series });
  }

  /** The highest series as data, each named by the labels that tell it from the others. */
  chart(title: string, redactor: Redactor): Chart {
    const common = this.count > 1 ? commonLabels(this.#summaries.map(({ labels }) => labels)) : {};
    const highest = this.#highest.besides([]).slice(0, MOST_DRAWN_SERIES);
    const drawn = highest.map(({ series }) => {
      const name = formatLabels(labelsBesides(series.labels, common), redactor, LONGEST_LABELS_BYTES);
      return { name, series };
    });
    return chartOf({ title, omitted: this.count - drawn.length }, drawn, this.#steps);
  }

  /** Every series if they fit, and otherwise the top few and a summary by label. */
  format(maxBytes: number, redactor: Redactor): string {
    const common = commonLabels(this.#summaries.map(({ labels }) => labels));
    const shared = this.count > 1 ? formatLabels(common, redactor, LONGEST_LABELS_BYTES) : '';
    const heading = shared ? [`All have: ${shared}`] : [];
    const lineOf = ({ summary, series }: Drawn): string => {
      const own = this.count > 1 ? labelsBesides(summary.labels, common) : summary.labels;
      const labels = formatLabels(own, redactor, LONGEST_LABELS_BYTES);
      const numbers = `${sparkline(series, this.#steps)}  ${formatSummary(summary, this.#steps)}`;
      return labels ? `${labels}\n  ${numbers}` : numbers;
    };

    const highest = this.#highest.besides([]);
    if (this.count <= MOST_SHOWN) {
      const whole = [...heading, ...highest.map(lineOf)].join('\n');
      if (byteLength(whole) <= maxBytes) return whole;
    }

    const top = highest.slice(0, TOP_FEW);
    const unsteady = this.#unsteadiest.besides(top).filter(({ summary }) => summary.shiftCount > 0);
    const shifted = unsteady.slice(0, OTHER_FEW);
    const lowest = this.#lowest.besides([...top, ...shifted]).slice(0, LOWEST_FEW);
    const ended = this.#lastToEnd.besides([...top, ...shifted, ...lowest]).slice(0, ENDED_FEW);
    const opening = [...heading, this.#totals()];
    const room = maxBytes - byteLength(opening.join('\n'));
    const section = (title: string, lines: string[], share: number): string[] => {
      const fitting = fitLines([`\n${title}`, ...lines], room * share);
      return fitting.length > 1 ? fitting : [];
    };
    return [
      ...opening,
      ...section('Highest:', top.map(lineOf), 0.36),
      ...section('Others with a step or a spike:', shifted.map(lineOf), 0.2),
      ...section('Lowest:', lowest.map(lineOf), 0.13),
      ...section('Others with no value at the end:', ended.map(lineOf), 0.13),
      ...section('By label, highest first:', this.#groupings(common, redactor), 0.18),
    ].join('\n');
  }

  #hasValueAtEnd({ lastTime, latest }: SeriesSummary): boolean {
    return lastTime >= this.#steps.end - this.#steps.step && Number.isFinite(latest);
  }

  /** The latest values of the series that last to the period's end. */
  #currentValues(summaries: readonly SeriesSummary[]): number[] {
    return summaries.filter((summary) => this.#hasValueAtEnd(summary)).map(({ latest }) => latest);
  }

  #totals(): string {
    const values = this.#currentValues(this.#summaries).sort((a, b) => a - b);
    const format = formatBetween(values[0] ?? 0, values.at(-1) ?? 0);
    const at = (share: number): string => {
      const value = values[Math.round(share * (values.length - 1))] ?? Number.NaN;
      // How many are at the least is how many targets are down, if the query is `up`.
      const count = values.filter((other) => other === value).length;
      return count > 1 ? `${format(value)} (${count} series)` : format(value);
    };
    const shifted = this.#summaries.filter(({ shiftCount }) => shiftCount > 0).length;
    const parts = ['Only some are shown.'];
    if (values.length > 0) parts.push(`Latest values: least ${at(0)}, median ${at(0.5)}, most ${at(1)}.`);
    if (values.length < this.count) parts.push(`With no value at the end: ${this.count - values.length}.`);
    parts.push(`With a step or a spike: ${shifted}.`);
    return parts.join(' ');
  }

  /** A few lines for each label that sorts the series into groups, the coarsest first. */
  #groupings(common: Labels, redactor: Redactor): string[] {
    const byLabel = new Map<string, Map<string, SeriesSummary[]>>();
    for (const summary of this.#summaries) {
      for (const [label, value] of Object.entries(summary.labels)) {
        if (Object.hasOwn(common, label)) continue;
        const groups = byLabel.get(label) ?? new Map<string, SeriesSummary[]>();
        const members = groups.get(value) ?? [];
        members.push(summary);
        groups.set(value, members);
        byLabel.set(label, groups);
      }
    }
    const useful = [...byLabel].filter(([, groups]) => groups.size <= this.count / 2);
    useful.sort(([, a], [, b]) => a.size - b.size);
    return useful.slice(0, MOST_GROUPINGS).map(([label, groups]) => this.#grouping(label, groups, redactor));
  }

  #grouping(label: string, groups: Map<string, SeriesSummary[]>, redactor: Redactor): string {
    const rows = [...groups].map(([value, members]) => {
      const most = members.reduce((highest, member) => Math.max(highest, heightOf(member)), -Infinity);
      return { value, members, most };
    });
    rows.sort((a, b) => b.most - a.most);
    const lines = rows.slice(0, MOST_GROUPS).map(({ value, members, most }) => {
      const values = this.#currentValues(members);
      const mean = values.reduce((sum, one) => sum + one, 0) / values.length;
      const latest = values.length > 0 ? `, mean of latest ${formatValue(mean)}` : '';
      return `${formatLabels({ [label]: value }, redactor)}: ${members.length} series, most ${formatValue(most)}${latest}`;
    });
    if (rows.length > MOST_GROUPS) lines.push(`  and ${rows.length - MOST_GROUPS} more of that label`);
    return lines.join('\n');
  }
}
