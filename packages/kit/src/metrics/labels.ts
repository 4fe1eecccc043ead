import type { Redactor } from '../redaction/redactor.ts';
import { byteLength, shorten, tailBytes } from '../text/bounded.ts';
import { visible } from '../text/visible.ts';
import { quote } from './promql.ts';
import { textsOf } from './result-reader.ts';
import { NAME_LABEL, type Labels } from './series.ts';

const LONGEST_NAME_BYTES = 120;
/** Values are cut to the first of these lengths at which all the labels fit. */
const VALUE_BYTES = [120, 80, 60, 40, 24];

/** The labels that all of these have, with the same value. */
export function commonLabels(all: readonly Labels[]): Labels {
  const entries = Object.entries(all[0] ?? {});
  return Object.fromEntries(entries.filter(([label, value]) => all.every((labels) => labels[label] === value)));
}

/** The labels that `others` does not name. */
export function labelsBesides(labels: Labels, others: Labels): Labels {
  return Object.fromEntries(Object.entries(labels).filter(([label]) => !Object.hasOwn(others, label)));
}

function formatMasked({ [NAME_LABEL]: name, ...rest }: Labels, valueBytes: number): string {
  const word = (text: string): string => (/^[^\s"=]+$/.test(text) ? text : quote(text));
  // Names that begin alike, such as a workload's pods, differ at their ends.
  const cut = (text: string): string => {
    if (byteLength(text) <= valueBytes) return text;
    const end = tailBytes(text, Math.floor(valueBytes / 3));
    return shorten(text, valueBytes - byteLength(end)) + end;
  };
  const pairs = Object.entries(rest).map(([label, value]) => `${word(cut(label))}=${word(cut(value))}`);
  return visible((name === undefined ? pairs : [word(shorten(name, LONGEST_NAME_BYTES)), ...pairs]).join(' '));
}

/**
 * As `up job=api path="/a b"`, on one line. Each value is masked, and then cut. To fit `maxBytes`, the longest values
 * give way first, so that cAdvisor's `id` and `image` do not push out `pod`.
 */
export function formatLabels(labels: Labels, redactor: Redactor, maxBytes = Infinity): string {
  const masked = textsOf(redactor.redactData(labels));
  let text = '';
  for (const valueBytes of VALUE_BYTES) {
    text = formatMasked(masked, valueBytes);
    if (byteLength(text) <= maxBytes) return text;
  }
  return shorten(text, maxBytes);
}
