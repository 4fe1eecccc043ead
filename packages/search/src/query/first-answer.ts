import { briefly, ConfigError, messageOf, UsageError, type CallContext } from '@bowline/kit';
import type { Question, Result } from '../providers/provider.ts';
import type { ProviderClient } from './provider-client.ts';

export interface Outcome {
  provider: string;
  results: Result[];
  /** Why earlier providers did not answer, and what this one may have missed. */
  notes: string[];
}

/** Asks in order until one answers. Finding nothing is an answer. */
export async function firstAnswer(
  providers: readonly ProviderClient[],
  question: Question,
  { signal, redactor }: Pick<CallContext, 'signal' | 'redactor'>,
): Promise<Outcome> {
  const errors: unknown[] = [];
  const notes: string[] = [];
  for (const client of providers) {
    const { name } = client.settings;
    try {
      const { results, note } = await client.search(question, signal);
      return { provider: name, results, notes: note ? [...notes, briefly(note, redactor)] : notes };
    } catch (error) {
      signal.throwIfAborted();
      errors.push(error);
      notes.push(`${name} failed: ${briefly(messageOf(error), redactor, 450)}`);
    }
  }
  const Failure = [ConfigError, UsageError].find((kind) => errors.every((error) => error instanceof kind)) ?? Error;
  throw new Failure(notes.join('\n'));
}
