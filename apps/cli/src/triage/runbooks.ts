import type { Agent } from '@bowline/agent';
import { oneLine, shorten } from '@bowline/kit';
import { warn } from '../terminal/output.ts';
import type { Finding } from './report.ts';

const MOST_LINES = 8;
const PASSAGE = /<untrusted-data [^>]*>\n\[1\] (.*)\n<\/untrusted-data>/s;

function excerpt(passage: string): string {
  const [title = '', ...lines] = passage.split('\n').filter((line) => line.trim());
  const source = /^source: (.*?)(?:, score: \S+)?$/.exec(lines[0] ?? '')?.[1];
  const body = lines.filter((line, index) => index > 0 || !/^(?:source|score): /.test(line));
  const shown = body.slice(0, MOST_LINES).map((line) => shorten(line, 400));
  return [source ? `${title} (${source})` : title, ...shown, ...(body.length > MOST_LINES ? ['…'] : [])].join('\n');
}

/** Looks up the best passage for a finding, in the first corpus that has one. A corpus that needs a yes is left out. */
export async function openRunbooks(agent: Agent, signal: AbortSignal) {
  const corpora = new Set<string>();
  for (const { name, source } of await agent.tools()) {
    if (source === 'rag' && (await agent.decide(name)).action === 'allow') corpora.add(name);
  }
  return async ({ rule, object, cause }: Finding): Promise<string | undefined> => {
    // Without the evidence: a corpus may be somebody else's service, and logs are not for it.
    const query = `${rule.replaceAll('-', ' ')} ${object.kind} ${object.name} ${cause}`;
    for (const corpus of corpora) {
      const { text, failure } = await agent.call(corpus, { query, top_k: 1 }, { signal });
      const passage = failure ? undefined : PASSAGE.exec(text)?.[1];
      if (passage) return excerpt(passage);
      if (failure && corpora.delete(corpus)) warn(`No runbooks from ${corpus}: ${oneLine(text)}`);
    }
    return undefined;
  };
}
