import {
  checkConfig,
  isJsonObject,
  listSome,
  loadConfigFile,
  schemaParts,
  type ConfigFile,
  type Environment,
} from '@bowline/kit';
import { z } from 'zod';
import { findProject, type Project } from './project.ts';
import { configSchema, rules, type Settings } from './schema.ts';

/** The lists to which a project adds. Any other key of its replaces the user's. */
const ADDED_TO = new Set([
  'permissions.deny',
  'permissions.ask',
  'permissions.allow',
  'mcp.servers',
  'extensions',
  'skills.paths',
  'workspace.hidden_paths',
]);

export interface Config {
  settings: Settings;
  /** The user's settings before a project's were laid over them. What they name as secret stays so. */
  own: Settings;
  file: ConfigFile;
  project: Project | undefined;
  warnings: string[];
}

type Tree = Record<string, unknown>;

export const checkSettings = (file: ConfigFile, env: Environment, data = file.data): Settings =>
  checkConfig(file, configSchema(schemaParts(file.directory, env)), data);

/** `written` says which keys the project set; `checked` has their values, with paths made absolute. */
function overlay(own: Tree, checked: Tree, written: Tree, prefix = ''): Tree {
  const result = { ...own };
  for (const key of Object.keys(written)) {
    const [under, over] = [own[key], checked[key]];
    const isSection = prefix === '' && key !== 'model' && isJsonObject(over);
    if (ADDED_TO.has(prefix + key)) result[key] = [under, over].flat();
    else result[key] = isSection ? overlay(under as Tree, over, written[key] as Tree, `${key}.`) : over;
  }
  return result;
}

/** All that a project can do until it is trusted. */
function tighten(own: Settings, { file }: Project): Pick<Config, 'settings' | 'warnings'> {
  const schema = z.looseObject({ permissions: z.looseObject({ deny: rules, ask: rules }).prefault({}) });
  const { permissions, ...sections } = checkConfig(file, schema);
  const { deny, ask, ...loosening } = permissions;
  const ignored = [...Object.keys(sections), ...Object.keys(loosening).map((key) => `permissions.${key}`)];
  const stricter = { deny: [...own.permissions.deny, ...deny], ask: [...own.permissions.ask, ...ask] };
  const warning = `${file.path} is not trusted, so only its deny and ask rules count, and not: ${listSome(ignored)}. Read it, then run "bowline trust".`;
  return {
    settings: { ...own, permissions: { ...own.permissions, ...stricter } },
    warnings: ignored.length > 0 ? [warning] : [],
  };
}

export async function loadConfig(path: string | undefined, env: Environment): Promise<Config> {
  const [file, found] = await Promise.all([loadConfigFile(path, env), findProject(process.cwd(), env)]);
  const own = checkSettings(file, env);
  const project = found?.file.path === file.path ? undefined : found;
  const config = { settings: own, own, file, project, warnings: [] };
  if (!project) return config;
  if (!project.trusted) return { ...config, ...tighten(own, project) };
  const combined = overlay(own, checkSettings(project.file, env), project.file.data);
  return { ...config, settings: checkSettings(project.file, env, combined) };
}
