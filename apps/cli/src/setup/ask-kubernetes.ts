// The step that chooses the contexts to read, and those to change. It reaches no cluster.
import { findContexts, type FoundContexts } from '@bowline/k8s/setup';
import { messageOf, plural } from '@bowline/kit';
import type { K8sChoice } from './config-text.ts';
import { AGAIN, asSentence, type Step } from './step.ts';

const HAS_WILDCARD =
  'the config would read the * or ? in its name as a wildcard. "kubectl config rename-context" renames it';

export interface ChosenClusters {
  k8s: K8sChoice;
  /** The context of calls that name none. */
  home: string;
}

/** The names that can be offered, with the current one first. It says why each other is left out. */
function usableNames({ dialogue }: Step, { contexts, current }: FoundContexts): string[] {
  const names: string[] = [];
  for (const { name, fault } of contexts) {
    let why = fault;
    if (/[*?]/.test(name)) why = HAS_WILDCARD;
    if (name === '') why = 'it has no name';
    if (why) dialogue.say(`The context "${name}" is left out: ${why}.`);
    else if (name === current) names.unshift(name);
    else names.push(name);
  }
  return names;
}

async function readContexts({ dialogue, env }: Step): Promise<FoundContexts | undefined> {
  try {
    const found = await findContexts(env);
    if (found.contexts.length > 0) return found;
    dialogue.say(`No context was found in ${found.origin}. Set KUBECONFIG, ${AGAIN}.`);
  } catch (error) {
    dialogue.say(`${asSentence(messageOf(error))} Mend that, ${AGAIN}.`);
  }
  return undefined;
}

export async function askKubernetes(step: Step): Promise<ChosenClusters | undefined> {
  const { dialogue } = step;
  const found = await readContexts(step);
  if (!found) return undefined;
  const { current, origin } = found;
  dialogue.say(`Found ${plural(found.contexts.length, 'context')} in ${origin}.`);
  const usable = usableNames(step, found);
  const { names: readable } = await dialogue.select(usable, {
    aboutOne: (name) => `Read the context ${name}${name === current ? ', your current one' : ''}?`,
    aboutMany: 'Which contexts may be read?',
    byDefault: current,
  });
  const [first] = readable;
  if (first === undefined) return undefined;

  const { names: writable } = await dialogue.select(readable, {
    aboutOne: (name) => `Allow writes in ${name}, each after its diff and your yes?`,
    aboutMany: 'In which are writes allowed, each after its diff and your yes?',
  });
  // Among several contexts, `kubectl config use-context` goes on choosing.
  const followsKubectl = first === current && readable.length > 1;
  const home = followsKubectl
    ? first
    : ((await dialogue.pick('Which is for calls that name none?', readable)) ?? first);
  const k8s: K8sChoice = {
    enabled: true,
    context: followsKubectl ? undefined : home,
    scope: { contexts: readable },
    allow_writes: writable.length > 0 && writable,
  };
  return { k8s, home };
}
