// The two ways in which the release tests install each program. Each install is made once, when it is first wanted.
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { repositoryPath } from '../paths.ts';
import { commandIn } from '../testing/snippets.ts';
import { InstallFolder, tarballOf } from './install.ts';

const GIT_INSTALL = commandIn('docs/install.md', /^npm install .*git\+file/);

export interface Install {
  name: string;
  /** The folder in which this program, such as `bowline-k8s`, is installed. */
  folderWith(program: string): Promise<InstallFolder>;
}

/** Each server by itself, and the app together with what it needs. */
export function fromTarballs(major: number, nodeFolder: string): Install {
  const folders = new Map<string, Promise<InstallFolder>>();

  async function install(program: string): Promise<InstallFolder> {
    const folder = new InstallFolder(nodeFolder);
    if (program === 'bowline') {
      symlinkSync(repositoryPath('packed'), join(folder.path, 'packed'));
      await folder.paste(commandIn('docs/install.md', /^npm install .*packed\/\*\.tgz/));
    } else await folder.npm('install', '--global', tarballOf(program.replace('bowline-', 'packages/')));
    return folder;
  }

  function folderWith(program: string): Promise<InstallFolder> {
    const folder = folders.get(program) ?? install(program);
    folders.set(program, folder);
    return folder;
  }
  return { name: `from tarballs on Node ${major}`, folderWith };
}

export function fromGit(major: number, nodeFolder: string): Install {
  let installed: Promise<InstallFolder> | undefined;

  async function install(): Promise<InstallFolder> {
    const folder = new InstallFolder(nodeFolder);
    await folder.clone();
    await folder.paste(GIT_INSTALL, folder.clonePath);
    return folder;
  }
  return { name: `from a git URL on Node ${major}`, folderWith: () => (installed ??= install()) };
}
