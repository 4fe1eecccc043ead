import { ConfigError, messageOf, UsageError, type Check } from '@bowline/kit';
import { defineServer, type Runtime } from '@bowline/kit/serve';
import manifest from '../package.json' with { type: 'json' };
import { configuredCorpora, ragSection, type CorpusConfig, type RagConfig } from './config.ts';
import type { Corpus } from './corpus.ts';
import { FolderCorpus } from './folder/folder-corpus.ts';
import { MeaningSearch } from './folder/meaning/meaning-search.ts';
import { RemoteCorpus } from './remote/remote-corpus.ts';
import { ragTool } from './tools/rag.ts';

function openCorpus(config: CorpusConfig, runtime: Runtime): Corpus {
  if (config.url !== undefined) return new RemoteCorpus(new URL(config.url), config, runtime);
  const meaning = config.embeddings && new MeaningSearch(config.embeddings, runtime);
  return new FolderCorpus(config.path ?? '', runtime.redactor, meaning);
}

async function probe([name, ...words]: readonly string[], config: RagConfig, runtime: Runtime): Promise<string> {
  if (words.length === 0) throw new UsageError('Usage: bowline-rag probe NAME QUERY');
  const corpora = configuredCorpora(config);
  const wanted = corpora.find((corpus) => corpus.name === name);
  if (!wanted) {
    const known = corpora.map((corpus) => corpus.name).join(', ') || 'none';
    throw new UsageError(`There is no corpus "${name}". The config has: ${known}.`);
  }
  const corpus = openCorpus(wanted, runtime);
  try {
    return await corpus.probe(words.join(' '), wanted.top_k, new AbortController().signal);
  } finally {
    await corpus.close();
  }
}

async function checkCorpus(name: string, corpus: Corpus, signal: AbortSignal): Promise<Check> {
  const line = `${name} → ${corpus.location}`;
  try {
    const { state, notes, details = [] } = await corpus.check(signal);
    return { status: notes.length > 0 ? 'warn' : 'ok', text: [`${line} (${state})`, ...notes, ...details].join('\n') };
  } catch (error) {
    return { status: 'fail', text: `${line}\n${messageOf(error)}` };
  }
}

export const server = defineServer({
  name: 'bowline-rag',
  version: manifest.version,
  summary: 'An MCP server that searches a folder of runbooks, or any retrieval API.',
  section: ragSection,
  flags: { path: { value: 'DIR', help: 'Serve this folder as rag_runbooks.' } },
  commands: {
    probe: {
      usage: 'NAME QUERY',
      help: 'Search once; show the request, what was read, and a mapping to paste.',
      run: probe,
    },
  },
  open(config, runtime) {
    const corpora = configuredCorpora(config)
      .filter(({ enabled }) => enabled)
      .map((settings) => ({ settings, corpus: openCorpus(settings, runtime) }));
    if (corpora.length === 0) {
      throw new ConfigError('No corpus is on. Give one of rag.corpora "enabled": true, or start with --path DIR.');
    }
    return {
      tools: corpora.map(({ settings, corpus }) => ragTool(settings, corpus)),
      instructions: 'The rag_ tools search the team’s own documents. Name the page that an answer rests on.',
      connect: () => ({}),
      doctor: (_, signal) =>
        Promise.all(corpora.map(({ settings, corpus }) => checkCorpus(settings.name, corpus, signal))),
      async close() {
        for (const { corpus } of corpora) await corpus.close();
      },
    };
  },
});
