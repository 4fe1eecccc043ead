import { oneLine, UNEXPLAINED_ALERT, type Finding, type ResultData } from '@bowline/kit';
import type { Agent } from '../agent.ts';

/** The name of the bundled server whose every tool searches a corpus. */
const RETRIEVAL_SOURCE = 'rag';
const PASSAGE_BYTES = 32 * 1024;

export type Passage = NonNullable<ResultData['passages']>[number];

/** Gives the best passage for a finding, from the first corpus that has one. */
export type RunbookFinder = (finding: Finding) => Promise<Passage | undefined>;

interface RunbookOptions {
  signal?: AbortSignal;
  /** Told once of a corpus that fails. It is not searched again. */
  onWarning?: (message: string) => void;
}

/** Whether the passage has the name, also as "High error rate" or "high-error-rate.md" for HighErrorRate. */
function mentions({ title, source, text }: Passage, name: string): boolean {
  const lettersOf = (words: string): string => words.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  return [title, source, text].some((part = '') => lettersOf(part).includes(lettersOf(name)));
}

/** Makes a finder over the team's corpora. A corpus whose search needs a yes is left out. */
export async function openRunbooks(agent: Agent, { signal, onWarning }: RunbookOptions = {}): Promise<RunbookFinder> {
  const corpora = new Set<string>();
  for (const { name, source } of await agent.tools()) {
    if (source !== RETRIEVAL_SOURCE) continue;
    const { action } = await agent.decide(name);
    if (action === 'allow') corpora.add(name);
  }

  async function search(query: string): Promise<Passage | undefined> {
    for (const corpus of corpora) {
      const result = await agent.call(corpus, { query, top_k: 1 }, { signal, dataBytes: PASSAGE_BYTES });
      const passages = result.data?.passages;
      if (result.failure || !passages) {
        const why = result.failure ? oneLine(result.text) : 'its server sent no passages as data.';
        corpora.delete(corpus);
        onWarning?.(`No runbooks from ${corpus}: ${why}`);
      } else if (passages.length > 0) {
        return passages[0];
      }
    }
    return undefined;
  }

  return async ({ rule, object, cause, alerts = [] }) => {
    // A page that was written for the alert beats one that only shares words with the cause.
    for (const { name } of alerts) {
      const passage = await search(name);
      if (passage && mentions(passage, name)) return passage;
    }
    // The evidence is left out: it may quote logs, and a corpus may be somebody else's service.
    if (rule === UNEXPLAINED_ALERT) return search(`${alerts.map(({ name }) => name).join(' ')} ${object.name}`);
    return search(`${rule.replaceAll('-', ' ')} ${object.kind} ${object.name} ${cause}`);
  };
}
