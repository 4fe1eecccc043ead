import type { IndexedPassage, Match } from '../passage-index.ts';

/** The share of a score that comes from meaning. The rest comes from words. Chosen on the lab's tuning questions. */
const MEANING_WEIGHT = { forQuestion: 0.8, forName: 0.3 };
/** Keeps the scale finite where all passages are equally near, as in a folder of one. */
const LEAST_RANGE = 0.01;
/** As in KubeJobFailed, ERR_CONN_RESET, db7, ORA-00600 and 0x80070005. */
const LOOKS_LIKE_NAME = /\p{Ll}\p{Lu}|_|\p{L}-?\d|\d{3}/u;

export interface ByMeaning {
  /** Of the passages that have their vectors. */
  similarities: ReadonlyMap<IndexedPassage, number>;
  /** A passage that is less similar is no match by meaning. */
  minSimilarity: number;
}

/** Whether the query gives a name that the passage has. A model cannot tell one name from a similar one. */
function hasNameFrom(query: string, { file, section }: IndexedPassage): boolean {
  const words = query.match(/[\p{L}\p{N}]+(?:[_-]+[\p{L}\p{N}]+)*/gu) ?? [];
  const names = words.length === 1 ? words : words.filter((word) => LOOKS_LIKE_NAME.test(word));
  const passage = [file, ...section.headings, section.text].join('\n').toLowerCase();
  return names.some((name) => passage.includes(name.toLowerCase()));
}

/** 1 for the nearest passage, and 0 for the folder's average, since each model has its own range of similarities. */
function scaledSimilarities({ similarities, minSimilarity }: ByMeaning): Map<IndexedPassage, number> {
  let nearest = -1;
  let sum = 0;
  for (const similarity of similarities.values()) {
    nearest = Math.max(nearest, similarity);
    sum += similarity;
  }
  const range = Math.max(nearest - sum / similarities.size, LEAST_RANGE);

  const scaled = new Map<IndexedPassage, number>();
  for (const [passage, similarity] of similarities) {
    const score = 1 - (nearest - similarity) / range;
    if (score > 0 && similarity >= minSimilarity) scaled.set(passage, score);
  }
  return scaled;
}

/** Joins the two rankings, best first. A passage that leads both has the score 1. */
export function fuse(query: string, byWords: readonly Match[], byMeaning: ByMeaning): Match[] {
  const [best] = byWords;
  const meaningWeight = best && hasNameFrom(query, best.item) ? MEANING_WEIGHT.forName : MEANING_WEIGHT.forQuestion;

  const scores = new Map<IndexedPassage, number>();
  for (const [passage, score] of scaledSimilarities(byMeaning)) scores.set(passage, meaningWeight * score);
  for (const { item, score } of byWords) {
    // A passage with no vector is judged by its words alone, so that it is not outranked for lacking one.
    const weight = byMeaning.similarities.has(item) ? 1 - meaningWeight : 1;
    scores.set(item, (scores.get(item) ?? 0) + (weight * score) / (best?.score ?? 1));
  }
  return Array.from(scores, ([item, score]) => ({ item, score })).sort((a, b) => b.score - a.score);
}
