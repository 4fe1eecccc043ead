// Draws a chart on a canvas, in the page's own colours.
import uPlot from 'uplot';
import type { Chart } from '../../api/types.ts';
import { timeOfDay } from '../parts/time.tsx';
import { formatIn } from './chart-values.ts';

export const SERIES_COLOURS = 5;
const HEIGHT = 160;
const FONT = '12px system-ui, sans-serif';
const FLAG_RADIUS = 8;

/** A change, to be shown at its time. */
export interface Mark {
  time: number;
  label: string;
}

/** A canvas knows no variables, so each drawing looks its colours up. */
const colour = (name: string): string => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

/** A line at each change, under a flag with its number in the list below the chart. */
function drawMarks(plot: uPlot, marks: Mark[]): void {
  const { ctx: pen, bbox: box } = plot;
  const scale = uPlot.pxRatio;
  const radius = FLAG_RADIUS * scale;
  let lastFlag = -Infinity;
  pen.save();
  pen.font = `600 ${11 * scale}px system-ui, sans-serif`;
  pen.textAlign = 'center';
  pen.textBaseline = 'middle';
  pen.lineWidth = scale;
  pen.strokeStyle = colour('warn');
  pen.setLineDash([3 * scale, 3 * scale]);
  for (const [index, { time }] of marks.entries()) {
    const x = plot.valToPos(time, 'x', true);
    // A flag steps aside for the one before it.
    const flag = Math.max(x, lastFlag + 2.2 * radius);
    lastFlag = flag;
    const y = box.top - 1.5 * radius;
    pen.beginPath();
    pen.moveTo(flag, y);
    pen.lineTo(x, box.top);
    pen.lineTo(x, box.top + box.height);
    pen.stroke();
    pen.beginPath();
    pen.fillStyle = colour('warn');
    pen.arc(flag, y, radius, 0, 2 * Math.PI);
    pen.fill();
    pen.fillStyle = colour('card');
    pen.fillText(String(index + 1), flag, y + scale / 2);
  }
  pen.restore();
}

function axesOf({ unit }: Chart): uPlot.Axis[] {
  const shared = { font: FONT, stroke: () => colour('muted'), ticks: { show: false } };
  const timeLabels = (_plot: uPlot, times: number[]): string[] => {
    const needsSeconds = times.some((time) => time % 60_000 !== 0);
    return times.map((time) => timeOfDay(time).slice(0, needsSeconds ? 8 : 5));
  };
  return [
    { ...shared, grid: { show: false }, size: 24, space: 75, values: timeLabels },
    {
      ...shared,
      grid: { stroke: () => colour('line'), width: 1 },
      size: (_plot, labels) => 12 + 7.5 * Math.max(1, ...(labels ?? []).map((label) => label.length)),
      values: (_plot, values) => values.map((value) => formatIn(unit, value)),
    },
  ];
}

/** Draws into `box`, and follows its width and the theme. Gives the function that removes the drawing. */
export function drawChart(box: HTMLElement, chart: Chart, marks: Mark[]): () => void {
  const { times, series } = chart;
  const limits = [...new Set(series.flatMap(({ limit }) => limit ?? []))];
  const lines = series.map((_one, index): uPlot.Series => {
    const stroke = (): string => colour(`series-${index % SERIES_COLOURS}`);
    return {
      stroke,
      width: 2,
      points: { fill: stroke, size: 5 },
      ...(series.length === 1 && { fill: () => `${stroke()}1f` }),
    };
  });
  const limitLines = limits.map((): uPlot.Series => ({
    stroke: () => colour('bad'),
    dash: [6, 6],
    points: { show: false },
  }));
  const moments = [...times, ...marks.map(({ time }) => time)];

  const options: uPlot.Options = {
    width: box.clientWidth,
    height: HEIGHT,
    ms: 1,
    tzDate: (time) => uPlot.tzDate(new Date(time), 'Etc/UTC'),
    padding: [3 * FLAG_RADIUS, 3 * FLAG_RADIUS, 0, 0],
    legend: { show: false },
    cursor: { show: false },
    scales: {
      x: { range: [Math.min(...moments), Math.max(...moments)] },
      y: { range: (_plot, least, most) => uPlot.rangeNum(Math.min(least, 0), most || 1, 0.05, true) },
    },
    axes: axesOf(chart),
    series: [{}, ...lines, ...limitLines],
    hooks: { draw: [(plot) => drawMarks(plot, marks)] },
  };
  const values = [...series.map((one) => one.values), ...limits.map((limit) => times.map(() => limit))];
  const plot = new uPlot(options, [times, ...values], box);

  const resizing = new ResizeObserver(() => plot.setSize({ width: box.clientWidth, height: HEIGHT }));
  resizing.observe(box);
  const theme = matchMedia('(prefers-color-scheme: dark)');
  const redraw = (): void => plot.redraw(false, true);
  theme.addEventListener('change', redraw);
  return () => {
    theme.removeEventListener('change', redraw);
    resizing.disconnect();
    plot.destroy();
  };
}
