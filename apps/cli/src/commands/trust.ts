import { RefusedError, UsageError } from '@bowline/kit';
import { AGENTS_FILE, findAgentsFiles } from '../config/agents-files.ts';
import { checkSettings } from '../config/load.ts';
import { findProject, PROJECT_FILE } from '../config/project.ts';
import { trust } from '../config/trust.ts';
import { warn } from '../terminal/output.ts';
import type { Command } from './command.ts';

const CONFIG_WARNING = 'A trusted config can start programs, load skills, choose the model and loosen your rules.';
const AGENTS_WARNING = `The model follows a trusted ${AGENTS_FILE}. The policy still judges each call.`;

export const command: Command = {
  async run({ app, signal, print }) {
    const { env } = process;
    const folder = process.cwd();
    const project = await findProject(folder, env);
    const agentsFiles = await findAgentsFiles({ folder, project, env, warn });
    const files = project ? [{ ...project, path: project.file.path }, ...agentsFiles] : agentsFiles;
    if (files.length === 0)
      throw new UsageError(`There is no ${PROJECT_FILE} or ${AGENTS_FILE} here or in a folder above.`);
    const untrusted = files.filter(({ trusted }) => !trusted);
    if (untrusted.length === 0) return print(files.map(({ path }) => `${path} is already trusted.`).join('\n'));

    const hasNewConfig = project !== undefined && !project.trusted;
    if (hasNewConfig) checkSettings(project.file, env);
    for (const { path, text } of untrusted) print(`${path}:\n${text.trimEnd()}\n`);
    if (hasNewConfig) print(CONFIG_WARNING);
    if (agentsFiles.some(({ trusted }) => !trusted)) print(AGENTS_WARNING);
    // Without a terminal, running the command is itself the yes.
    const isAccepted = app.person ? await app.person.confirm('Trust it?', signal) : true;
    if (!isAccepted) throw new RefusedError('It is not trusted.');
    for (const file of untrusted) {
      await trust(file, env);
      print(`${file.path} is trusted until its content changes.`);
    }
  },
};
