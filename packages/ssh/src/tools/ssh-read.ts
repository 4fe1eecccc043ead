import { nameInAction, plural, visible } from '@bowline/kit';
import { z } from 'zod';
import type { SshConfig } from '../config.ts';
import { listFolder } from '../read/list-folder.ts';
import { MAX_LINES_FROM_END } from '../read/page.ts';
import { readFile } from '../read/read-file.ts';
import { withTimeLimit } from '../read/time-limit.ts';
import { openRemoteFile } from '../sftp/remote-file.ts';
import { checkRemotePath } from '../places/credential-places.ts';
import { resolveRemotePath } from '../sftp/resolve-path.ts';
import { withSftp } from '../sftp/with-sftp.ts';
import { routeOf } from '../target.ts';
import { checkStillAsShown, defineTool } from './context.ts';
import { checkMayRead, effectOfReads } from './reads.ts';

/** Less than the minute after which a call is given up. */
const READ_SECONDS = 50;
const ROOM_FOR_NOTES = 600;

function describePart(offset: number, limit: number | undefined, filter: string | undefined): string {
  const parts = filter ? [`lines with ${JSON.stringify(filter)}`] : [];
  if (offset < 0) parts.push(`the last ${filter ? -offset : plural(-offset, 'line')}`);
  if (offset > 1) parts.push(`from line ${offset}`);
  if (limit) parts.push(`at most ${plural(limit, 'line')}`);
  return parts.length > 0 ? ` (${parts.join(', ')})` : '';
}

export const sshRead = (config: SshConfig) =>
  defineTool({
    name: 'ssh_read',
    effect: effectOfReads(config),
    description:
      'Use to read a text file of any size on a remote machine, gzipped ones too, or to list a folder. ' +
      'Prefer it to cat, tail, grep and ls through ssh. It changes nothing, and cannot use sudo.',
    input: {
      host: z.string().describe('A name from ssh_hosts.'),
      path: z.string().min(1).max(4096),
      offset: z
        .int()
        .min(-MAX_LINES_FROM_END)
        .optional()
        .describe('The first line, from 1. -50 gives the last 50 lines, or the last 50 that match.'),
      limit: z.int().min(1).optional().describe('How many lines to show.'),
      filter: z.string().max(500).optional().describe('Only lines with this text, in any case. a|b means either.'),
    },
    async preview({ host, path, offset = 1, limit, filter }, { hosts }) {
      const found = await hosts.get(host);
      const route = routeOf(found.target);
      checkMayRead(config, host);
      checkRemotePath(path);
      const what = visible(path) + describePart(offset, limit, filter);
      const text = `Read on ${host} as ${route}:\n  ${what}\nNothing will be changed.`;
      const action = `Read ${nameInAction(path)} on ${host}`;
      return { id: route, action, text, targets: await hosts.targetsOf([found]) };
    },
    async run({ host: name, path, offset, limit, filter }, { hosts, previewId, redactor, maxBytes, signal }) {
      checkMayRead(config, name);
      checkRemotePath(path);
      const host = await hosts.get(name);
      checkStillAsShown(previewId, routeOf(host.target));
      const selection = { offset: offset || 1, limit, filter, room: maxBytes - ROOM_FOR_NOTES };
      return withTimeLimit(READ_SECONDS, signal, (limited) =>
        withSftp(host, limited, async (sftp) => {
          const real = await resolveRemotePath(sftp, path);
          if ((await sftp.lstat(real)).isDirectory()) return listFolder(sftp, real, selection, redactor);
          const file = await openRemoteFile(sftp, real);
          return readFile({ file, name: sftp.nameOf(real), paths: [real, path], selection, redactor, signal: limited });
        }),
      );
    },
  });
