import { commandInAction, nameInAction } from '@bowline/kit';
import { z } from 'zod';
import { runCommand } from '../change/exec/run.ts';
import { findExecTarget, type ExecTarget } from '../change/exec/target.ts';
import type { WriteState } from '../change/plan/write-state.ts';
import { placeOf, runsAs } from '../cluster/identity.ts';
import { canonicalJson } from '../objects/json.ts';
import { titleOf } from '../objects/object.ts';
import { contextLine } from '../change/plan/format.ts';
import { context, defineTool, namespace, optionalText } from './define.ts';

const EXEC_SECONDS = 60;

const quoteIfNeeded = (word: string): string => (/^[\w./=:,@%+-]+$/.test(word) ? word : JSON.stringify(word));

function idOf({ cluster, pod, container }: ExecTarget, { key }: WriteState): Promise<string> {
  return key.idOf(canonicalJson([pod.metadata.uid, container, runsAs(cluster)]));
}

export const k8sExec = defineTool({
  name: 'k8s_exec',
  effect: 'always-ask',
  remote: true,
  description: 'Use to run a program in a container when k8s_get cannot tell. There is no shell, and no undo.',
  input: {
    pod: z.string().min(1),
    command: z.array(z.string()).min(1).describe('The program, then its arguments'),
    container: optionalText,
    namespace,
    context,
    timeout_seconds: z.int().min(1).max(3600).optional().describe(`Default ${EXEC_SECONDS}`),
  },
  deadlineSeconds: ({ timeout_seconds = EXEC_SECONDS }) => timeout_seconds + 30,
  async preview(args, { clusters, writeState, redactor, signal }) {
    const target = await findExecTarget(clusters, args, signal);
    const { cluster, pod, container } = target;
    const place = placeOf(cluster);
    const command = args.command.map(quoteIfNeeded).join(' ');
    const action = `Run ${commandInAction(command, redactor)} in the pod ${pod.metadata.name} in ${nameInAction(place.context)}`;
    const lines = [
      contextLine(place),
      `exec in ${titleOf(pod.kind, pod.metadata)}, container ${container}`,
      '',
      `+ ${command}`,
      '',
      'This cannot be undone.',
    ];
    const targets = await clusters.targetsOf(cluster.server);
    return { action, text: lines.join('\n'), id: await idOf(target, writeState), startsWithTarget: true, targets };
  },
  async run(args, call) {
    const target = await findExecTarget(call.clusters, args, call.signal);
    if (call.previewId !== undefined && call.previewId !== (await idOf(target, call.writeState)))
      throw new Error(
        'The command was not started: the pod has been replaced since the question, or the credential has.',
      );
    return runCommand(target, args.command, args.timeout_seconds ?? EXEC_SECONDS, call);
  },
});
