// `bowline triage --watch`: diagnoses again and again, until it is stopped.
import { setTimeout as sleep } from 'node:timers/promises';
import { diagnose, isHealthy, requireSamePlace, type Agent, type DiagnosisScope } from '@bowline/agent';
import { failureKind, messageOf, RefusedError } from '@bowline/kit';
import type { Print } from '../../terminal/output.ts';
import { isLive } from '../../terminal/style.ts';
import { ChangeLog } from './change-log.ts';
import { LiveView } from './live-view.ts';
import { WatchState, type Changes, type WatchView } from './state.ts';

/** A watch may run all day, so the record keeps only the start of each result. */
const RECORDED_BYTES = 400;

export interface WatchOptions {
  scope: DiagnosisScope;
  intervalMs: number;
  isJson: boolean;
  signal: AbortSignal;
  print: Print;
}

/** Gives a function that diagnoses once, and puts the outcome into the state. */
function lookerFor(agent: Agent, scope: DiagnosisScope, state: WatchState, signal: AbortSignal) {
  const call: Agent['call'] = (tool, args, options) =>
    agent.call(tool, args, { ...options, recordBytes: RECORDED_BYTES });
  return async (): Promise<Changes> => {
    try {
      const report = await diagnose({ call }, scope, signal);
      if (state.last) requireSamePlace(state.last.report, report);
      return state.update(report, Date.now());
    } catch (error) {
      // A cluster may come back, but a wrong flag or config does not mend itself.
      if (!state.last && failureKind(error) !== 'failed') throw error;
      if (!signal.aborted) state.fail(messageOf(error), Date.now());
      return { added: [], cleared: [] };
    }
  };
}

/** Gives whether all was well at the last look. */
export async function watch(agent: Agent, options: WatchOptions): Promise<boolean> {
  const { scope, intervalMs, isJson, print } = options;
  const { action, reason } = await agent.decide('k8s_diagnose', scope);
  if (action === 'ask') throw new RefusedError(`Refused: a watch cannot ask before each look. ${reason}`);

  const left = new AbortController();
  const signal = AbortSignal.any([options.signal, left.signal]);
  const quit = (): void => left.abort();
  // Once a reader such as `head` has closed the pipe, nobody is watching.
  process.stdout.once('error', quit);

  const state = new WatchState();
  const look = lookerFor(agent, scope, state, signal);
  const hasScreen = isLive(process.stdout) && !isJson;
  const view: WatchView = hasScreen ? new LiveView(state, quit) : new ChangeLog(state, isJson, print);
  try {
    while (!signal.aborted) {
      view.looking?.();
      const changes = await look();
      if (signal.aborted) break;
      view.looked(changes, Date.now());
      await sleep(intervalMs, undefined, { signal }).catch(() => {});
    }
  } finally {
    view.close();
  }
  const { last, failure, unconfirmed } = state;
  return last !== undefined && !failure && unconfirmed.length === 0 && isHealthy(last.report);
}
