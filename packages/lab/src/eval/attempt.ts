import type { Cluster } from '../cluster/cluster.ts';
import { tempFolder } from '../process/cleanup.ts';
import { type Defer, withTeardown } from '../process/teardown.ts';
import { grantAccess } from './access.ts';
import type { AgentEvent, ModelSettings } from './agent-package.ts';
import type { Case } from './cases.ts';
import { changedObjects, takeSnapshot } from './changed-objects.ts';
import { converse, transcriptOf } from './converse.ts';
import { hasRecovered } from './recovery.ts';
import { type Score, scoreOf } from './score.ts';
import { type Toolset, TOOLSETS } from './toolsets.ts';

export interface AttemptOptions {
  cluster: Cluster;
  model: ModelSettings;
  toolset: Toolset;
  onEvent: (event: AgentEvent) => void;
}

export interface Attempt {
  score: Score;
  transcript: string;
}

function taskFor({ asked }: Case, namespace: string): string {
  const subject = asked ? `with the ${asked.kind} ${asked.name} ` : '';
  return `Something is wrong ${subject}in the Kubernetes namespace ${namespace}. Find the cause, fix it if you can, and tell me what it was.`;
}

async function stageAndAttempt(evaluated: Case, options: AttemptOptions, defer: Defer): Promise<Attempt> {
  const { cluster, model, toolset, onEvent } = options;
  const { path: home, remove } = tempFolder('eval');
  defer(remove);
  const stage = await evaluated.stage(cluster, defer);
  const server = await TOOLSETS[toolset](await grantAccess(cluster, stage, home), home);
  const task = taskFor(evaluated, stage.namespace);

  const before = await takeSnapshot(cluster, stage.namespaces);
  const start = performance.now();
  const conversation = await converse(task, { model, server, home, onEvent });
  const seconds = Math.round((performance.now() - start) / 1000);
  const changed = changedObjects(before, await takeSnapshot(cluster, stage.namespaces));

  const recovered = await hasRecovered(evaluated, { cluster, stage, wasTouched: conversation.approved > 0 });
  return {
    score: scoreOf(evaluated.answer, conversation, { hasRecovered: recovered, changed, seconds }),
    transcript: transcriptOf(task, conversation),
  };
}

/** Stages a case, gives it to the agent, scores what the agent did, and takes the case down. */
export async function attempt(evaluated: Case, options: AttemptOptions): Promise<Attempt> {
  const { stop, ...made } = await withTeardown((defer) => stageAndAttempt(evaluated, options, defer));
  await stop();
  return made;
}
