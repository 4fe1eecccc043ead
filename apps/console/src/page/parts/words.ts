import { CONSOLE_CALLER_NAME, UNKNOWN_PERSON } from '@bowline/kit';
import type { ObjectRef, Scope } from '../../api/types.ts';

/** As "ConfigMap pricing", for where the namespace is said nearby. */
export const nameOf = ({ kind, name }: ObjectRef): string => `${kind} ${name}`;

/** Makes a sentence of a clause, such as a finding's cause. A first word that may be a name keeps its spelling. */
export function sentence(clause: string): string {
  const startsWithWord = /^(?:the|it|its|an?|no|all|every|container|pods?|errors|this|they|their)\b(?!-)/.test(clause);
  const text = startsWithWord ? clause.charAt(0).toUpperCase() + clause.slice(1) : clause;
  return /[.!?…]$/.test(text) ? text : `${text}.`;
}

export function personOf(name: string | undefined): string {
  if (name === CONSOLE_CALLER_NAME) return 'Bowline';
  return name === undefined || name === UNKNOWN_PERSON ? 'an unknown person' : name;
}

export function placeOf({ context, namespace, all_namespaces: isEverywhere }: Scope): string {
  return [context, isEverywhere ? 'all namespaces' : namespace].filter(Boolean).join(' / ');
}
