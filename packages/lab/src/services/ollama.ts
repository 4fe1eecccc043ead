import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { scriptPath } from '../paths.ts';
import { tempFolder } from '../process/cleanup.ts';
import { freePort } from '../process/ports.ts';
import { run } from '../process/run.ts';
import { supervise } from '../process/supervise.ts';
import { withTeardown } from '../process/teardown.ts';
import { fromConda } from '../programs/conda.ts';
import { CHAT_MODEL, modelFile } from '../programs/models.ts';
import { type LlamaServer, modelThreads } from './llama.ts';

/** Ollama takes no capitals or slashes where Hugging Face has them. */
export const OLLAMA_MODEL = 'smollm2-1.7b-instruct';

/** For `describeWith`. It fetches Ollama and the chat model. */
export async function fetchOllama(): Promise<{ program: string; weights: string }> {
  const prefix = await fromConda('ollama', ['ollama=0.24.0=cpu*']);
  return { program: join(prefix, 'bin/ollama'), weights: await modelFile(CHAT_MODEL) };
}

/** It always picks the likeliest token, as `startChatModel` does. */
async function modelfileFor(weights: string): Promise<string> {
  const template = await readFile(scriptPath('smollm2.gotmpl'), 'utf8');
  const lines = [
    `FROM ${weights}`,
    `TEMPLATE """${template}"""`,
    `PARAMETER num_thread ${modelThreads()}`,
    // A temperature would not do: Ollama's OpenAI endpoint sets it to 1 for a request that gives none.
    'PARAMETER top_k 1',
    'PARAMETER repeat_penalty 1',
  ];
  return lines.join('\n');
}

/**
 * Ollama, with the model of `startChatModel`. It writes several times as fast, because conda-forge builds it with the
 * processor's vector instructions, and llama.cpp's own server without them.
 */
export function startOllama({ contextTokens = CHAT_MODEL.contextTokens } = {}): Promise<LlamaServer> {
  return withTeardown(async (defer) => {
    const { program, weights } = await fetchOllama();
    const folder = tempFolder('ollama');
    defer(folder.remove);
    const address = `127.0.0.1:${await freePort()}`;
    const env = {
      HOME: folder.path,
      PATH: process.env.PATH,
      OLLAMA_HOST: address,
      OLLAMA_NO_CLOUD: '1',
      OLLAMA_CONTEXT_LENGTH: String(contextTokens),
      // Unloading the model would empty its prompt cache.
      OLLAMA_KEEP_ALIVE: '-1',
    };
    const server = supervise(program, ['serve'], { env, log: join(folder.path, 'log') });
    defer(server.stop);
    await server.ready(async () => (await fetch(`http://${address}/api/version`)).ok);

    const modelfile = join(folder.path, 'Modelfile');
    await writeFile(modelfile, await modelfileFor(weights));
    await run(program, ['create', OLLAMA_MODEL, '--file', modelfile], { env });
    return { baseUrl: `http://${address}/v1`, model: OLLAMA_MODEL };
  });
}
