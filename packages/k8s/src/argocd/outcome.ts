import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, oneLine, shorten } from '@bowline/kit';
import type { Ref } from '../api/urls.ts';
import { titleOf } from '../objects/object.ts';
import type { Scene } from '../plan/step.ts';
import { hasFailed, type Application } from './application.ts';

const POLL_MS = 500;
/** A running controller takes an operation up at once, so waiting longer for that would only hide that there is none. */
const PICK_UP_SECONDS = 10;
const MOST_FAILURES_NAMED = 10;

type Outcome = { lines: string[]; isComplete: boolean };
const unknown = (why: string): Outcome => ({
  lines: [`The sync was requested, ${why}. See argocd_app_list.`],
  isComplete: true,
});

function finished({ status }: Application, { redactor }: Scene): Outcome {
  const { phase, message = '', syncResult } = status?.operationState ?? {};
  const failures = (syncResult?.resources ?? [])
    .filter((each) => each.status === 'SyncFailed')
    .slice(0, MOST_FAILURES_NAMED);
  const lines = [
    `Sync ${phase}: ${message}`,
    ...failures.map((each) => `${titleOf(each.kind, each)}: ${each.message}`),
  ];
  return { lines: lines.map((line) => shorten(oneLine(redactor.redact(line)), 600)), isComplete: !hasFailed(phase) };
}

/** Never throws: by now the operation is written, and the result has to say so. */
export async function awaitSync(
  scene: Scene,
  ref: Ref<Application>,
  seconds: number,
  progress: (message: string) => void,
): Promise<Outcome> {
  const { cluster } = scene;
  const start = Date.now();
  try {
    for (let said; ; await sleep(POLL_MS, undefined, { signal: cluster.signal })) {
      const application = await cluster.get(ref);
      const { phase, message = phase } = application.status?.operationState ?? {};
      if (phase === 'Succeeded' || hasFailed(phase)) return finished(application, scene);
      const waited = (Date.now() - start) / 1000;
      if (!phase && waited >= Math.min(seconds, PICK_UP_SECONDS))
        return unknown('and no Argo CD controller has taken it up yet');
      if (waited >= seconds) return unknown(`and is still ${phase} after ${seconds} seconds`);
      if (message && message !== said) progress((said = message));
    }
  } catch (error) {
    return unknown(`and its outcome could not be read: ${messageOf(error)}`);
  }
}
