// `bowline triage --hosts`: diagnoses machines in place of a cluster.
import { diagnoseHosts, isHealthy, type Agent, type CallEvent, type HostsScope } from '@bowline/agent';
import { ConfigError, EXIT_STATUS, UsageError } from '@bowline/kit';
import type { App } from '../app.ts';
import { spinner } from '../terminal/spinner.ts';
import { hostsReportLines } from '../triage/hosts-report-lines.ts';
import { printLines } from '../triage/lines.ts';
import { hostsReportMarkdown } from '../triage/markdown-report.ts';
import type { Invocation } from './command.ts';
import type { Format } from './triage-flags.ts';

const CLUSTER_FLAGS = {
  namespace: '-n',
  'all-namespaces': '-A',
  context: '--context',
  from: '--from',
  watch: '--watch',
  'allow-writes': '--allow-writes',
};
const CANNOT_ASK = 'There is no terminal to ask at. To diagnose hosts unasked, name them in ssh.allow_reads.';

function scopeOf({ args, flags }: Invocation): HostsScope {
  for (const [flag, spelling] of Object.entries(CLUSTER_FLAGS)) {
    if (flags[flag] !== undefined) throw new UsageError(`${spelling} is for a cluster, and does not go with --hosts.`);
  }
  if (args.length > 0) {
    throw new UsageError(
      `"${args[0]}" does not go with --hosts. Join hosts with commas, and quote globs: --hosts 'web*,db1'.`,
    );
  }
  const lists = [flags.hosts].flat().map(String);
  const hosts = lists.flatMap((list) => list.split(',')).map((pattern) => pattern.trim());
  // An unset variable in a script must not quietly check fewer hosts.
  if (hosts.includes('')) throw new UsageError('--hosts needs names or globs, and none may be empty.');
  return { hosts, sudo: flags.sudo ? true : undefined };
}

/** Only the SSH server is started. */
async function agentFor(app: App): Promise<Agent> {
  const sources = app.sourcesOf(await app.config()).filter(({ name }) => name === 'ssh');
  if (sources.length === 0)
    throw new ConfigError('--hosts needs "ssh": { "enabled": true, "hosts": […] } in the config.');
  return app.agent({ sources });
}

function showProgress(event: CallEvent): void {
  if (event.type === 'progress') spinner.show(`Diagnosing: ${event.message}`);
}

/** Gives the exit status. */
export async function triageHosts(invocation: Invocation, format: Format): Promise<number> {
  const { app, signal, print } = invocation;
  const scope = scopeOf(invocation);
  const agent = await agentFor(app);
  spinner.show('Diagnosing');
  const options = { signal, onEvent: showProgress, cannotAsk: CANNOT_ASK };
  const report = await diagnoseHosts(agent, scope, options).finally(() => spinner.stop());
  if (format === 'json') print(JSON.stringify(report));
  else if (format === 'markdown') print(hostsReportMarkdown(report, scope, Date.now()));
  else printLines(hostsReportLines(report), print);
  return isHealthy(report) ? 0 : EXIT_STATUS.failed;
}
