import { commandInAction, indent, mapInParallel, plural, UsageError } from '@bowline/kit';
import { z } from 'zod';
import { checkCanBeSent, MAX_COMMAND_BYTES } from '../command/execution.ts';
import { type Job, runOnHost, runOnHosts } from '../command/on-hosts.ts';
import { sudoOn } from '../command/sudo.ts';
import {
  describeRoutes,
  hostsInAction,
  expandPatterns,
  hostPatterns,
  HOSTS_AT_ONCE,
  MOST_TURNS,
} from '../hosts/select.ts';
import { routeOf } from '../target.ts';
import { checkStillAsShown, defineTool, type SshContext } from './context.ts';

const WIND_UP_SECONDS = 20;

const input = {
  host: z.string().optional().describe('A name from ssh_hosts, never an address.'),
  hosts: hostPatterns.optional().describe('In place of host: names or globs. Equal outputs are grouped.'),
  command: z
    .string()
    .regex(/\S/, 'must not be empty')
    .refine((command) => !command.includes('\0'), 'must not hold a NUL character')
    .refine(
      (command) => Buffer.byteLength(command) <= MAX_COMMAND_BYTES,
      'is over 32,000 bytes: pass a script as stdin to sh',
    )
    .describe('Given as it is to the login shell.'),
  sudo: z.boolean().optional().describe('Run all of it as root. Any password is supplied for you: never ask for one.'),
  timeout_seconds: z.int().min(1).max(3600).default(60).describe('After this long the command is killed.'),
  stdin: z.string().optional(),
  pty: z.boolean().optional().describe('Only for a program that insists on a terminal. Merges stderr into stdout.'),
};

type Arguments = z.output<z.ZodObject<typeof input>>;

function namesOf({ host, hosts: patterns }: Arguments, { hosts }: SshContext): Promise<string[]> | string[] {
  if (host !== undefined && patterns) throw new UsageError('Give host or hosts, not both.');
  if (patterns) return expandPatterns(hosts, patterns);
  if (host === undefined) throw new UsageError('Give host, a name from ssh_hosts, or hosts for several.');
  return [host];
}

/** A job for each host. Throws if any of them could not be sent. */
async function jobsOf(args: Arguments, context: SshContext): Promise<Job[]> {
  const { command, stdin, pty, sudo } = args;
  const selected = await mapInParallel(await namesOf(args, context), context.hosts.lookUp());
  return selected.map((host) => {
    const request = { command, stdin, pty, sudo: sudo ? sudoOn(host.target, context.env) : undefined };
    checkCanBeSent(request);
    return { host, request };
  });
}

const routesOf = (jobs: Job[]): string => describeRoutes(jobs.map(({ host }) => host));

function questionFor({ command, stdin, pty, sudo, timeout_seconds: seconds }: Arguments, jobs: Job[]): string {
  const [first, ...others] = jobs.map(({ host }) => host.target);
  const isSingle = first && others.length === 0;
  const where = isSingle ? `${first.name} as ${routeOf(first)}` : plural(jobs.length, 'host');
  const how = [sudo && 'AS ROOT through sudo', pty && 'in a terminal', `for up to ${plural(seconds, 'second')}`];
  const lines = [`Run on ${where}, ${how.filter(Boolean).join(', ')}:`, indent(command)];
  if (stdin) lines.push('with this input:', indent(stdin));
  if (!isSingle) lines.push(`on these, up to ${HOSTS_AT_ONCE} at a time:`, indent(routesOf(jobs)));
  return [...lines, 'This cannot be undone.'].join('\n');
}

export const ssh = defineTool({
  name: 'ssh',
  effect: 'always-ask',
  remote: true,
  stoppable: true,
  description:
    'Use to run one shell command on machines that ssh_hosts lists, if no other ssh tool fits. The user approves each call. ' +
    'Each starts afresh in the home folder. Long output keeps its head and tail, so filter it on the host. ' +
    'To leave a process running, redirect all its output.',
  input,
  deadlineSeconds({ hosts, timeout_seconds: seconds }) {
    const turns = hosts ? MOST_TURNS : 1;
    return turns * (seconds + WIND_UP_SECONDS);
  },
  async preview(args, context) {
    const jobs = await jobsOf(args, context);
    const hosts = jobs.map(({ host }) => host);
    const targets = await context.hosts.targetsOf(hosts);
    const what = commandInAction(args.command, context.redactor) + (args.stdin ? ' with that input' : '');
    const action = `Run ${what} on ${hostsInAction(hosts, args.sudo)}`;
    return { id: routesOf(jobs), action, text: questionFor(args, jobs), targets };
  },
  async run(args, context) {
    const jobs = await jobsOf(args, context);
    checkStillAsShown(context.previewId, routesOf(jobs));
    const [job] = jobs;
    if (job && !args.hosts) {
      const { fit, succeeded } = await runOnHost(job, args.timeout_seconds, context);
      return { text: fit(context.maxBytes), failure: succeeded ? undefined : 'failed' };
    }
    const { text, succeeded } = await runOnHosts(jobs, args.timeout_seconds, context);
    return { text, failure: succeeded ? undefined : 'failed' };
  },
});
