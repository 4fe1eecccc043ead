import { defineTool } from '@bowline/kit';
import { z } from 'zod';
import type { CorpusConfig } from '../config.ts';
import { MAX_TOP_K, type Corpus } from '../corpus.ts';
import { dataForProgram, formatForModel } from '../format-passages.ts';

/** Long, since a large folder's first search waits for its index. A remote corpus has a time-out of its own. */
const DEADLINE_SECONDS = 310;

export const ragTool = ({ name, description, url, embeddings, top_k: defaultTopK }: CorpusConfig, corpus: Corpus) =>
  defineTool({
    name: `rag_${name}`,
    effect: 'read',
    description: [description, `Use to find passages in "${name}", the team’s own documents, before searching the web.`]
      .filter(Boolean)
      .join('\n'),
    input: {
      query: z.string().trim().min(1).max(2000).describe('Keywords, an error message or a question.'),
      top_k: z.int().min(1).max(MAX_TOP_K).optional().describe(`How many passages. Default: ${defaultTopK}.`),
    },
    outbound: url || embeddings ? ['query'] : undefined,
    deadlineSeconds: () => DEADLINE_SECONDS,
    async run({ query, top_k = defaultTopK }, context) {
      const result = await corpus.search(query, top_k, context.signal);
      return { text: formatForModel(name, result, context), isMasked: true, data: dataForProgram(result, context) };
    },
  });
