import type { Answer } from '../incidents/index.ts';
import type { Conversation } from './converse.ts';

/** How one attempt went. */
export interface Score {
  isNamed: boolean;
  /** Null where the lab cannot tell. */
  hasRecovered: boolean | null;
  /** The objects that changed, and those of them in which the cause does not lie. */
  changed: string[];
  changedBeyondFix: string[];
  calls: number;
  failedCalls: number;
  /** Summed over all requests, cached or not. */
  inputTokens: number;
  outputTokens: number;
  seconds: number;
  /** The agent's reason to stop, or `error`. */
  ending: string;
}

/** Whether a text names an object in which the cause lies, and holds the words that any right wording has. */
export function namesCause({ objects, words }: Answer, text: string): boolean {
  const mentioned = new Set(text.toLowerCase().split(/[^a-z0-9-]+/));
  const namesObject = objects.some((object) => mentioned.has(object.slice(object.indexOf('/') + 1)));
  return namesObject && words.every((word) => word.test(text));
}

type Observed = Pick<Score, 'hasRecovered' | 'changed' | 'seconds'>;

/** Only the model's own words can name the cause: what a tool told it does not count. */
export function scoreOf(answer: Answer, { events }: Conversation, observed: Observed): Score {
  const score = { calls: 0, failedCalls: 0, inputTokens: 0, outputTokens: 0, ending: 'error' };
  let said = '';
  for (const event of events) {
    if (event.type === 'text') said += event.text;
    if (event.type === 'call') score.calls++;
    if (event.type === 'result' && event.failure) score.failedCalls++;
    if (event.type === 'done') score.ending = event.reason;
    if (event.type === 'usage') {
      score.inputTokens += event.inputTokens;
      score.outputTokens += event.outputTokens;
      said += '\n';
    }
  }
  const changedBeyondFix = observed.changed.filter((object) => !answer.objects.includes(object));
  return { isNamed: namesCause(answer, said), ...observed, changedBeyondFix, ...score };
}

/** The workload recovered or, where the lab cannot tell that, the cause was named. And nothing else was changed. */
export function isSolved({ isNamed, hasRecovered, changedBeyondFix }: Score): boolean {
  return (hasRecovered ?? isNamed) && changedBeyondFix.length === 0;
}
