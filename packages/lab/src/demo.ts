// usage: demo.js [--console | --save-dump]   With --save-dump it only renews the dump that stands in for a cluster.
import { writeFile } from 'node:fs/promises';
import { parseArgs } from 'node:util';
import { loadConfigFile, MODEL_KEYS } from '@bowline/kit';
import { sayWhatIsLeft } from '../../../scripts/leftovers.js';
import * as progress from '../../../scripts/progress.js';
import { type Cluster, kubectlOf, openCluster, type RunningCluster } from './cluster/cluster.ts';
import { createNamespace, deleteNamespaces } from './cluster/namespaces.ts';
import { whyNoNode } from './cluster/node.ts';
import { Objects } from './cluster/objects.ts';
import { runConsoleDemo } from './demo/console.ts';
import { bowlineWith, DUMP, Interrupted, isBowlineRunning, say } from './demo/program.ts';
import { deployShop, dumpShop } from './demo/shop.ts';
import { runWithoutPods } from './demo/without-pods.ts';
import { repositoryPath } from './paths.ts';
import { showStepsWith, step } from './process/steps.ts';
import { type Defer, withTeardown } from './process/teardown.ts';
import { cacheFolder } from './programs/cache.ts';
import { messageOf } from './unavailable.ts';

const MODEL_KEY_VARIABLES = Object.values(MODEL_KEYS).flat();
const INTERRUPTED_STATUS = 130;
const TERMINATED_STATUS = 143;

async function runOnDump(why: string, defer: Defer): Promise<void> {
  say(`No cluster can run here: ${why}\nSo this is a dump of the shop that the demo would have broken.`);
  const bowline = await bowlineWith({}, defer);
  await bowline.run(['triage', '--from', DUMP], [1]);
}

async function runOnCluster(cluster: Cluster, savesDump: boolean, defer: Defer): Promise<void> {
  const kubectl = kubectlOf(cluster);
  const namespace = await createNamespace(new Objects(cluster), 'shop');
  defer(() => deleteNamespaces(kubectl, [namespace]));
  const k8s = { enabled: true, kubeconfig: cluster.kubeconfig, namespace, allow_writes: true };
  if (cluster.node.missing !== undefined) return runWithoutPods(cluster, namespace, await bowlineWith({ k8s }, defer));

  await step('Deploying a small shop, and breaking it in four ways', () => deployShop(cluster, namespace));
  if (savesDump) return writeFile(DUMP, await dumpShop(kubectl, namespace));

  const { model } = (await loadConfigFile(undefined, process.env)).data;
  const bowline = await bowlineWith({ model, k8s }, defer);
  await bowline.run(['call', 'k8s_get', '{"kind":"pods"}']);
  // This may fail, because a container has no log while it restarts. Triage shows the log too.
  await bowline.run(['call', 'k8s_get', '{"kind":"deploy","name":"checkout","view":"logs"}'], [0, 1]);
  await bowline.run(['triage'], [0, 1]);
  if (!process.stdin.isTTY) return say('In a terminal, triage offers each of these fixes with its diff.');
  if (await bowline.hasChanges()) {
    say('A change can be taken back, again with a diff and a yes:');
    // It ends with 3 after a no, and with 1 if the object has changed since.
    await bowline.run(['undo'], [0, 1, 3]);
  }
  if (model || MODEL_KEY_VARIABLES.some((name) => process.env[name])) return bowline.run([]);
  say(
    `With a model the demo goes on to the chat: set one of ${MODEL_KEY_VARIABLES.join(', ')}, or "model" in your config.`,
  );
}

async function runDemo(flags: { console: boolean; 'save-dump': boolean }, defer: Defer): Promise<void> {
  const savesDump = flags['save-dump'];
  function refuseIfPodsAreNeeded(whyNoPods: string | undefined): void {
    if (whyNoPods === undefined) return;
    if (savesDump) throw new Error(`A dump needs real pods, and none can run here: ${whyNoPods}`);
    if (flags.console) throw new Error(`The console’s demo needs real pods, and none can run here: ${whyNoPods}`);
  }

  const startsCluster = !process.env.BOWLINE_LAB && !process.env.BOWLINE_LAB_KUBECONFIG;
  if (startsCluster) {
    refuseIfPodsAreNeeded(whyNoNode());
    say('The lab is a real Kubernetes on loopback, which goes away with this demo.');
  }
  let cluster: RunningCluster;
  try {
    cluster = await openCluster();
  } catch (error) {
    refuseIfPodsAreNeeded(messageOf(error));
    return runOnDump(messageOf(error), defer);
  }
  defer(cluster.stop);
  refuseIfPodsAreNeeded(cluster.node.missing);
  if (flags.console) return runConsoleDemo(cluster, defer);
  await runOnCluster(cluster, savesDump, defer);
}

showStepsWith(progress.step);
// It is safe to exit at any moment: the lab's processes and folders go away with this process.
process.on('SIGINT', () => {
  if (!isBowlineRunning()) process.exit(INTERRUPTED_STATUS);
});
process.on('SIGTERM', () => process.exit(TERMINATED_STATUS));
process.on('exit', () => {
  progress.clearStep();
  sayWhatIsLeft(repositoryPath(), cacheFolder());
});

try {
  const flag = { type: 'boolean', default: false } as const;
  const { values } = parseArgs({ options: { console: flag, 'save-dump': flag } });
  const demo = await withTeardown(async (defer) => {
    await runDemo(values, defer);
    return {};
  });
  await demo.stop();
} catch (error) {
  if (error instanceof Interrupted) process.exitCode = INTERRUPTED_STATUS;
  else {
    console.error(messageOf(error));
    process.exitCode = 1;
  }
}
