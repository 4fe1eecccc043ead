import type { PathStep } from '@bowline/kit';
import { nameOf } from '../parts/words.ts';

interface Props {
  /** The names of the alerts that the cause explains. */
  alerts: string[];
  steps: PathStep[];
}

/** The way from the symptom to its cause, as stops on a line. */
export function PathPicture({ alerts, steps }: Props) {
  const stops = steps.map(({ object, text }) => ({ name: nameOf(object), text }));
  if (alerts.length > 0) stops.unshift({ name: alerts.join(', '), text: 'fired' });
  return (
    <ol class="path card">
      {stops.map(({ name, text }, index) => (
        <li key={index}>
          <p>
            <strong>{name}</strong> <span class="muted">{text}</span>
          </p>
          {index === 0 && <span class="path-end">Symptom</span>}
          {index === stops.length - 1 && <span class="path-end">Cause</span>}
        </li>
      ))}
    </ol>
  );
}
