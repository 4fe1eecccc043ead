// What `doctor` says of the model: whether its address answers, refuses the key, or lacks the model.
import { didYouMean, listSome, messageOf, type Check, type Environment } from '@bowline/kit';
import { isSuccess } from '@bowline/kit/http';
import { askServer, listModels, modelNameIn, type ModelList } from './list-models.ts';
import type { ModelSettings } from './providers.ts';
import { checkModel, resolveModel, type ResolvedModel } from './settings.ts';

const TIMEOUT_MS = 5000;
const UNCHECKED = 'so neither the key nor the model’s name was checked';

const withoutPrefix = (name: string): string => name.replace(/^models\//, '');

/** Gemini answers a wrong key with a 400. */
function isRefusal({ status, reason }: ModelList): boolean {
  return status === 401 || status === 403 || (status === 400 && /API key/i.test(reason));
}

/** For a reply that is no list of models. */
function explainReply(model: ResolvedModel, list: ModelList): Check {
  const { status, reason } = list;
  const said = reason ? `HTTP ${status}: ${reason}` : `HTTP ${status}`;
  const urlKey = model.urlSource ?? 'model.base_url';
  // A restricted key of OpenAI's may call a model, and still not list them.
  if (reason.includes('api.model.read'))
    return { status: 'warn', text: 'it answers, but this key may not list models, so the name was not checked' };
  if (isRefusal(list)) {
    const what = model.apiKey ? 'refuses the key' : 'wants a key: name its variable in model.api_key_env';
    return { status: 'fail', text: `it answers, but ${what} (${said})` };
  }
  if (status >= 500) return { status: 'fail', text: `it answers with a failure (${said})` };
  if (status >= 300 && status < 400)
    return { status: 'fail', text: `it answers with a redirect (${said}), which no call follows. Check ${urlKey}.` };
  const hasPath = new URL(model.url).pathname !== '/';
  const advice = hasPath ? '' : `. Most servers need /v1 at the end of ${urlKey}.`;
  return { status: 'warn', text: `it answers, but with no list of models (${said}), ${UNCHECKED}${advice}` };
}

/** A list may leave out an alias, which the server still knows when it is asked by name. */
async function knowsAlias(model: ResolvedModel, env: Environment, timeoutMs: number): Promise<boolean> {
  const path = `/models/${encodeURIComponent(withoutPrefix(model.name))}`;
  const reply = await askServer(model, path, env, timeoutMs).catch(() => undefined);
  return reply !== undefined && isSuccess(reply) && modelNameIn(reply.json) !== undefined;
}

/** Bedrock lists its models at another address, to which no call sends the credentials. */
async function checkBedrock({ provider, url }: ResolvedModel, env: Environment, timeoutMs: number): Promise<Check> {
  const { status } = await askServer({ provider, url }, '/', env, timeoutMs);
  if (status >= 500) return { status: 'fail', text: `it answers with a failure (HTTP ${status})` };
  return { status: 'ok', text: `it answers. It has no list of models, ${UNCHECKED}.` };
}

async function checkAnswer(model: ResolvedModel, env: Environment, timeoutMs: number): Promise<Check> {
  if (model.provider === 'bedrock') return checkBedrock(model, env, timeoutMs);
  const list = await listModels(model, env, timeoutMs);
  if (!list.names) return explainReply(model, list);
  if (model.provider === 'azure')
    return { status: 'ok', text: 'it answers. It lists no deployments, so the name was not checked.' };

  const names = list.names.map(withoutPrefix);
  const name = withoutPrefix(model.name);
  // Ollama adds the tag to a name that has none.
  if (names.includes(name) || names.includes(`${name}:latest`))
    return { status: 'ok', text: `it answers, and lists ${name}` };
  if (await knowsAlias(model, env, timeoutMs)) return { status: 'ok', text: `it answers, and knows ${name}` };
  // Only a warning, since llama.cpp and some gateways answer to names that they do not list.
  const listed = didYouMean(name, names) || ` It lists: ${listSome(names) || 'none'}.`;
  return { status: 'warn', text: `it answers, but does not list ${name}.${listed}` };
}

/** The model's lines of `doctor`: its settings and, if those are whole, what its address answers. It costs no tokens. */
export async function checkModelAndAddress(
  settings: ModelSettings | undefined,
  env: Environment,
  timeoutMs = TIMEOUT_MS,
): Promise<Check[]> {
  const ofSettings = checkModel(settings, env);
  if (ofSettings.status !== 'ok') return [ofSettings];
  try {
    return [ofSettings, await checkAnswer(resolveModel(settings, env), env, timeoutMs)];
  } catch (error) {
    return [ofSettings, { status: 'fail', text: messageOf(error) }];
  }
}
