// usage: demo.js [--console | --save-dump]   With --save-dump it only renews the dump that stands in where no node can run.
import { writeFile } from 'node:fs/promises';
import { parseArgs } from 'node:util';
import { loadConfigFile, MODEL_KEYS } from '@bowline/kit';
import { type Cluster, kubectlOf, openCluster, type RunningCluster } from './cluster/cluster.ts';
import { createNamespace, deleteNamespaces } from './cluster/namespaces.ts';
import { Objects } from './cluster/objects.ts';
import { runConsoleDemo } from './demo/console.ts';
import { bowlineWith, DUMP, say } from './demo/program.ts';
import { deployShop, dumpShop } from './demo/shop.ts';
import { type Defer, withTeardown } from './process/teardown.ts';
import { messageOf } from './unavailable.ts';

const MODEL_KEY_VARIABLES = Object.values(MODEL_KEYS).flat();

async function runOnDump(why: string, defer: Defer): Promise<void> {
  say(`No lab node can run here: ${why}\nSo this is a dump that was taken from the same shop.`);
  const bowline = await bowlineWith({}, defer);
  await bowline(['triage', '--from', DUMP], [1]);
}

async function runOnCluster(cluster: Cluster, savesDump: boolean, defer: Defer): Promise<void> {
  const kubectl = kubectlOf(cluster);
  const namespace = await createNamespace(new Objects(cluster), 'shop');
  defer(() => deleteNamespaces(kubectl, [namespace]));
  say('Deploying a small shop, and breaking it in four ways…');
  await deployShop(cluster, namespace);
  if (savesDump) return writeFile(DUMP, await dumpShop(kubectl, namespace));

  const { model } = (await loadConfigFile(undefined, process.env)).data;
  const k8s = { enabled: true, kubeconfig: cluster.kubeconfig, namespace, allow_writes: true };
  const bowline = await bowlineWith({ model, k8s }, defer);
  await bowline(['call', 'k8s_get', '{"kind":"pods"}']);
  // This may fail, because a container has no log while it restarts. Triage shows the log too.
  await bowline(['call', 'k8s_get', '{"kind":"deploy","name":"checkout","view":"logs"}'], [0, 1]);
  await bowline(['triage'], [0, 1]);
  if (!process.stdin.isTTY) return say('In a terminal, triage offers each of these fixes with its diff.');
  if (model || MODEL_KEY_VARIABLES.some((name) => process.env[name])) return bowline([]);
  say(
    `With a model the demo goes on to the chat: set one of ${MODEL_KEY_VARIABLES.join(', ')}, or "model" in your config.`,
  );
}

async function runDemo(flags: { console: boolean; 'save-dump': boolean }, defer: Defer): Promise<void> {
  const savesDump = flags['save-dump'];
  console.log('Starting the lab: a real Kubernetes on loopback, which goes away with this demo…');
  async function withoutNode(reason: string): Promise<void> {
    if (savesDump) throw new Error(`A dump needs a lab node: ${reason}`);
    if (flags.console) throw new Error(`The console’s demo needs real pods, and no lab node can run here: ${reason}`);
    await runOnDump(reason, defer);
  }

  let cluster: RunningCluster;
  try {
    cluster = await openCluster();
  } catch (error) {
    return withoutNode(messageOf(error));
  }
  defer(cluster.stop);
  if (cluster.node.missing !== undefined) return withoutNode(cluster.node.missing);
  if (flags.console) return runConsoleDemo(cluster, defer);
  await runOnCluster(cluster, savesDump, defer);
}

try {
  const flag = { type: 'boolean', default: false } as const;
  const { values } = parseArgs({ options: { console: flag, 'save-dump': flag } });
  const demo = await withTeardown(async (defer) => {
    await runDemo(values, defer);
    return {};
  });
  await demo.stop();
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
