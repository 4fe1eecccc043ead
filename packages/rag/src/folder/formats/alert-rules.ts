import { isJsonObject, UsageError, type JsonObject } from '@bowline/kit';
import { YamlParser } from '@bowline/kit/yaml';
import { splitLines, type Outline, type Redact } from '../outline.ts';
import { NO_ALERT_RULES } from '../skipped-files.ts';
import { ConvertedText } from './converted-text.ts';

const ALERT_KEY = /\balert["']?[ \t]*:/;
const DEFINITION = /\balert["']?[ \t]*:[ \t]*["']?([^"',}]+)/g;

interface Alert {
  name: string;
  group: string | undefined;
  rule: JsonObject;
}

function textOf(value: unknown): string | undefined {
  if (typeof value === 'string') return value.trim();
  const isScalar = typeof value === 'number' || typeof value === 'bigint' || typeof value === 'boolean';
  return isScalar ? String(value) : undefined;
}

/** The YAML that a ConfigMap holds as text. A value that is not valid YAML holds no rules. */
function documentsInConfigMap(data: unknown): unknown[] {
  const texts = isJsonObject(data) ? Object.values(data) : [];
  return texts.flatMap((text) => {
    try {
      return typeof text === 'string' && ALERT_KEY.test(text) ? parse(text) : [];
    } catch {
      return [];
    }
  });
}

/** Looks at any depth, so that it finds those of a rule file, a PrometheusRule, a List and a chart's values. */
function* alertsIn(value: unknown, group?: string): Generator<Alert> {
  if (Array.isArray(value)) {
    for (const item of value) yield* alertsIn(item, group);
  } else if (isJsonObject(value)) {
    const name = textOf(value.alert);
    if (name && 'expr' in value) yield { name, group, rule: value };
    else if (value.kind === 'ConfigMap') yield* alertsIn(documentsInConfigMap(value.data));
    else yield* alertsIn(Object.values(value), 'rules' in value ? textOf(value.name) : undefined);
  }
}

/** Alert's name → the lines on which it is defined, in order. One name often has a rule for each severity. */
function definitionLines(document: string): Map<string, number[]> {
  const lines = new Map<string, number[]>();
  for (const [index, line] of splitLines(document).entries()) {
    const [beforeComment = ''] = line.split(/(?:^|\s)#/, 1);
    for (const [, written = ''] of beforeComment.matchAll(DEFINITION)) {
      const name = written.trim();
      const known = lines.get(name) ?? [];
      known.push(index + 1);
      lines.set(name, known);
    }
  }
  return lines;
}

function parse(document: string): unknown[] {
  try {
    return new YamlParser('YAML', { allowsRepeatedKeys: true }).parse(document);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    const isTemplate = /^[ \t]*\{\{|\{\{-? ?(?:include|template|\.Values|\.Release)/m.test(document);
    throw new UsageError(isTemplate ? 'a template, not YAML: render it first' : error.message.replace(/\.$/, ''));
  }
}

/** What people wrote comes first, since that is what a cut passage keeps. */
function fieldsOf({ group, rule }: Alert): [string, unknown][] {
  const entriesOf = (value: unknown) => (isJsonObject(value) ? Object.entries(value) : []);
  return [
    ...entriesOf(rule.annotations),
    ['expr', rule.expr],
    ['for', rule.for],
    ['keep_firing_for', rule.keep_firing_for],
    ...entriesOf(rule.labels),
    ['group', group],
  ];
}

/** One section for each Prometheus alert. Nothing else in the file is read, since it may be a Secret or settings. */
export function alertRulesOutline(document: string, redact: Redact): Outline {
  const alerts = ALERT_KEY.test(document) ? [...alertsIn(parse(document))] : [];
  if (alerts.length === 0) throw new UsageError(NO_ALERT_RULES);

  const lines = definitionLines(document);
  const text = new ConvertedText();
  for (const alert of alerts) {
    const defined = lines.get(alert.name) ?? [];
    // A rule that is repeated by an alias has no line of its own, and is cited where it was last defined.
    const line = (defined.length > 1 ? defined.shift() : defined[0]) ?? 1;
    text.addHeading(1, alert.name, line);
    for (const [key, value] of fieldsOf(alert)) {
      const shown = textOf(value);
      // Indented as in YAML, so that the redactor sees which key each line belongs to.
      if (shown?.includes('\n')) text.add(`${key}: |\n${shown.replace(/^/gm, '  ')}`, line);
      else if (shown) text.add(`${key}: ${shown}`, line);
    }
  }
  return text.outline(redact);
}
