// Masks a reply before the history and the record keep it. What is signed cannot be masked: it is kept whole or dropped.
import { isDeepStrictEqual } from 'node:util';
import { textsIn, type JsonObject } from '@bowline/kit';
import type { Secrets } from '../call/secrets.ts';
import type { SignedPart, Step } from './history.ts';

/** The members of `reasoning_details` and its like that hold words. The others are signatures and IDs. */
const WORDS = new Set(['text', 'summary']);

function wordsIn(value: unknown): string[] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, item]) => (WORDS.has(key) ? [...textsIn(item)] : wordsIn(item)));
}

function maskFields(fields: JsonObject, secrets: Secrets): JsonObject {
  const masked: JsonObject = {};
  for (const [name, value] of Object.entries(fields)) {
    if (typeof value === 'string') {
      masked[name] = secrets.redact(value);
      continue;
    }
    const holdsKnown = [...textsIn(value)].some((text) => secrets.holdsKnownSecret(text));
    const holdsOther = wordsIn(value).some((text) => secrets.redact(text) !== text);
    if (!holdsKnown && !holdsOther) masked[name] = value;
  }
  return masked;
}

/** Reasoning goes back only to the provider that wrote it, so a secret that it made up may stay. */
function holdsSecret(part: SignedPart, secrets: Secrets): boolean {
  if (part.type === 'call') return false;
  return part.type === 'text' ? secrets.redact(part.text) !== part.text : secrets.holdsKnownSecret(part.text);
}

/** A copy of a step with its secrets masked, also those that the model wrote itself. */
export function maskStep(step: Step, secrets: Secrets): Step {
  const calls = step.calls.map((call) => {
    // Arguments that were not valid JSON have no shape to redact by.
    const args = typeof call.arguments === 'string' ? {} : secrets.redactArguments(call.arguments);
    return { ...call, arguments: args };
  });
  const isWhole =
    isDeepStrictEqual(calls, step.calls) && !step.signed?.parts.some((part) => holdsSecret(part, secrets));
  const extra = step.extra && {
    message: maskFields(step.extra.message, secrets),
    calls: step.extra.calls.map((fields) => maskFields(fields, secrets)),
  };
  return { ...step, text: secrets.redact(step.text), calls, signed: isWhole ? step.signed : undefined, extra };
}
