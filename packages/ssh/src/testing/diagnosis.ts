import { type HostsReport, META, parseResultData } from '@bowline/kit';
import type { Machine } from '@bowline/lab/services/machine';
import type { SshClient } from './clients.ts';

const NO_PRESSURE = 'some avg10=0.00 avg60=0.00 avg300=0.00 total=0\n';

/** So long an uptime puts all of the real kernel's log in the distant past. */
const CALM_PROC = {
  loadavg: '0.00 0.00 0.00 1/90 100\n',
  meminfo: 'MemTotal:        8000000 kB\nMemAvailable:    6000000 kB\n',
  vmstat: 'oom_kill 0\n',
  uptime: '900000000.00 0.00\n',
  'pressure/memory': NO_PRESSURE,
  'pressure/io': NO_PRESSURE,
  'sys/fs/file-nr': '900\t0\t800000\n',
  'sys/net/netfilter/nf_conntrack_count': '10\n',
};

/** Covers files of the machine's /proc with these texts, where it has them. The real machine's stay as they are. */
export async function coverProc(machine: Machine, files: Record<string, string>): Promise<void> {
  const steps = Object.entries(files).map(
    ([path, text]) => `if [ -e /proc/${path} ]; then
      cover=$(mktemp -p /run); chmod 644 $cover; printf %s '${text}' >$cover; mount --bind $cover /proc/${path}
    fi`,
  );
  await machine.asRoot(steps.join('\n'));
}

/** Hides the load, memory and kernel log of the real machine, which a lab machine shares. */
export const makeCalm = (machine: Machine): Promise<void> => coverProc(machine, CALM_PROC);

/** Calls ssh_diagnose, and gives both its text and its data. */
export async function diagnosis(
  client: SshClient,
  args: Record<string, unknown>,
): Promise<{ text: string; report: HostsReport }> {
  const request = { name: 'ssh_diagnose', arguments: args, _meta: { [META.dataBytes]: 1e6 } };
  const { content, _meta: meta } = await client.mcp.callTool(request, undefined, { timeout: 200_000 });
  const text = (content as { text: string }[]).map((part) => part.text).join('');
  const report = parseResultData(meta?.[META.data])?.hosts_report;
  if (!report) throw new Error(text);
  return { text, report };
}
