// Finds where a remote path really leads, and refuses it if credentials live there or anywhere on the way.
import { posix } from 'node:path';
import { CREDENTIALS_IN_HOME, isInside, RefusedError, UsageError } from '@bowline/kit';
import { checkRemotePath, refuseCredentialPlace } from '../places/credential-places.ts';
import { ignoreSftpError, type Sftp } from './sftp.ts';

/** As in Linux. */
const MAX_LINKS = 40;

/** Follows the path's symlinks one by one. `realpath` alone would not show that one of them led through `.ssh`. */
async function refuseCredentialsOnTheWay(sftp: Sftp, path: string): Promise<void> {
  const remaining = path.split('/');
  let folder = '/';
  let links = 0;
  while (remaining.length > 0) {
    const current = posix.join(folder, remaining.shift() ?? '');
    const target = await sftp.linkTarget(current);
    if (target === undefined) {
      folder = current;
      continue;
    }
    links++;
    if (links > MAX_LINKS) throw new UsageError(`${sftp.nameOf(path)} is in a loop of symlinks.`);
    if (target.startsWith('/')) folder = '/';
    remaining.unshift(...target.split('/'));
    refuseCredentialPlace(posix.join(folder, ...remaining));
  }
}

/** Dotfile managers leave a link in the usual place, and the credentials elsewhere. */
async function refuseMovedCredentials(sftp: Sftp, home: string, real: string): Promise<void> {
  const usualPlaces = CREDENTIALS_IN_HOME.map((name) => posix.join(home, name));
  const realPlaces = await Promise.all(usualPlaces.map((place) => sftp.realpath(place).catch(ignoreSftpError)));
  const index = realPlaces.findIndex((place) => place !== undefined && isInside(place, real));
  if (index < 0) return;
  throw new RefusedError(
    `Refused: ${sftp.nameOf(real)} is where ~/${CREDENTIALS_IN_HOME[index]} leads, a place where credentials are kept.`,
  );
}

/** The absolute path with no symlinks. Its last name need not exist. */
export async function resolveRemotePath(sftp: Sftp, path: string): Promise<string> {
  checkRemotePath(path);
  // A session starts in the home folder.
  const home = await sftp.realpath('.');
  const absolute = path.startsWith('/') ? path : `${home}/${path.replace(/^~\/?/, '')}`;
  refuseCredentialPlace(absolute);
  const resolved = await sftp.realpath(absolute).catch(ignoreSftpError);
  if (resolved !== absolute) await refuseCredentialsOnTheWay(sftp, absolute);
  // Some servers resolve only what exists.
  const real = resolved ?? posix.join(await sftp.realpath(posix.dirname(absolute)), posix.basename(absolute));
  refuseCredentialPlace(real);
  await refuseMovedCredentials(sftp, home, real);
  return real;
}
