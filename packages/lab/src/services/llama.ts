import { join } from 'node:path';
import { scriptPath } from '../paths.ts';
import { tempFolder } from '../process/cleanup.ts';
import { freePort } from '../process/ports.ts';
import { supervise } from '../process/supervise.ts';
import { type Stop, withTeardown } from '../process/teardown.ts';
import { CHAT_MODEL, EMBEDDING_MODEL, llamaProgram, type Model, modelFile } from '../programs/models.ts';

export interface LlamaServer {
  /** Its OpenAI-compatible endpoint, which ends in `/v1`. */
  baseUrl: string;
  model: string;
  stop: Stop;
}

/** For `describeWith`. Each fetches llama.cpp and a model. */
export const fetchChatModel = () => llamaProgram('llama-server').then(() => modelFile(CHAT_MODEL));
export const fetchEmbeddingModel = () => llamaProgram('llama-server').then(() => modelFile(EMBEDDING_MODEL));

/** Threads that wait for a core stall all the others, so a machine that is busy does best with one. */
export const modelThreads = (): number => Number(process.env.BOWLINE_LAB_MODEL_THREADS) || 1;

function startLlama(model: Model, flags: string[]): Promise<LlamaServer> {
  return withTeardown(async (defer) => {
    const program = await llamaProgram('llama-server');
    const weights = await modelFile(model);
    const folder = tempFolder('llama');
    defer(folder.remove);
    const port = String(await freePort());
    const threads = String(modelThreads());
    const args = [
      ['--model', weights, '--alias', model.repository],
      ['--host', '127.0.0.1', '--port', port, '--offline', '--no-webui'],
      ['--threads', threads, '--poll', '0', '--parallel', '1', '--no-warmup'],
      flags,
    ];
    const env = { HOME: folder.path, PATH: process.env.PATH, MKL_NUM_THREADS: threads };
    const server = supervise(program, args.flat(), { env, log: join(folder.path, 'log') });
    defer(server.stop);

    const url = `http://127.0.0.1:${port}`;
    await server.ready(async () => (await fetch(`${url}/health`)).ok);
    return { baseUrl: `${url}/v1`, model: model.repository };
  });
}

/** llama.cpp's server with a chat model that calls tools. It always picks the likeliest token, so replies repeat. */
export function startChatModel({ contextTokens = CHAT_MODEL.contextTokens } = {}): Promise<LlamaServer> {
  const template = ['--jinja', '--chat-template-file', scriptPath('smollm2.jinja')];
  return startLlama(CHAT_MODEL, [...template, '--ctx-size', String(contextTokens), '--temp', '0']);
}

/** llama.cpp's server with a model that gives 384 numbers for a text. It refuses a text of over 512 tokens. */
export function startEmbeddingModel(): Promise<LlamaServer> {
  const size = String(EMBEDDING_MODEL.contextTokens);
  return startLlama(EMBEDDING_MODEL, ['--embeddings', '--ctx-size', size, '--batch-size', size, '--ubatch-size', size]);
}
