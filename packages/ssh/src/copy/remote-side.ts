import type { Stats } from 'ssh2';
import { openRemoteFile, requireRegularFile } from '../sftp/remote-file.ts';
import { resolveRemotePath } from '../sftp/resolve-path.ts';
import { hasStatus, STATUS } from '../sftp/sftp.ts';
import type { FileFacts, Side } from './side.ts';
import { type Session, upload } from './upload.ts';

const factsOf = ({ size, mtime, mode, uid, gid }: Stats): FileFacts => ({
  size,
  mtimeMs: mtime * 1000,
  mode,
  uid,
  gid,
});

/** The host, over SFTP. */
export function remoteSide(session: Session): Side {
  const { sftp } = session;
  return {
    isRemote: true,
    nameOf: (path) => sftp.nameOf(path),
    resolve: (path) => resolveRemotePath(sftp, path),
    async lookAt(real) {
      const stats = await sftp.lstat(real).catch((error: unknown) => {
        if (!hasStatus(error, STATUS.noSuchFile)) throw error;
      });
      if (!stats) return undefined;
      if (stats.isDirectory()) return 'folder';
      requireRegularFile(stats, sftp.nameOf(real));
      return factsOf(stats);
    },
    async open(real) {
      const file = await openRemoteFile(sftp, real);
      return {
        facts: factsOf(file.stats),
        chunks: () => file.chunksFrom(0),
        factsNow: async () => factsOf(await sftp.fstat(file.handle)),
        // The end of the session closes it.
        close: () => Promise.resolve(),
      };
    },
    write: (real, delivery) => upload(session, real, delivery),
  };
}
