import { resolve } from 'node:path';
import { createAgent, diagnose, isHealthy, openRunbooks, repair, whyNoFixes } from '@bowline/agent';
import type { Agent, DiagnosisReport, DiagnosisScope, Passage, ToolSource } from '@bowline/agent';
import type { K8sConfig } from '@bowline/k8s/config';
import { EXIT_STATUS, expandHome, forShell, textFlag, UsageError } from '@bowline/kit';
import type { App } from '../app.ts';
import type { Config } from '../config/load.ts';
import { withOverrides } from '../config/run-overrides.ts';
import { print as printUnnoted, remark, warn } from '../terminal/output.ts';
import { spinner } from '../terminal/spinner.ts';
import { printLines } from '../triage/lines.ts';
import { reportMarkdown } from '../triage/markdown-report.ts';
import { caveatLines, findingLines, verdictLine } from '../triage/report-lines.ts';
import { showRepairEvent, showRepairResult } from '../triage/show-repair.ts';
import { watch } from '../triage/watch/watch.ts';
import type { Command, Invocation } from './command.ts';
import { formatOf, requestOf, type TriageRequest } from './triage-flags.ts';
import { triageHosts } from './triage-hosts.ts';

/** Of the config's sources, the two that triage uses. */
function triageSources(app: App, config: Config, k8s: unknown): ToolSource[] {
  const all = app.sourcesOf({ ...config, settings: { ...config.settings, k8s } });
  return all.filter(({ name }) => name === 'k8s' || name === 'rag');
}

/** An agent apart from the run's, so that a chat's model gains no tool by it. */
async function separateAgent(app: App, k8s: unknown): Promise<Agent> {
  const sources = triageSources(app, await app.config(), k8s);
  return createAgent({ ...(await app.agentOptions()), sources, resume: undefined });
}

/** Why the report's fixes cannot be offered, if that is so. */
async function whyNotOffered(
  agent: Agent,
  report: DiagnosisReport,
  { app, flags }: Invocation,
): Promise<string | undefined> {
  if (flags.from !== undefined) return 'This is a dump, so nothing can be applied. --json gives each fix’s arguments.';
  const noFixes = await whyNoFixes(agent, report);
  if (noFixes?.cause === 'writes-off') return 'To be offered the fixes, start Bowline with --allow-writes.';
  if (noFixes?.cause === 'denied') return `No fix is offered. ${noFixes.reason}`;
  return app.person ? undefined : 'Nothing was changed: a fix needs a yes, and there is no terminal.';
}

async function showReport(agent: Agent, report: DiagnosisReport, { signal, print }: Invocation): Promise<void> {
  const findRunbook = await openRunbooks(agent, { signal, onWarning: warn });
  printLines([verdictLine(report)], print);
  for (const [index, finding] of report.findings.entries()) {
    printLines(findingLines(finding, index + 1, await findRunbook(finding)), print);
  }
  printLines(caveatLines(report), print);
}

async function showMarkdown(agent: Agent, report: DiagnosisReport, { signal, print }: Invocation): Promise<void> {
  const time = Date.now();
  const findRunbook = await openRunbooks(agent, { signal, onWarning: warn });
  const runbooks: (Passage | undefined)[] = [];
  for (const finding of report.findings) runbooks.push(await findRunbook(finding));
  print(reportMarkdown(report, runbooks, time));
}

/** Keeps later calls where the first one goes, also after a `kubectl config use-context` in another window. */
async function stayInPlace(agent: Agent, { context }: DiagnosisScope, signal: AbortSignal): Promise<void> {
  // A dump has no place to choose. Any other fault is reported by the diagnosis, or by `requireSamePlace`.
  await agent.setPlace({ context }, signal).catch(() => {});
}

/** For a diagnosis that found nothing where the user had not said where to look. */
function suggestOtherNamespaces(scope: DiagnosisScope, { flags }: Invocation): void {
  const isChosen = scope.namespace ?? scope.all_namespaces ?? scope.kind ?? flags.from;
  if (!isChosen) remark('\nThat is one namespace. To look in another, add -n NAME. To look in all, add -A.');
}

/** The command that takes a change back, whichever context is current by then. */
function undoCommand(change: string, context: string | undefined, { flags }: App): string {
  const words = ['bowline', 'undo', '--allow-writes'];
  if (flags.config !== undefined) words.push('--config', flags.config);
  if (context !== undefined) words.push('--context', context);
  return forShell([...words, change]);
}

/** Diagnoses, shows the findings and offers their fixes. It gives whether all is well in the end. */
async function triage(agent: Agent, request: TriageRequest, invocation: Invocation): Promise<boolean> {
  const { scope, format, intervalMs } = request;
  const { app, flags, signal, print } = invocation;
  const mayLookAgain = intervalMs !== undefined || app.person !== undefined;
  if (mayLookAgain && !app.isChat) await stayInPlace(agent, scope, signal);
  if (intervalMs !== undefined) return watch(agent, { scope, intervalMs, isJson: format === 'json', signal, print });
  spinner.show('Diagnosing');
  const report = await diagnose(agent, scope, signal);
  spinner.stop();
  if (format === 'json') print(JSON.stringify(report));
  if (format === 'markdown') await showMarkdown(agent, report, invocation);
  if (format !== 'text') return isHealthy(report);

  await showReport(agent, report, invocation);
  if (report.findings.length === 0) suggestOtherNamespaces(scope, invocation);
  if (report.findings.every(({ fixes }) => fixes.length === 0)) return isHealthy(report);

  const obstacle = await whyNotOffered(agent, report, invocation);
  if (obstacle) {
    remark(`\n${obstacle}`);
    return false;
  }
  const result = await repair(agent, { scope, report, signal, onEvent: (event) => showRepairEvent(event, print) });
  spinner.stop();
  if (result.changes.length === 0) return false;
  showRepairResult(result, print);
  const lastUndoable = result.undoable.at(-1);
  if (flags['allow-writes'] && lastUndoable !== undefined) {
    const which = lastUndoable === result.changes.at(-1) ? 'the last change' : `the change ${lastUndoable}`;
    remark(`To take ${which} back: ${undoCommand(lastUndoable, agent.place?.context, app)}`);
  }
  return isHealthy(result.report) && result.unfixed.length === 0;
}

/** Gives the exit status. */
async function triageWith(agent: Agent, request: TriageRequest, invocation: Invocation): Promise<number> {
  const isWell = await triage(agent, request, invocation).finally(() => spinner.stop());
  return isWell ? 0 : EXIT_STATUS.failed;
}

async function triageApart(k8s: unknown, request: TriageRequest, invocation: Invocation): Promise<number> {
  const agent = await separateAgent(invocation.app, k8s);
  return triageWith(agent, request, invocation).finally(() => agent.close());
}

export const command: Command = {
  arity: [0, Infinity],
  async run(invocation) {
    if (invocation.flags.hosts !== undefined) return triageHosts(invocation, formatOf(invocation));
    const request = requestOf(invocation);
    const dump = textFlag(invocation.flags, 'from');
    if (dump === '') throw new UsageError('--from needs a file or a folder.');

    const { app } = invocation;
    const config = await app.config();
    const k8s = config.settings.k8s as K8sConfig;
    if (dump !== undefined) {
      const from = resolve(expandHome(dump, process.env));
      return triageApart({ enabled: true, scope: k8s.scope, from }, request, invocation);
    }
    if (k8s.enabled)
      return triageWith(await app.agent({ sources: triageSources(app, config, k8s) }), request, invocation);

    // Only in a chat is it still off. The user has asked to see the cluster, but not to show it to the model.
    remark('Kubernetes is off in this chat, so only you see this. /context NAME switches it on for the model.');
    const readsOnly = withOverrides(config, { k8s: true }).settings.k8s;
    return triageApart(readsOnly, request, { ...invocation, print: printUnnoted });
  },
};
