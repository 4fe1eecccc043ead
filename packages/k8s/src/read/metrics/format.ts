// One chart's highest rows: as text, each with a sparkline and its summary, or as data.
import { plural, type Chart as ChartData } from '@bowline/kit';
import {
  chartOf,
  formatSummary,
  sparkline,
  summarizeSeries,
  type Labels,
  type Series,
  type Steps,
  type ValueFormat,
} from '@bowline/kit/metrics';
import { formatCpu, formatShare, formatSize, parseQuantity } from '../../objects/quantity.ts';
import { containersOf } from '../../objects/workloads/pods.ts';
import type { Chart, Unit } from './charts.ts';
import type { Subject } from './subject.ts';

export const WIDTH = 20;
/** Only this many series of a chart are held. */
const MOST_ROWS = 8;
const FORMATS: Record<Unit, ValueFormat> = { cores: formatCpu, share: formatShare, bytes: formatSize, count: String };

interface Row {
  series: Series;
  most: number;
  /** As the object has it now, a limit, or a node's capacity. */
  bound: { name: string; quantity: string } | undefined;
}

/** What is near its limit comes first, and then what is large. */
function urgencyOf({ most, bound }: Row): number {
  const share = bound ? most / parseQuantity(bound.quantity) : 0;
  return share >= 0.5 ? share : 0;
}

const byWeight = (a: Row, b: Row): number => urgencyOf(b) - urgencyOf(a) || b.most - a.most;

/** Takes a chart's series one by one, and keeps the few that matter most. */
export class ChartRows {
  readonly #chart: Chart;
  readonly #subject: Subject;
  readonly #rows: Row[] = [];
  /** It is always shown, however many pods that are gone have used more. */
  #highestOfPresentPod: Row | undefined;
  #count = 0;
  #zeros = 0;

  constructor(chart: Chart, subject: Subject) {
    this.#chart = chart;
    this.#subject = subject;
  }

  get isEmpty(): boolean {
    return this.#count + this.#zeros === 0;
  }

  add(series: Series): void {
    // A node's pods are chosen by name and by namespace, which may pair up in further ways.
    if (this.#subject.node && series.labels.pod !== undefined && !this.#podOf(series.labels)) return;
    const most = Math.max(0, ...series.values.filter(Number.isFinite));
    if (most === 0 && this.#chart.hidesZero) {
      this.#zeros++;
      return;
    }
    this.#count++;
    const row = { series, most, bound: this.#boundOf(series.labels) };
    const highest = this.#highestOfPresentPod;
    if (this.#podOf(series.labels) && (!highest || byWeight(row, highest) < 0)) this.#highestOfPresentPod = row;
    this.#rows.push(row);
    this.#rows.sort(byWeight);
    this.#rows.splice(MOST_ROWS);
  }

  format(steps: Steps, mostRows: number): string[] {
    const { title, ifEmpty } = this.#chart;
    if (this.isEmpty) return [`${title}: ${ifEmpty}.`];
    if (this.#count === 0) return [`${title}: 0 in ${plural(this.#zeros, 'container')}.`];
    const shown = this.#shownRows(mostRows);
    const cut = this.#count > shown.length ? `, ${shown.length} of ${this.#count}, the highest first` : '';
    const zeros = this.#zeros > 0 ? ` (0 in ${this.#zeros} more)` : '';
    return [`${title}${cut}${zeros}:`, ...shown.map((row) => this.#formatRow(row, steps))];
  }

  /** Undefined if there is nothing to draw. */
  data(steps: Steps): ChartData | undefined {
    if (this.#count === 0) return undefined;
    const { title, unit } = this.#chart;
    const drawn = this.#shownRows(MOST_ROWS).map(({ series, bound }) => ({
      name: this.#nameOf(series.labels),
      series,
      limit: bound && parseQuantity(bound.quantity),
    }));
    return chartOf({ title, unit, omitted: this.#count - drawn.length }, drawn, steps);
  }

  #shownRows(mostRows: number): Row[] {
    const shown = this.#rows.slice(0, mostRows);
    const present = this.#highestOfPresentPod;
    if (present && !shown.includes(present)) shown.splice(-1, 1, present);
    return shown;
  }

  #nameOf({ namespace, pod, container, persistentvolumeclaim: claim }: Labels): string {
    return [this.#subject.node && namespace, pod, container, claim].filter(Boolean).join('/');
  }

  #formatRow({ series, most, bound }: Row, steps: Steps): string {
    const name = this.#nameOf(series.labels);
    const format = FORMATS[this.#chart.unit];
    const summary = formatSummary(summarizeSeries(series), steps, format);
    const share =
      bound &&
      `; peak ${formatShare(most / parseQuantity(bound.quantity))} of its ${bound.name} of ${format(parseQuantity(bound.quantity))}`;
    return `  ${sparkline(series, steps, WIDTH)} ${name && `${name}: `}${summary}${share ?? ''}`;
  }

  #podOf({ namespace, pod }: Labels) {
    return this.#subject.pods.find(({ metadata }) => metadata.name === pod && metadata.namespace === namespace);
  }

  #boundOf(labels: Labels): Row['bound'] {
    const { resource } = this.#chart;
    if (!resource) return undefined;
    if (labels.pod === undefined) {
      const quantity = this.#subject.node?.status?.capacity?.[resource];
      return quantity === undefined ? undefined : { name: 'capacity', quantity };
    }
    const pod = this.#podOf(labels);
    const container = pod && containersOf(pod).find(({ name }) => name === labels.container);
    const quantity = container?.resources?.limits?.[resource];
    return quantity === undefined || parseQuantity(quantity) === 0 ? undefined : { name: 'limit', quantity };
  }
}
