// The step that chooses a model: by a key that is set, or from a server that runs here.
import { modelLabel, PROVIDER_DEFAULTS, PROVIDERS, type ModelSettings } from '@bowline/agent';
import { listSome, untilAborted } from '@bowline/kit';
import { endpointUrl, isLoopback } from '@bowline/kit/http';
import { withSpinner } from '../terminal/spinner.ts';
import { modelsAt, ollamaUrl } from './local-servers.ts';
import { AGAIN, type Step } from './step.ts';

const OLLAMA_ADVICE = 'Start Ollama with OLLAMA_CONTEXT_LENGTH=32768. Its usual context is too small for the tools.';

/** A model that the user could have. */
interface Offer {
  /** What was found, in a word or two. */
  found: string;
  question: string;
  /** After a yes. It may ask more, and gives nothing if the user backs out. */
  accept: () => Promise<ModelSettings | undefined>;
}

async function askAzure({ dialogue, env }: Step): Promise<ModelSettings | undefined> {
  const name = await dialogue.ask('The name of your deployment:');
  if (!name) return undefined;
  if (env.AZURE_OPENAI_ENDPOINT) return { provider: 'azure', name };
  while (true) {
    const url = await dialogue.ask('The URL of your resource:');
    if (!url) return undefined;
    if (endpointUrl.safeParse(url).success) return { provider: 'azure', name, base_url: url };
    dialogue.say('That is no URL such as https://my-resource.openai.azure.com.');
  }
}

async function askBedrock({ dialogue, env }: Step): Promise<ModelSettings | undefined> {
  const name = await dialogue.ask('The ID of the model, or of its inference profile:');
  if (!name) return undefined;
  const region = env.AWS_REGION || env.AWS_DEFAULT_REGION || (await dialogue.ask('The AWS region:'));
  return region ? { provider: 'bedrock', name, region } : undefined;
}

/** Only the names of the variables are looked at. */
function keyOffers(step: Step): Offer[] {
  return PROVIDERS.flatMap((provider): Offer[] => {
    const { keys, name } = PROVIDER_DEFAULTS[provider];
    const variable = keys.find((key) => step.env[key]?.trim());
    if (!variable) return [];
    async function accept(): Promise<ModelSettings | undefined> {
      if (provider === 'azure') return askAzure(step);
      if (provider === 'bedrock') return askBedrock(step);
      return { provider, api_key_env: variable };
    }
    const model = name ? modelLabel({ provider }) : provider;
    return [{ found: variable, question: `Use ${model}, with the key in ${variable}?`, accept }];
  });
}

async function pickModel({ dialogue }: Step, url: string, names: string[], isOllama: boolean) {
  const name = await dialogue.pick('Which model?', names);
  if (!name) return undefined;
  if (isOllama) dialogue.say(OLLAMA_ADVICE);
  return { provider: 'openai-compatible', name, base_url: url } as const;
}

/** Another machine is not asked for its models before the yes. */
function remoteOllamaOffer(step: Step, url: string): Offer {
  const { dialogue, env, places } = step;
  async function accept(): Promise<ModelSettings | undefined> {
    const asking = untilAborted(modelsAt(url, env, places.timeoutMs), dialogue.signal);
    const names = await withSpinner(`Asking ${url}`, asking);
    if (names?.length) return pickModel(step, url, names, true);
    dialogue.say(`No list of models came from ${url}. Check OLLAMA_HOST, ${AGAIN}.`);
    return undefined;
  }
  return { found: 'OLLAMA_HOST', question: `Use the Ollama at ${url}, which OLLAMA_HOST names?`, accept };
}

async function serverOffer(step: Step, product: string, url: string): Promise<Offer[]> {
  const { dialogue, env, places } = step;
  if (!isLoopback(new URL(url).hostname)) return [remoteOllamaOffer(step, url)];
  const names = await modelsAt(url, env, places.timeoutMs);
  if (!names) return [];
  if (names.length === 0) {
    dialogue.say(`The server at ${url} has no model yet. Give it one, ${AGAIN}.`);
    return [];
  }
  const found = `a server on ${product}’s port`;
  const question = `Use the server at ${url}, which has ${listSome(names, 3)}?`;
  return [{ found, question, accept: () => pickModel(step, url, names, product === 'Ollama') }];
}

async function serverOffers(step: Step): Promise<Offer[]> {
  const { dialogue, env, places } = step;
  const named = env.OLLAMA_HOST ? ollamaUrl(env.OLLAMA_HOST) : undefined;
  if (env.OLLAMA_HOST && !named) dialogue.say('OLLAMA_HOST is passed over: it holds no address, or one with a login.');
  const servers = Object.entries(places.modelServers).filter(([, url]) => url !== named);
  if (named) servers.unshift(['Ollama', named]);
  const asking = Promise.all(servers.map(([product, url]) => serverOffer(step, product, url)));
  const offers = await withSpinner('Looking for a model server', untilAborted(asking, dialogue.signal));
  return offers.flat();
}

/** Offers each model that is found, until one gets a yes. */
export async function askModel(step: Step): Promise<ModelSettings | undefined> {
  const { dialogue, places } = step;
  const offers = [...keyOffers(step), ...(await serverOffers(step))];
  if (offers.length === 0) {
    const products = Object.keys(places.modelServers).join(', ');
    dialogue.say(
      `No model was found. Set ANTHROPIC_API_KEY, OPENAI_API_KEY or GEMINI_API_KEY, or start a server (${products}), ${AGAIN}.`,
    );
    return undefined;
  }
  dialogue.say(`Found ${offers.map(({ found }) => found).join(', ')}.`);
  for (const { question, accept } of offers) {
    const model = (await dialogue.confirm(question, true)) ? await accept() : undefined;
    if (model) return model;
  }
  return undefined;
}
