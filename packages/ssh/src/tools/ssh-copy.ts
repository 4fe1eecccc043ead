import { type CallContext, RefusedError, UsageError } from '@bowline/kit';
import { z } from 'zod';
import { copyFile } from '../copy/copy-file.ts';
import { localSide } from '../copy/local-side.ts';
import { actionOf, describeFile, describePlan, idOf, type Plan, planCopy } from '../copy/plan.ts';
import { remoteSide } from '../copy/remote-side.ts';
import type { Host } from '../hosts/hosts.ts';
import { checkRemotePath } from '../places/credential-places.ts';
import { withSftp } from '../sftp/with-sftp.ts';
import { routeOf } from '../target.ts';
import { defineTool, type SshContext } from './context.ts';

const COPY_SECONDS = 6 * 3600;
const REMOTE_PATH = /^(\w[\w.-]*):(.*)$/s;

interface Ends {
  from: string;
  to: string;
}

function parseEnds({ from, to }: Ends) {
  const remoteFrom = REMOTE_PATH.exec(from);
  const remoteTo = REMOTE_PATH.exec(to);
  const remote = remoteFrom ?? remoteTo;
  if (!remote || (remoteFrom && remoteTo)) {
    throw new UsageError(
      'Exactly one of from and to must be host:path, with a name from ssh_hosts. Begin a local name that has a colon with ./',
    );
  }
  const [, host = '', remotePath = ''] = remote;
  const isUpload = remoteTo !== null;
  return { host, remotePath, localPath: isUpload ? from : to, isUpload };
}

/** Logs in and looks at both ends, which changes nothing. What can be refused without a login is refused first. */
async function withPlan<Result>(
  ends: Ends,
  { hosts, config, env, signal }: SshContext & CallContext,
  configFile: string | undefined,
  use: (plan: Plan, route: string, host: Host) => Result | Promise<Result>,
): Promise<Result> {
  const { host: name, remotePath, localPath, isUpload } = parseEnds(ends);
  const host = await hosts.get(name);
  const ownFiles = [...host.target.identityFiles, ...host.target.knownHostsFiles, ...(configFile ? [configFile] : [])];
  const local = { side: localSide({ config, env, ownFiles }), path: localPath };
  await local.side.resolve(localPath);
  checkRemotePath(remotePath);
  return withSftp(host, signal, async (sftp, connection) => {
    const remote = { side: remoteSide({ sftp, connection, signal }), path: remotePath };
    const plan = await (isUpload ? planCopy(local, remote) : planCopy(remote, local));
    return use(plan, `${name} as ${routeOf(host.target)}`, host);
  });
}

function checkWasShown(plan: Plan, route: string, previewId: string | undefined): void {
  const { side, path, existing } = plan.target;
  if (previewId === undefined && existing) {
    throw new RefusedError(
      `Refused: ${side.nameOf(path)} exists (${describeFile(existing)}), and no question showed that. Copy to another name.`,
    );
  }
  if (previewId !== undefined && previewId !== idOf(plan, route)) {
    throw new RefusedError(
      `Refused: ${side.nameOf(path)}, the source or the route is no longer what the question showed. Nothing was copied. Call again.`,
    );
  }
}

export const sshCopy = (configFile: string | undefined) =>
  defineTool({
    name: 'ssh_copy',
    effect: 'always-ask',
    stoppable: true,
    description:
      'Use to copy one file to or from a remote machine. One of from and to is host:path. ' +
      'The other is on this machine, in a folder that the user allows; a plain name or . starts there.',
    input: { from: z.string().min(1).max(4096), to: z.string().min(1).max(4096) },
    deadlineSeconds: () => COPY_SECONDS,
    preview: (ends, context) =>
      withPlan(ends, context, configFile, async (plan, route, host) => ({
        id: idOf(plan, route),
        action: actionOf(plan),
        targets: await context.hosts.targetsOf([host]),
        text: `Copy a file, logged in to ${route}:\n${describePlan(plan)}`,
      })),
    run: (ends, context) =>
      withPlan(ends, context, configFile, (plan, route) => {
        checkWasShown(plan, route, context.previewId);
        return copyFile(plan, context);
      }),
  });
