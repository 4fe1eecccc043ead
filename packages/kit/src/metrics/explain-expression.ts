// Why a query is empty although each of its selectors has series. A threshold that was never passed is good news, and
// an expression that can never give anything is none.
import type { Prometheus } from './client.ts';
import { formatBetween } from './format.ts';
import { comparedIn, tokensOf } from './selectors.ts';
import type { Period } from './series.ts';
import { stepsFor } from './steps.ts';

/** What can leave nothing, by a token that shows it. */
const CAUSES: [token: RegExp, cause: string][] = [
  [/^histogram_quantile$/, 'buckets without their label le, which sum by (le) keeps'],
  [/^\[/, 'a range too short to hold two samples'],
  [/^(?:[-+*/%^<>]|and|unless|on|ignoring)$/i, 'two sides whose labels do not match'],
  [/^[<>]$/, 'a comparison that never held'],
  [/^unless$/i, 'an unless that removed every series'],
  [/^absent/, 'absent(), which is empty while its series exist'],
];

export const hasOffset = (promql: string): boolean => tokensOf(promql).some((token) => /^(?:offset|@)$/i.test(token));

function possibleCauses(promql: string): string {
  // Within braces, = and != belong to matchers.
  let isInBraces = false;
  const tokens = tokensOf(promql).map((token) => {
    if (token === '{' || token === '}') isInBraces = token === '{';
    return !isInBraces && (token === '=' || token === '!=') ? '>' : token;
  });
  const causes = CAUSES.filter(([pattern]) => tokens.some((token) => pattern.test(token))).map(([, cause]) => cause);
  return causes.length > 0 ? ` The cause was not checked. It may be ${causes.join('; or ')}.` : '';
}

/** Runs the query without its comparison, if it has one, and otherwise names what may be the cause. */
export async function explainExpression(
  prometheus: Prometheus,
  promql: string,
  period: Period,
  signal: AbortSignal,
): Promise<string> {
  const compared = comparedIn(promql);
  if (compared === undefined) return `So the rest of the expression left nothing.${possibleCauses(promql)}`;

  const replies = await Promise.all(
    ['min', 'max'].map((extreme) => prometheus.range(`${extreme}(${compared}\n)`, stepsFor(period), signal)),
  );
  const values = replies.flatMap(({ series }) => series[0]?.values ?? []);
  if (values.length === 0)
    return `It is empty without its comparison too, so it says nothing of the threshold.${possibleCauses(compared)}`;
  const numbers = values.filter((value) => !Number.isNaN(value));
  if (numbers.length === 0) return 'What it compares is always NaN, as 0 / 0 is, so it says nothing of the threshold.';
  const least = Math.min(...numbers);
  const most = Math.max(...numbers);
  const format = formatBetween(least, most);
  return `The comparison never held: the values that it compares are from ${format(least)} to ${format(most)}.`;
}
