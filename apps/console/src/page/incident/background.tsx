// What Bowline adds to a diagnosis: the path, charts, logs, the runbook and a model's notes.
import type { TimelineEntry } from '@bowline/kit';
import type { ComponentChildren } from 'preact';
import type { Incident, Part } from '../../api/types.ts';
import { chartsOf } from '../findings/chart-values.ts';
import { ChartFigure } from '../findings/chart.tsx';
import { PathPicture } from '../findings/path.tsx';
import type { Mark } from '../findings/plot.ts';
import { Facts, Section } from '../parts/layout.tsx';
import { Notice } from '../parts/notice.tsx';
import { nameOf } from '../parts/words.ts';
import { LogPatterns } from './log-patterns.tsx';

interface PartProps<Value> {
  title: string;
  part: Part<Value> | undefined;
  children: (value: Value) => ComponentChildren;
}

/** A part that has nothing to show takes no room. One that failed says so. */
function PartSection<Value>({ title, part = {}, children }: PartProps<Value>) {
  const { value, problem } = part;
  const isEmpty = value === undefined || (Array.isArray(value) && value.length === 0);
  if (isEmpty && !problem) return null;
  return (
    <Section title={title}>
      {!isEmpty && children(value)}
      {problem && <Notice tone="plain">{problem}</Notice>}
    </Section>
  );
}

export function Path({ incident: { causes } }: { incident: Incident }) {
  const [cause] = causes;
  if (!cause) return null;
  const steps = cause.finding.path ?? cause.path.map((object) => ({ object, text: '' }));
  if (steps.length === 1 && cause.alerts.length === 0) return null;
  return (
    <Section title="From symptom to cause">
      <PathPicture alerts={cause.alerts} steps={steps} />
    </Section>
  );
}

/** The changes to a cause's own object, then the others, newest first. A new object or a state is seldom of interest. */
function marksOf({ causes, background }: Incident): Mark[] {
  const blamed = causes.map(({ finding }) => nameOf(finding.object));
  const entries =
    background.changes?.value?.entries.filter(({ type }) => type !== 'state' && type !== 'creation') ?? [];
  const rankOf = ({ object }: TimelineEntry): number => (blamed.includes(nameOf(object)) ? 0 : 1);
  return entries
    .toSorted((a, b) => rankOf(a) - rankOf(b))
    .map(({ time, object, summary, by, change }) => {
      const writer = change ? 'Bowline' : by;
      return { time: Date.parse(time), label: `${nameOf(object)} ${summary}${writer ? `, by ${writer}` : ''}` };
    });
}

export function Charts({ incident }: { incident: Incident }) {
  const { causes, background } = incident;
  const charts = [...causes.flatMap(({ finding }) => chartsOf(finding)), ...(background.charts?.value ?? [])];
  const changes = marksOf(incident);
  return (
    <PartSection title="Metrics" part={{ ...background.charts, value: charts }}>
      {(all) => all.map((chart, index) => <ChartFigure key={index} chart={chart} changes={changes} />)}
    </PartSection>
  );
}

export function Logs({ incident }: { incident: Incident }) {
  return (
    <PartSection title="Log patterns" part={incident.background.logs}>
      {(logs) => (
        <ul class="list">
          {logs.map((log) => (
            <li key={nameOf(log.object)} class="stack-tight">
              <h3 class="small">{nameOf(log.object)}</h3>
              <LogPatterns log={log} />
            </li>
          ))}
        </ul>
      )}
    </PartSection>
  );
}

export function Runbook({ incident }: { incident: Incident }) {
  return (
    <PartSection title="Runbook" part={incident.background.runbook}>
      {({ title, source, text }) => (
        <div class="card stack-tight">
          {title && <h3>{title}</h3>}
          <p class="small prose">{text}</p>
          <Facts facts={[source]} />
        </div>
      )}
    </PartSection>
  );
}

export function Investigation({ incident }: { incident: Incident }) {
  return (
    <PartSection title="A model’s notes" part={incident.background.investigation}>
      {({ model, text }) => (
        <div class="card stack">
          <Notice tone="plain">These are the words of {model}. Nothing has checked them.</Notice>
          <p class="small prose">{text}</p>
        </div>
      )}
    </PartSection>
  );
}
