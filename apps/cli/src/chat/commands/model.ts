// `/model`: carries the conversation on with another model.
import { chooseModel, listModels, modelChoices, modelLabel, type ModelSettings } from '@bowline/agent';
import type { App } from '../../app.ts';
import type { Command, Invocation } from '../../commands/command.ts';
import { modelSections } from '../../config/model-sections.ts';
import { remark } from '../../terminal/sentences.ts';

const LIST_MS = 2000;

/** What the user's own server lists. A vendor's list is mostly of models that cannot chat, so none is asked. */
async function servedModels({ provider, base_url: url, api_key_env: variable }: ModelSettings): Promise<string[]> {
  if (provider !== 'openai-compatible' || url === undefined) return [];
  const apiKey = variable && process.env[variable]?.trim();
  const list = await listModels({ provider, url, apiKey }, process.env, LIST_MS).catch(() => undefined);
  return list?.names?.map((name) => modelLabel({ provider, name })) ?? [];
}

/** The model in use, and those that the config or a key makes ready. */
export async function readyModels(app: App): Promise<string[]> {
  const { model } = await app.agent();
  const sections = modelSections(await app.config());
  const served = sections[0] ? await servedModels(sections[0]) : [];
  const ready = [...modelChoices(sections, process.env), ...served];
  return [...new Set(model ? [model, ...ready] : ready)];
}

async function showAndPick({ app, signal, print }: Invocation): Promise<string | undefined> {
  const { model } = await app.agent();
  const names = await readyModels(app);
  print(model ? `The model is ${model}.` : 'There is no model.');
  remark('/model NAME or /model PROVIDER/NAME takes any other.');
  if (names.every((name) => name === model)) return undefined;
  if (!app.person) {
    print(`Ready to use: ${names.join(', ')}.`);
    return undefined;
  }
  const choices = names.map((name) => ({ label: name, value: name, hint: name === model ? 'in use' : '' }));
  const picked = await app.person.pick('Which model?', choices, signal);
  return picked === model ? undefined : picked;
}

export const command: Command = {
  arity: [0, 1],
  async run(invocation) {
    const { app, args, print } = invocation;
    const name = args[0] ?? (await showAndPick(invocation));
    if (name === undefined) return;
    const agent = await app.agent();
    const url = await agent.setModel(chooseModel(name, modelSections(await app.config()), process.env));
    print(`The model is now ${agent.model}, at ${new URL(url).origin}.`);
    if (agent.contextUse) remark('It gets the conversation so far with your next message.');
  },
};
