import type { Runtime } from '@bowline/kit/serve';
import type { CorpusConfig, RagConfig } from './config.ts';
import { USUAL_PASSAGES, type Corpus } from './corpus.ts';
import { FolderCorpus } from './folder/folder-corpus.ts';
import { RemoteCorpus } from './remote/remote-corpus.ts';

/** All that the config names, enabled or not. `path` stands in place of a corpus of its name, as a flag should. */
export function configuredCorpora({ path, corpora }: RagConfig): CorpusConfig[] {
  if (path === undefined) return corpora;
  const runbooks = { name: 'runbooks', enabled: true, top_k: USUAL_PASSAGES, path };
  return [runbooks, ...corpora.filter(({ name }) => name !== runbooks.name)];
}

export function openCorpus(config: CorpusConfig, runtime: Runtime): Corpus {
  return config.url === undefined
    ? new FolderCorpus(config.path ?? '', runtime.redactor)
    : new RemoteCorpus(new URL(config.url), config, runtime);
}
