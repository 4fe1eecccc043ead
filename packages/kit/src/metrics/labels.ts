import type { Redactor } from '../redaction/redactor.ts';
import { shorten } from '../text/bounded.ts';
import { visible } from '../text/visible.ts';
import { quote } from './promql.ts';
import { textsOf } from './result-reader.ts';
import { NAME_LABEL, type Labels } from './series.ts';

const LONGEST_VALUE_BYTES = 120;

/** The labels that all of these have, with the same value. */
export function commonLabels(all: readonly Labels[]): Labels {
  const entries = Object.entries(all[0] ?? {});
  return Object.fromEntries(entries.filter(([label, value]) => all.every((labels) => labels[label] === value)));
}

/** The labels that `others` does not name. */
export function labelsBesides(labels: Labels, others: Labels): Labels {
  return Object.fromEntries(Object.entries(labels).filter(([label]) => !Object.hasOwn(others, label)));
}

/** As `up job=api path="/a b"`, on one line. Each value is masked, and then cut. */
export function formatLabels(labels: Labels, redactor: Redactor): string {
  const { [NAME_LABEL]: name, ...rest } = textsOf(redactor.redactData(labels));
  const word = (text: string): string => {
    const short = shorten(text, LONGEST_VALUE_BYTES);
    return /^[^\s"=]+$/.test(short) ? short : quote(short);
  };
  const pairs = Object.entries(rest).map(([label, value]) => `${word(label)}=${word(value)}`);
  return visible((name === undefined ? pairs : [word(name), ...pairs]).join(' '));
}
