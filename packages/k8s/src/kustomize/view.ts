import { listSome, plural, UsageError } from '@bowline/kit';
import { isA, SECRETS } from '../api/builtin.ts';
import type { Scope } from '../config.ts';
import { Masker } from '../masking/mask.ts';
import { titleOf } from '../objects/object.ts';
import { pageOf } from '../views/paging.ts';
import { matcherFor, type Output } from '../views/request.ts';
import { formatYaml } from '../yaml/format.ts';
import { buildKustomization, findKustomization, kustomizeGrant } from './build.ts';

export interface BuildArguments {
  directory?: string | undefined;
  filter?: string | undefined;
  cursor?: string | undefined;
}

export async function kustomizationView(
  scope: Scope,
  { directory = '.', filter, cursor }: BuildArguments,
  { redactor, maxBytes, signal }: Output & { signal: AbortSignal },
): Promise<string> {
  const grant = kustomizeGrant(scope);
  const folder = await findKustomization(grant, directory);
  if (!folder) throw new UsageError(`There is no kustomization.yaml in "${directory}". Pass the directory that has one.`);
  const objects = await buildKustomization(grant, folder, signal);
  // A replacement can copy a Secret's value into any other object.
  const secrets = new Masker(redactor);
  secrets.mask(objects.filter((object) => isA(SECRETS, object)));
  const masker = new Masker(redactor.knowing(secrets.hidden));
  for (const value of secrets.hidden) masker.hidden.add(value);

  const matches = matcherFor(filter);
  const shown = masker.mask(objects).filter(({ kind, metadata }) => matches(titleOf(kind, metadata)));
  const titles = listSome(shown.map(({ kind, metadata }) => titleOf(kind, metadata)), 20);
  const heading = `# ${filter ? `${shown.length} of ` : ''}${plural(objects.length, 'object')} from ${folder}: ${titles || 'none'}`;
  const lines = shown.flatMap((object) => ['---', ...formatYaml(object).split('\n')]);
  return pageOf(heading, lines, cursor, maxBytes, 'choose objects with filter');
}
