// The questions of `bowline init`, in their order.
import { askKubernetes } from './ask-kubernetes.ts';
import { askModel } from './ask-model.ts';
import { askClusterPrometheus, askLocalMonitoring } from './ask-monitoring.ts';
import { askSsh } from './ask-ssh.ts';
import type { Choices, Section } from './config-text.ts';
import type { Step } from './step.ts';

/** Kubernetes, and then Prometheus, since the answers about that belong to both sections. */
async function askClusterAndMetrics(step: Step, open: ReadonlySet<Section>): Promise<Choices> {
  const { dialogue } = step;
  if (open.has('k8s')) dialogue.heading('Kubernetes');
  const { k8s, home } = (open.has('k8s') && (await askKubernetes(step))) || {};
  if (!k8s && !open.has('monitoring')) return {};

  dialogue.heading('Prometheus');
  const inCluster = home === undefined ? undefined : await askClusterPrometheus(step, home);
  const isMissed = inCluster !== 'accepted' && inCluster !== 'declined';
  const monitoring = open.has('monitoring') ? await askLocalMonitoring(step, isMissed) : undefined;
  if (k8s && inCluster === 'declined') k8s.prometheus = false;
  if (k8s && inCluster === 'none') k8s.prometheus = monitoring?.prometheus;
  return { k8s, monitoring };
}

/** Asks about these sections. It writes nothing. */
export async function askAll(step: Step, open: ReadonlySet<Section>): Promise<Choices> {
  const { dialogue } = step;
  const choices: Choices = {};
  if (open.has('model')) {
    dialogue.heading('Model');
    choices.model = await askModel(step);
  }
  Object.assign(choices, await askClusterAndMetrics(step, open));
  if (open.has('ssh')) {
    dialogue.heading('SSH');
    choices.ssh = await askSsh(step);
  }
  if (open.has('workspace')) {
    dialogue.heading('This machine');
    const question = 'Let the model work in the folder that you start in, with its files and a shell?';
    choices.workspace = { enabled: await dialogue.confirm(question, true) };
  }
  return choices;
}
