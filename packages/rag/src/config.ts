import {
  defineSection,
  isCredentialName,
  sourceKeys,
  variableName,
  type ConfigOf,
  type SchemaParts,
} from '@bowline/kit';
import { endpointUrl, NETWORK_VARIABLES } from '@bowline/kit/http';
import { z } from 'zod';
import { MAX_TOP_K, DEFAULT_TOP_K } from './corpus.ts';

const optionalText = (description: string) => z.string().min(1).optional().describe(description);
const headerName = z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/);
const parameter = z.union([z.string(), z.number(), z.boolean()]);

const remoteKeys = ({ path }: SchemaParts) => ({
  url: endpointUrl.optional().describe('A retrieval API that takes and gives JSON.'),
  query_field: optionalText('Where the query goes in the JSON body. Default: query.'),
  query_param: optionalText('The URL parameter for the query, for an API that takes GET.'),
  top_k_field: optionalText('Where the number of passages goes in the JSON body.'),
  top_k_param: optionalText('The URL parameter for the number of passages.'),
  body: z.record(z.string(), z.unknown()).optional().describe('Fixed JSON. A string may hold {{query}}.'),
  params: z
    .record(z.string(), z.union([parameter, z.array(parameter)], 'must be a string, number, boolean or a list of them'))
    .optional()
    .describe('Fixed URL parameters. A string may hold {{query}}.'),
  headers: z.record(headerName, z.string()).optional().describe('Fixed headers that are no secret.'),
  headers_env: z.record(headerName, variableName).optional().describe('Header → variable, sent as it is.'),
  results_path: optionalText('Where the list is in the reply. "." is the reply itself.'),
  text_field: optionalText('Where the text is in a result.'),
  title_field: optionalText('Where the title is in a result.'),
  source_field: optionalText('Where the link or file name is in a result.'),
  score_field: optionalText('Where the score is in a result.'),
  error_path: optionalText('A place in the reply that is empty or 0 unless the search failed.'),
  timeout_seconds: z.number().positive().max(300).optional().describe('For one search, with its retries. Default: 20.'),
  ca_file: path.optional().describe('A PEM file with the CA that signed the API’s certificate.'),
});

const embeddingsSchema = ({ path }: SchemaParts) =>
  z.strictObject({
    base_url: endpointUrl.describe('An OpenAI-compatible API, such as http://127.0.0.1:11434/v1.'),
    model: z.string().trim().min(1).describe('The embedding model’s name at that API.'),
    api_key_env: variableName.optional().describe('The variable with the key. Without it, no key is sent.'),
    query_prefix: optionalText('Put before each query, for a model that expects one.'),
    document_prefix: optionalText('Put before each passage, for a model that expects one.'),
    min_similarity: z
      .number()
      .min(0)
      .max(1)
      .default(0.25)
      .describe('The cosine similarity below which a passage is no match by meaning.'),
    timeout_seconds: z
      .number()
      .positive()
      .max(300)
      .default(10)
      .describe('How long a search waits for the API before it answers with what it has.'),
    ca_file: path.optional().describe('A PEM file with the CA that signed the API’s certificate.'),
  });

function corpusSchema(parts: SchemaParts) {
  const remote = remoteKeys(parts);
  return z
    .strictObject({
      name: z.string().regex(/^[\w-]{1,60}$/, 'must be 1 to 60 letters, digits, _ or -, since it names a tool'),
      enabled: z.boolean().default(false).describe('Whether it becomes the tool rag_NAME.'),
      description: z.string().trim().max(800).optional().describe('Tells the model what is in it.'),
      top_k: z
        .int()
        .min(1)
        .max(MAX_TOP_K)
        .default(DEFAULT_TOP_K)
        .describe('Passages to a search, unless the call says.'),
      path: parts.path.optional().describe('A folder of Markdown, text, AsciiDoc, HTML and alert rules.'),
      embeddings: embeddingsSchema(parts)
        .optional()
        .describe('Also search the folder by meaning. Its redacted text, and each query, go to this API.'),
      ...remote,
    })
    .superRefine((corpus, context) => {
      const fault = (message: string, ...path: string[]) => context.addIssue({ code: 'custom', message, path });
      if ((corpus.url === undefined) === (corpus.path === undefined)) return fault('needs exactly one of url and path');
      if (corpus.path !== undefined) {
        for (const key of Object.keys(remote)) {
          if (key in corpus) fault('is for a corpus with a url, and this one has a path', key);
        }
      }
      if (corpus.url !== undefined && corpus.embeddings) {
        fault('is for a corpus with a path, and this one has a url', 'embeddings');
      }
      if (corpus.query_field && corpus.query_param) fault('cannot be given beside query_field', 'query_param');
      if (corpus.query_param && corpus.top_k_field && !corpus.body) {
        fault('needs a JSON body, and query_param makes a GET: use top_k_param', 'top_k_field');
      }
      const secretHeaders = Object.keys(corpus.headers ?? {}).filter(isCredentialName);
      for (const name of secretHeaders) {
        fault('is a secret: put it in a variable, and name that in headers_env', 'headers', name);
      }
    });
}

export const ragSection = defineSection({
  key: 'rag',
  schema: (parts) =>
    z.strictObject({
      ...sourceKeys,
      enabled: z
        .boolean()
        .optional()
        .describe('Whether the app uses this capability. Default: if a corpus is enabled.'),
      path: parts.path.optional().describe('Short for one enabled corpus, "runbooks", of this folder.'),
      corpora: z
        .array(corpusSchema(parts))
        .default([])
        .superRefine((corpora, context) => {
          for (const [index, { name }] of corpora.entries()) {
            const isRepeated = corpora.findIndex((other) => other.name === name) < index;
            if (!isRepeated) continue;
            context.addIssue({ code: 'custom', message: `"${name}" is given twice`, path: [index, 'name'] });
          }
        }),
    }),
  source: ({ enabled, deferred, url, headers_env, path, corpora }) => ({
    enabled: enabled ?? (path !== undefined || corpora.some((corpus) => corpus.enabled)),
    deferred,
    url,
    headers_env,
  }),
  secretVariables: (config) => [
    ...[config, ...config.corpora].flatMap(({ headers_env = {} }) => Object.values(headers_env)),
    ...config.corpora.flatMap(({ embeddings }) => embeddings?.api_key_env ?? []),
  ],
  inheritedVariables: NETWORK_VARIABLES,
  credentialPaths: () => [],
});

export type RagConfig = ConfigOf<typeof ragSection>;
export type CorpusConfig = RagConfig['corpora'][number];
export type EmbeddingsConfig = NonNullable<CorpusConfig['embeddings']>;

/** Every corpus of the config, enabled or not. `rag.path`, or `--path`, replaces a corpus that is named "runbooks". */
export function configuredCorpora({ path, corpora }: RagConfig): CorpusConfig[] {
  if (path === undefined) return corpora;
  const runbooks = { name: 'runbooks', enabled: true, top_k: DEFAULT_TOP_K, path };
  return [runbooks, ...corpora.filter(({ name }) => name !== runbooks.name)];
}
