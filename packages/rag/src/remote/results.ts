import { ConfigError, plural } from '@bowline/kit';
import type { CorpusConfig } from '../config.ts';
import type { Found, Passage } from '../corpus.ts';
import { describeKeys, follow, isObject, placesIn, valueAt, type Place } from './json-path.ts';

const FIELDS = ['text_field', 'title_field', 'source_field', 'score_field'] as const;
type Field = (typeof FIELDS)[number];
export type Mapping = Pick<CorpusConfig, 'results_path' | Field>;

const names = (list: string): string[] => list.split(' ');
const LIST_NAMES = names('results hits passages chunks documents docs matches records items value sources data result');
/** Likeliest first. */
const FIELD_NAMES: Record<Field, string[]> = {
  text_field: names(
    'text content passage pagecontent chunktext chunk body snippet excerpt document answer summary description',
  ),
  title_field: names('title heading documenttitle documentname subject name'),
  source_field: names('source url uri link href path filepath filename file documentid docid id'),
  score_field: names('score rankingscore searchscore relevancescore relevance similarity'),
};

/** Solr gives even a single value as a list. */
function textOf(value: unknown): string | undefined {
  if (typeof value === 'string') return value.trim() || undefined;
  const parts = [value].flat().filter((part) => typeof part === 'string' || typeof part === 'number');
  return parts.join('\n').trim() || undefined;
}

function scoreOf(value: unknown): number | undefined {
  const score = Number(textOf(value));
  return Number.isFinite(score) ? score : undefined;
}

/** The places that have one of these names, in the names' order. */
const byLikelihood = (places: Place[], likeliest: string[]): Place[] =>
  places
    .filter(({ name }) => likeliest.includes(name))
    .sort((a, b) => likeliest.indexOf(a.name) - likeliest.indexOf(b.name));

function inferField(field: Field, places: Place[]): string | undefined {
  const read = field === 'score_field' ? scoreOf : textOf;
  return byLikelihood(places, FIELD_NAMES[field]).find(({ value }) => read(value) !== undefined)?.path;
}

const misfit = (problem: string, subject: string, value: unknown): ConfigError =>
  new ConfigError(`${problem} ${subject} has ${describeKeys(value)}. \`bowline-rag probe\` helps to mend the mapping.`);

const isFilledList = (value: unknown): value is unknown[] => Array.isArray(value) && value.length > 0;

/** A list that is empty counts only under a name for results: `warnings: []` does not say that nothing was found. */
function inferListPath(reply: unknown): string | undefined {
  if (Array.isArray(reply)) return '.';
  const lists = placesIn(reply).filter(({ value }) => Array.isArray(value));
  const named = byLikelihood(lists, LIST_NAMES);
  const ofObjects = lists.filter(({ name, value }) => !/error|warning/.test(name) && isObject(valueAt(value, '0')));
  const holdsText = ({ value }: Place) => inferField('text_field', placesIn(valueAt(value, '0'))) !== undefined;
  const filled = named.filter(({ value }) => isFilledList(value));
  return (filled.find(holdsText) ?? filled[0] ?? named[0] ?? ofObjects.find(holdsText) ?? ofObjects[0])?.path;
}

/** Some engines leave an empty list out. That is believed only where, in its place, a count says 0. */
function isLeftOutAsEmpty(reply: unknown, path: string): boolean {
  const { reached, left } = follow(reply, path);
  const places = placesIn(left.length === 0 && reached === null ? reply : reached);
  const countsNone = places.some(({ name, value }) => /^(?:total\w*|count|numfound)$/.test(name) && value === 0);
  return left.length <= 1 && countsNone && !places.some(({ value }) => Array.isArray(value));
}

function findList(reply: unknown, given: string | undefined): { path: string; list: unknown[] } {
  const path = given ?? inferListPath(reply);
  if (path === undefined) throw misfit('No list of results was found: set results_path.', 'The reply', reply);
  const list = valueAt(reply, path);
  if (Array.isArray(list)) return { path, list };
  if (isLeftOutAsEmpty(reply, path)) return { path, list: [] };
  throw misfit(`There is no list at results_path "${path}".`, 'The reply', reply);
}

export function holdsResults(reply: unknown, given: Mapping): boolean {
  return isFilledList(valueAt(reply, given.results_path ?? inferListPath(reply) ?? '.'));
}

function readResult(result: unknown, given: Mapping): { passage: Passage; paths: Mapping } {
  let places: Place[] | undefined;
  const paths: Mapping = typeof result === 'string' ? { text_field: '.' } : {};
  for (const field of FIELDS)
    paths[field] = given[field] ?? paths[field] ?? inferField(field, (places ??= placesIn(result)));
  const [text, title, source, score] = FIELDS.map((field) => paths[field] && valueAt(result, paths[field]));
  return {
    passage: { text: textOf(text) ?? '', title: textOf(title), source: textOf(source), score: scoreOf(score) },
    paths,
  };
}

/** The passages of a reply, and the mapping by which they were read: the given one, with its gaps inferred. */
export function readResults(reply: unknown, given: Mapping, topK: number): Found & { mapping: Mapping } {
  const { path, list } = findList(reply, given.results_path);
  const results = list.slice(0, topK);
  if (results.length === 0) return { passages: [], notes: [], mapping: { results_path: path } };

  const read = results.map((result) => readResult(result, given)).filter(({ passage }) => passage.text);
  if (!read[0]) {
    const problem = given.text_field ? `at text_field "${given.text_field}"` : 'under a usual name: set text_field';
    throw misfit(`No result has text ${problem}.`, 'The first', results[0]);
  }
  const notes = FIELDS.flatMap((field) => {
    const place = given[field];
    if (!place || results.some((result) => valueAt(result, place) !== undefined)) return [];
    return `No result has ${field} "${place}". The first has ${describeKeys(results[0])}.`;
  });
  if (read.length < results.length)
    notes.push(`Left out: ${plural(results.length - read.length, 'result')} with no text.`);
  return { passages: read.map(({ passage }) => passage), notes, mapping: { results_path: path, ...read[0].paths } };
}
