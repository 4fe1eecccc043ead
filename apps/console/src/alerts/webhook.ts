// Reads the body of Alertmanager's webhook, version 4. Nothing in it is trusted, and all that is kept is masked.
import { createHash } from 'node:crypto';
import { holdsRedactionMark, shorten, UsageError, type Redactor } from '@bowline/kit';
import { textsOf } from '@bowline/kit/metrics';
import { z } from 'zod';
import type { StoredAlert } from '../incidents/format.ts';

const LONGEST_VALUE_BYTES = 2000;
/** Of an alert's labels, and again of its annotations. */
const MOST_BYTES = 6000;
const LONGEST_EXPRESSION_BYTES = 4000;

const texts = z.record(z.string(), z.string());
const status = z.enum(['firing', 'resolved']);

const webhookAlert = z.object({
  status: status.optional(),
  labels: texts,
  annotations: texts.nullish(),
  startsAt: z.string().optional(),
  endsAt: z.string().optional(),
  generatorURL: z.string().optional(),
  fingerprint: z.string().optional(),
});

const webhookBody = z.object({
  status: status.default('firing'),
  alerts: z.array(webhookAlert),
  truncatedAlerts: z.int().min(0).default(0),
});

export type ReceivedAlert = Omit<StoredAlert, 'times_fired' | 'heard_at' | 'is_explained' | 'starts_at'> & {
  starts_at: string | undefined;
};

export interface Webhook {
  alerts: ReceivedAlert[];
  /** How many alerts Alertmanager left out, by its `max_alerts`. */
  leftOut: number;
}

/** Undefined for Go's zero time, which stands for none. A time in the future, as from a clock that is off, is now. */
function timeOf(text: string | undefined): string | undefined {
  const time = Date.parse(text ?? '');
  return time > 0 ? new Date(Math.min(time, Date.now())).toISOString() : undefined;
}

function fingerprintOf({ fingerprint = '', labels }: z.output<typeof webhookAlert>): string {
  if (/^[\w-]{1,64}$/.test(fingerprint)) return fingerprint;
  const sorted = Object.entries(labels).sort(([a], [b]) => (a < b ? -1 : 1));
  return createHash('sha256').update(JSON.stringify(sorted)).digest('hex').slice(0, 16);
}

/** Masks before it cuts, since half a secret is not recognised. If not all fit, the shortest stay. */
function maskedAndCut(given: Record<string, string>, redactor: Redactor): Record<string, string> {
  const masked = Object.entries(textsOf(redactor.redactData(given)));
  const entries = masked.map(([name, value]) => [name, shorten(value, LONGEST_VALUE_BYTES)] as const);
  const sizeOf = ([name, value]: readonly [string, string]): number => name.length + value.length;
  const fitting = new Set<string>();
  let left = MOST_BYTES;
  for (const entry of entries.toSorted((a, b) => sizeOf(a) - sizeOf(b))) {
    left -= sizeOf(entry);
    if (left >= 0) fitting.add(entry[0]);
  }
  return Object.fromEntries(entries.filter(([name]) => fitting.has(name)));
}

/** Prometheus puts the rule's expression into the link to its graph. The link is only read, and never followed. */
function expressionIn(link: string | undefined, redactor: Redactor): string | undefined {
  const expression = link && URL.canParse(link) ? new URL(link).searchParams.get('g0.expr') : undefined;
  if (!expression || expression.length > LONGEST_EXPRESSION_BYTES) return undefined;
  return holdsRedactionMark(redactor.redact(expression)) ? undefined : expression;
}

/** Throws a `UsageError` if the body is not of that format. */
export function readWebhook(body: unknown, redactor: Redactor): Webhook {
  const { data, error } = webhookBody.safeParse(body);
  if (!data) {
    const [issue] = error.issues;
    const fault = shorten(redactor.redact(`${issue?.path.join('.') || 'the body'}: ${issue?.message}`), 300);
    throw new UsageError(`This is not a webhook of Alertmanager. At ${fault}.`);
  }
  const alerts = data.alerts.map((alert) => ({
    fingerprint: fingerprintOf(alert),
    status: alert.status ?? data.status,
    labels: maskedAndCut(alert.labels, redactor),
    annotations: maskedAndCut(alert.annotations ?? {}, redactor),
    expression: expressionIn(alert.generatorURL, redactor),
    starts_at: timeOf(alert.startsAt),
    ends_at: timeOf(alert.endsAt),
  }));
  return { alerts, leftOut: data.truncatedAlerts };
}
