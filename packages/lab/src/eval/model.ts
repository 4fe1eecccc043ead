import { loadConfigFile, MODEL_KEYS } from '@bowline/kit';
import type { Defer } from '../process/teardown.ts';
import { CHAT_MODEL } from '../programs/models.ts';
import { OLLAMA_MODEL, startOllama } from '../services/ollama.ts';
import type { ModelSettings } from './agent-package.ts';

const DEFAULT_MAX_STEPS = 20;

/** A small model that loses its way goes on to the limit, and a processor writes only a few tokens a second. */
const LOCAL_MODEL: ModelSettings = {
  provider: 'openai-compatible',
  name: OLLAMA_MODEL,
  context_tokens: CHAT_MODEL.contextTokens,
  max_output_tokens: 200,
  max_steps: 5,
};

export interface ChosenModel {
  settings: ModelSettings;
  /** Gives the settings with which the model is reached. */
  start(defer: Defer): Promise<ModelSettings>;
}

const localModel: ChosenModel = {
  settings: LOCAL_MODEL,
  async start(defer) {
    const server = await startOllama();
    defer(server.stop);
    return { ...LOCAL_MODEL, base_url: server.baseUrl };
  },
};

/** The config's model, else the provider whose key is set, else the lab's own. Nothing else in the config is read. */
export async function chooseModel({ isLocal }: { isLocal: boolean }): Promise<ChosenModel> {
  if (isLocal) return localModel;
  const { data } = await loadConfigFile(undefined, process.env);
  const [provider] = Object.entries(MODEL_KEYS).find(([, keys]) => keys.some((key) => process.env[key])) ?? [];
  const configured = (data.model ?? (provider && { provider })) as ModelSettings | undefined;
  if (!configured) return localModel;
  const settings = { max_steps: DEFAULT_MAX_STEPS, ...configured };
  return { settings, start: async () => settings };
}
