import { ConfigError, messageOf, UsageError, type Check } from '@bowline/kit';
import { defineServer } from '@bowline/kit/serve';
import manifest from '../package.json' with { type: 'json' };
import { ragSection } from './config.ts';
import { configuredCorpora, openCorpus } from './corpora.ts';
import type { Corpus } from './corpus.ts';
import { ragTool } from './tools/rag.ts';

async function checkCorpus(name: string, corpus: Corpus, signal: AbortSignal): Promise<Check> {
  const line = `${name} → ${corpus.place}`;
  try {
    const { state, notes } = await corpus.check(signal);
    return { status: notes.length > 0 ? 'warn' : 'ok', text: [`${line} (${state})`, ...notes].join('\n') };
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
      async run([name, ...words], config, runtime) {
        if (words.length === 0) throw new UsageError('Usage: bowline-rag probe NAME QUERY');
        const corpora = configuredCorpora(config);
        const wanted = corpora.find((corpus) => corpus.name === name);
        const known = corpora.map((corpus) => corpus.name).join(', ') || 'none';
        if (!wanted) throw new UsageError(`There is no corpus "${name}". The config has: ${known}.`);
        const corpus = openCorpus(wanted, runtime);
        return corpus.probe(words.join(' '), wanted.top_k, new AbortController().signal).finally(() => corpus.close());
      },
    },
  },
  open(config, runtime) {
    const corpora = configuredCorpora(config)
      .filter(({ enabled }) => enabled)
      .map((settings) => ({ settings, corpus: openCorpus(settings, runtime) }));
    if (corpora.length === 0)
      throw new ConfigError('No corpus is on. Give one of rag.corpora "enabled": true, or start with --path DIR.');
    return {
      tools: corpora.map(({ settings, corpus }) => ragTool(settings, corpus)),
      connect: () => ({}),
      doctor: (_, signal) =>
        Promise.all(corpora.map(({ settings, corpus }) => checkCorpus(settings.name, corpus, signal))),
      async close() {
        for (const { corpus } of corpora) await corpus.close();
      },
    };
  },
});
