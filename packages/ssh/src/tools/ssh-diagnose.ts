import { indent, mapInParallel, messageOf, plural, RefusedError, type ToolResult } from '@bowline/kit';
import { z } from 'zod';
import { type Sudo, sudoOn } from '../command/sudo.ts';
import type { SshConfig } from '../config.ts';
import { examine, SECONDS_FOR_A_HOST, undiagnosed } from '../diagnose/examine.ts';
import { fitReport, formatReport } from '../diagnose/format.ts';
import { reportOf } from '../diagnose/report.ts';
import type { Host } from '../hosts/hosts.ts';
import { describeRoutes, hostPatterns, MOST_TURNS, onEachHost } from '../hosts/select.ts';
import { checkStillAsShown, defineTool, type SshContext } from './context.ts';
import { effectOfReads, readableNames } from './reads.ts';

const WIND_UP_SECONDS = 20;

interface Plan {
  jobs: { host: Host; sudo: Sudo | undefined }[];
  /** The hosts on which the script will not run, with why. */
  skipped: { name: string; fault: string }[];
  routes: string;
}

/** An unknown name fails the call. A known host whose settings are at fault costs only its own diagnosis. */
async function planOf(patterns: string[], useSudo: boolean | undefined, context: SshContext): Promise<Plan> {
  const { hosts, config, env } = context;
  if (useSudo && effectOfReads(config) === 'read') {
    throw new RefusedError(
      'Refused: with ssh.allow_reads a diagnosis runs unasked, and so never as root. Leave sudo out, or use ssh with sudo, which asks.',
    );
  }
  const { names, leftOut } = await readableNames(hosts, config, patterns);
  const known = await hosts.names();
  const hostNamed = hosts.lookUp();
  const outcomes = await mapInParallel(names, async (name) => {
    try {
      const host = await hostNamed(name);
      return { host, sudo: useSudo ? sudoOn(host.target, env) : undefined };
    } catch (error) {
      if (!known.includes(name) || names.length === 1) throw error;
      return { name, fault: messageOf(error) };
    }
  });
  const jobs = outcomes.filter((outcome) => outcome.host !== undefined);
  const uncovered = leftOut.map((name) => ({ name, fault: 'Not covered by ssh.allow_reads.' }));
  const skipped = [...outcomes.filter((outcome) => outcome.host === undefined), ...uncovered];
  return { jobs, skipped, routes: describeRoutes(jobs.map(({ host }) => host)) };
}

export function sshDiagnose(config: SshConfig) {
  const effect = effectOfReads(config);
  const sudoHelp = effect === 'read' ? 'Not allowed here.' : 'Run as root, to see what only root can.';
  return defineTool({
    name: 'ssh_diagnose',
    effect,
    stoppable: true,
    description:
      'Use first when something is wrong on machines. One read-only check of many hosts: full disks and what fills them, ' +
      'memory, load, failed services, open files, clock, kernel errors, reboots, the kubelet. Gives causes, worst first.',
    input: {
      hosts: hostPatterns.describe('Names from ssh_hosts, or globs such as web*.'),
      sudo: z.boolean().optional().describe(sudoHelp),
    },
    deadlineSeconds: () => MOST_TURNS * (SECONDS_FOR_A_HOST + WIND_UP_SECONDS),
    async preview({ hosts, sudo }, context) {
      const { jobs, routes } = await planOf(hosts, sudo, context);
      const action = `Diagnose ${plural(jobs.length, 'host')}${sudo ? ', AS ROOT through sudo' : ''}`;
      const promise = 'This runs Bowline’s own fixed script, which only reads.\nNothing will be changed.';
      const targets = await context.hosts.targetsOf(jobs.map(({ host }) => host));
      return { id: routes, action, text: `${action}:\n${indent(routes)}\n${promise}`, targets };
    },
    async run({ hosts, sudo }, context): Promise<ToolResult> {
      const { maxBytes, dataBytes, redactor } = context;
      const { jobs, skipped, routes } = await planOf(hosts, sudo, context);
      checkStillAsShown(context.previewId, routes);
      const examined = await onEachHost(jobs, context.progress, (job) => examine(job.host, job.sudo, context));
      const report = reportOf([...examined, ...skipped.map(({ name, fault }) => undiagnosed(name, fault, redactor))]);
      return {
        text: formatReport(report, maxBytes),
        isMasked: true,
        failure: report.diagnosed.length === 0 ? 'failed' : undefined,
        data: dataBytes > 0 ? { hosts_report: fitReport(report, dataBytes) } : undefined,
      };
    },
  });
}
