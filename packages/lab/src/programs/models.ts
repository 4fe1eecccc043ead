import { rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { scriptPath } from '../paths.ts';
import { run } from '../process/run.ts';
import { cached, fetchEnvironment } from './cache.ts';
import { fromConda } from './conda.ts';

export interface Model {
  /** Its name on Hugging Face. */
  repository: string;
  revision: string;
  /** The most tokens that it takes at once. */
  contextTokens: number;
  /** As llama-quantize names it. Without one, the weights stay as they were published. */
  quantisation?: string;
}

export const CHAT_MODEL = {
  repository: 'HuggingFaceTB/SmolLM2-1.7B-Instruct',
  revision: '31b70e2e869a7173562077fd711b654946d38674',
  contextTokens: 8192,
  quantisation: 'Q4_0',
} satisfies Model;

export const EMBEDDING_MODEL = {
  repository: 'sentence-transformers/all-MiniLM-L6-v2',
  revision: '1110a243fdf4706b3f48f1d95db1a4f5529b4d41',
  contextTokens: 512,
} satisfies Model;

export async function llamaProgram(name: 'llama-server' | 'llama-quantize'): Promise<string> {
  return join(await fromConda('llama', ['llama.cpp=9222=cpu*']), 'bin', name);
}

/** Hugging Face's own client does the download, so `HF_ENDPOINT` and its other variables apply. */
async function downloadAsGguf({ repository, revision }: Model, folder: string, output: string): Promise<void> {
  const prefix = await fromConda('gguf', ['python=3.12', 'gguf=0.17.1', 'huggingface_hub=1.32.0']);
  const env = { ...fetchEnvironment(), HF_HOME: folder, HF_HUB_DISABLE_TELEMETRY: '1' };
  await run(join(prefix, 'bin/python'), ['-I', scriptPath('to-gguf.py'), repository, revision, folder, output], {
    env,
  });
}

/** The path of a model's GGUF file, which is downloaded and converted at first need. */
export async function modelFile(model: Model): Promise<string> {
  const { repository, revision, quantisation } = model;
  const cache = await cached({
    name: repository.replace('/', '-'),
    source: 'hugging-face',
    packages: [revision, quantisation ?? 'as published'],
    async fill(folder) {
      const downloads = join(folder, 'downloads');
      const converted = join(downloads, 'converted.gguf');
      const output = join(folder, 'model.gguf');
      await downloadAsGguf(model, downloads, converted);
      if (quantisation) await run(await llamaProgram('llama-quantize'), [converted, output, quantisation]);
      else await rename(converted, output);
      await rm(downloads, { recursive: true });
    },
  });
  return join(cache, 'model.gguf');
}
