// `/context` and `/namespace`: where calls go that name none. The choice lasts for this run, and no file is changed.
import type { PlaceLevel, PlaceList, WantedPlace } from '@bowline/agent';
import { listSome, messageOf, UsageError } from '@bowline/kit';
import type { App } from '../../app.ts';
import type { Command, Invocation } from '../../commands/command.ts';
import { contextNames } from '../../config/contexts.ts';
import { remark } from '../../terminal/sentences.ts';
import { withSpinner } from '../../terminal/spinner.ts';
import { k8sSettings, requestContext, requestedContexts } from '../requested-contexts.ts';

const K8S_IS_OFF = 'Kubernetes is off. /context NAME switches reads of that context on for this run.';

/** The names to choose from, and the one that calls go to now. */
export async function listPlaces(app: App, level: PlaceLevel, signal?: AbortSignal): Promise<PlaceList> {
  const { enabled, context } = await k8sSettings(app);
  const agent = await app.agent();
  if (level === 'context' && (await requestedContexts(app))) {
    const names = await contextNames(await app.configInFiles());
    return { names, current: enabled ? (agent.place?.context ?? context) : undefined };
  }
  if (!enabled) throw new UsageError(K8S_IS_OFF);
  return agent.listPlaces(level, signal);
}

/** Says which is in use. At a terminal it then offers the others, and gives the one that was picked. */
async function showAndPick(level: PlaceLevel, { app, signal, print }: Invocation): Promise<string | undefined> {
  const { names, current } = await withSpinner(`Listing ${level}s`, listPlaces(app, level, signal));
  if (current !== undefined) print(`The ${level} is ${current}.`);
  else print((await k8sSettings(app)).enabled ? `No ${level} is current.` : K8S_IS_OFF);
  if (!app.person || names.length === 0) {
    print(`There are: ${listSome(names, 100) || 'none'}.`);
    return undefined;
  }
  // The one in use comes first, so that Enter alone changes nothing.
  const ordered = names.toSorted((a, b) => Number(b === current) - Number(a === current));
  const choices = ordered.map((name) => ({ label: name, value: name, hint: name === current ? 'in use' : '' }));
  const picked = await app.person.pick(`Which ${level}?`, choices, signal);
  return picked === current ? undefined : picked;
}

async function goTo(wanted: WantedPlace, { app, signal, print }: Invocation): Promise<void> {
  const agent = await app.agent();
  const { place, notes } = await withSpinner('Checking', agent.setPlace(wanted, signal));
  print(`Calls now go to context ${place.context}, namespace ${place.namespace}.`);
  for (const note of notes) remark(note);
  const hasShell = (await agent.tools()).some(({ source, denied }) => source === 'workspace' && !denied);
  if (hasShell && wanted.context) remark('Your kubeconfig is as it was, so kubectl does not follow.');
}

export const contextCommand: Command = {
  arity: [0, 1],
  async run(invocation) {
    const { app, args } = invocation;
    const context = args[0] || (await showAndPick('context', invocation));
    if (context === undefined) return;
    const requested = await requestedContexts(app);
    if (requested && !requested.includes(context)) {
      await withSpinner('Starting the Kubernetes server', requestContext(app, context, requested));
      remark(`Reads are on for this run in: ${[...requested, context].join(', ')}.`);
      if (requested.length > 0) remark('The server was restarted for that, and has forgotten any pasted login.');
    }
    await goTo({ context }, invocation);
  },
};

export const namespaceCommand: Command = {
  arity: [0, 1],
  async run(invocation) {
    if (!(await k8sSettings(invocation.app)).enabled) throw new UsageError(K8S_IS_OFF);
    const cannotList = (error: unknown): never => {
      throw new Error(`${messageOf(error)}\n/namespace NAME needs no list.`);
    };
    const namespace = invocation.args[0] || (await showAndPick('namespace', invocation).catch(cannotList));
    if (namespace !== undefined) await goTo({ namespace }, invocation);
  },
};
