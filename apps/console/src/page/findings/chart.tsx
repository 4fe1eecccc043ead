import { plural } from '@bowline/kit';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Chart } from '../../api/types.ts';
import { timeOfDay } from '../parts/time.tsx';
import { describeSeries, fromFirstSample } from './chart-values.ts';
import { drawChart, SERIES_COLOURS, type Mark } from './plot.ts';

/** More flags than this would hide the chart. */
const MOST_MARKS = 5;

/** A chart with the changes of its time marked, those first that come first. Its legend says in words what it shows. */
export function ChartFigure({ chart: whole, changes }: { chart: Chart; changes: Mark[] }) {
  const chart = fromFirstSample(whole);
  const box = useRef<HTMLDivElement>(null);
  const start = chart.times[0] ?? Infinity;
  const inView = changes.filter(({ time }) => time >= start);
  const marks = inView.slice(0, MOST_MARKS).sort((a, b) => a.time - b.time);
  const content = JSON.stringify([chart, marks]);
  useLayoutEffect(() => (box.current ? drawChart(box.current, chart, marks) : undefined), [content]);

  return (
    <figure class="chart card stack-tight">
      <figcaption>{chart.title}</figcaption>
      <div ref={box} class="plot" aria-hidden="true" />
      <ul class="legend">
        {chart.series.map((series, index) => (
          <li key={index}>
            <span class={`swatch series-${index % SERIES_COLOURS}`} />
            <p>
              <strong>{series.name}</strong> {describeSeries(chart, series)}
            </p>
          </li>
        ))}
        {marks.map(({ time, label }, index) => (
          <li key={`mark ${index}`}>
            <span class="flag">{index + 1}</span>
            <p>
              <strong>{timeOfDay(time)}</strong> {label}
            </p>
          </li>
        ))}
      </ul>
      {chart.omitted > 0 && <p class="small muted">Not drawn: {chart.omitted} more series.</p>}
      {inView.length > marks.length && (
        <p class="small muted">Not marked: {plural(inView.length - marks.length, 'other change')}.</p>
      )}
    </figure>
  );
}
