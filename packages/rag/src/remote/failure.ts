import { inspect } from 'node:util';
import { isContainer, isObject, placesIn, valueAt } from './json-path.ts';

const REASON_NAMES = ['reason', 'message', 'msg', 'errormessage', 'detail', 'error', 'summary'];
const UNFINISHED_NAMES = ['timedout', 'partialresults', 'incompleteresults'];

const isSet = (value: unknown): boolean =>
  isContainer(value) ? Object.keys(value).length > 0 : Boolean(value) && value !== '0';

function usualReason(value: unknown): string | undefined {
  const places = placesIn(value, { intoLists: true }).filter((place) => typeof place.value === 'string' && place.value);
  const [reason] = REASON_NAMES.flatMap((name) => places.filter((place) => place.name === name));
  return reason?.value as string | undefined;
}

/** What a reply says went wrong, if it says so: at `errorPath`, else in the usual places. */
export function reportedFailure(reply: unknown, errorPath: string | undefined): string | undefined {
  const path = (errorPath ? [errorPath] : ['error', 'errors']).find((place) => isSet(valueAt(reply, place)));
  if (path === undefined) {
    const saysNo = isObject(reply) && (reply.success === false || reply.ok === false || reply.status === 'error');
    return saysNo ? reasonIn(reply) : undefined;
  }
  const failure = valueAt(reply, path);
  if (typeof failure === 'string' || isContainer(failure)) return reasonIn(failure);
  return [`${path} is ${JSON.stringify(failure)}`, usualReason(reply)].filter(Boolean).join(': ');
}

/** Some APIs fail with status 200, an empty list and a code. Others succeed with a code, so results overrule it. */
export function suspectedFailure(reply: unknown): string | undefined {
  const code = valueAt(reply, 'code');
  return typeof code === 'number' && code !== 0 && code !== 200 ? reportedFailure(reply, 'code') : undefined;
}

/** Where a reply says that the search was cut short, if it does. */
export function unfinishedFlag(reply: unknown): string | undefined {
  return placesIn(reply).find(({ name, value }) => value === true && UNFINISHED_NAMES.includes(name))?.path;
}

/** The sentence in a value that is known to be about a failure, or else its outer levels. */
export function reasonIn(failure: unknown): string {
  if (typeof failure === 'string') return failure;
  return usualReason(failure) ?? inspect(failure, { depth: 4, breakLength: Infinity });
}
