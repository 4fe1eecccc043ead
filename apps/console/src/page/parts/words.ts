import { CONSOLE_CALLER_NAME, UNKNOWN_PERSON } from '@bowline/kit';
import type { ObjectRef, Scope } from '../../api/types.ts';
import { clockOf } from './time.tsx';

/** As "ConfigMap pricing", for where the namespace is said nearby. */
export const nameOf = ({ kind, name }: ObjectRef): string => `${kind} ${name}`;

/** Bowline's own sentences give times in full, as "at 2027-01-31T09:00:00Z". */
export function withShortTimes(text: string): string {
  return text.replace(/(?<= (?:at|since) )\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ/g, (time) =>
    Number.isNaN(Date.parse(time)) ? time : `${clockOf(time)} UTC`,
  );
}

/** Makes a sentence of a clause, such as a finding's cause. A first word that may be a name keeps its spelling. */
export function sentence(clause: string): string {
  const startsWithWord = /^(?:the|it|its|an?|no|all|every|container|pods?|errors|this|they|their)\b(?!-)/.test(clause);
  const text = startsWithWord ? clause.charAt(0).toUpperCase() + clause.slice(1) : clause;
  return withShortTimes(/[.!?…]$/.test(text) ? text : `${text}.`);
}

export function personOf(name: string | undefined): string {
  if (name === CONSOLE_CALLER_NAME) return 'Bowline';
  return name === undefined || name === UNKNOWN_PERSON ? 'an unknown person' : name;
}

export function placeOf({ context, namespace, all_namespaces: isEverywhere }: Scope): string {
  return [context, isEverywhere ? 'all namespaces' : namespace].filter(Boolean).join(' / ');
}
