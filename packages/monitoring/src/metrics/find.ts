// Finds metrics by the words of their names and help.
import { fitLines, listSome, mapInParallel, messageOf, oneLine, plural, shorten, UsageError } from '@bowline/kit';
import type { CallContext } from '@bowline/kit';
import {
  formatWarnings,
  NAME_LABEL,
  nearNames,
  NO_METRICS,
  selector,
  wordsOf,
  type MetricDescription,
  type Prometheus,
} from '@bowline/kit/metrics';

const MOST_DESCRIBED = 12;
const MOST_NAMED = 40;
const SHORTEST_STEM = 4;
const PART_OF_A_FAMILY = /_(?:bucket|count|sum|total|created|info)$/;

interface Candidate {
  name: string;
  description: MetricDescription | undefined;
}

/** "throttling" and "throttled" have one stem, and so have "restart" and "restarts". */
function stemOf(word: string): string {
  const stem = word.replace(/(?:ing|ed|es|s|e|y|ies)$/, '');
  return stem.length >= SHORTEST_STEM ? stem : word;
}

/** The best first. A rare word counts for more than a common one, and one in the name for more than one in the help. */
function rank(text: string, candidates: readonly Candidate[]): Candidate[] {
  const scored = candidates.map((candidate) => ({
    candidate,
    inName: wordsOf(candidate.name),
    inHelp: wordsOf(candidate.description?.help ?? ''),
    score: candidate.name === text.trim() ? Infinity : 0,
  }));
  for (const stem of new Set(wordsOf(text).map(stemOf))) {
    const hasIt = (words: string[]): boolean => words.some((word) => word.startsWith(stem));
    const having = scored.filter(({ inName, inHelp }) => hasIt(inName) || hasIt(inHelp));
    const weight = Math.log(1 + scored.length / having.length);
    for (const one of having) one.score += hasIt(one.inName) ? weight : weight / 2;
  }
  const found = scored.filter(({ score }) => score > 0);
  found.sort((a, b) => b.score - a.score || a.inName.length - b.inName.length);
  return found.map(({ candidate }) => candidate);
}

async function describe(
  prometheus: Prometheus,
  { name, description }: Candidate,
  context: CallContext,
): Promise<string> {
  const labels = await prometheus.labelNames({ match: selector(name) }, context.signal);
  const own = labels.filter((label) => label !== NAME_LABEL);
  const help = shorten(oneLine(context.redactor.redact(description?.help ?? '')), 240);
  const lines = [`${name} (${description?.type ?? 'type not known'})`, help, `labels: ${listSome(own, 16) || 'none'}`];
  return lines.filter(Boolean).join('\n  ');
}

/** The answer of `metrics_find`. */
export async function findMetrics(prometheus: Prometheus, text: string, context: CallContext): Promise<string> {
  const { signal, maxBytes } = context;
  if (wordsOf(text).length === 0) throw new UsageError('text must have a word, such as "memory" or "http requests".');
  let note = '';
  const warnings: string[] = [];
  const [names, descriptions] = await Promise.all([
    prometheus.labelValues(NAME_LABEL, { onWarning: (warning) => warnings.push(warning) }, signal),
    prometheus.descriptions(signal).catch((error: unknown) => {
      note = `\nTypes and help could not be read, so only names were searched: ${messageOf(error)}`;
      return new Map<string, MetricDescription>();
    }),
  ]);
  for (const line of formatWarnings(warnings, context.redactor)) note += `\n${line}`;
  if (names.length === 0) return NO_METRICS + note;
  const candidates = names.map((name) => ({
    name,
    description: descriptions.get(name) ?? descriptions.get(name.replace(PART_OF_A_FAMILY, '')),
  }));
  const found = rank(text, candidates);
  const total = plural(names.length, 'metric');
  if (found.length === 0) {
    const near = nearNames(text, names);
    const families = [...new Set(names.map((name) => name.split(/[_:.]/)[0] ?? ''))];
    const advice = near.length > 0 ? `Near names: ${near.join(', ')}.` : `Names begin with: ${listSome(families, 40)}.`;
    return `None of ${total} has any of these words. ${advice}${note}`;
  }

  const best = found.slice(0, MOST_DESCRIBED);
  const described = await mapInParallel(best, (candidate) => describe(prometheus, candidate, context));
  const shown = fitLines(described, maxBytes * 0.7);
  const rest = found.slice(shown.length).map(({ name }) => name);
  const also = rest.length > 0 ? [shorten(`Also: ${listSome(rest, MOST_NAMED)}.`, maxBytes * 0.2)] : [];
  return [`${found.length} of ${total} have some of these words. The best first:${note}`, ...shown, ...also].join('\n');
}
